/* A verdict's figures as text, the same in every table and figure. */
#ifndef RESULTS_PRINT_WORDING_H
#define RESULTS_PRINT_WORDING_H

#include "results/analysis/compared_case.h"

/* Each function returns "" if there is no such figure. The caller frees the text. */
char *wording_median(const struct compared_case *each, const struct compared_pool *pool);
char *wording_ratio(struct verdict verdict);
char *wording_interval(struct verdict verdict);
/* Returns a phrase such as "better", "worse, perhaps by under 5%", "tie, within 3%" or "at most 12%
 * slower (+5 rounds)". */
char *wording_verdict(const struct compared_case *each, struct verdict verdict);

/* Returns the verdict as one word. If there is no ratio, returns the reason, such as "baseline" or
 * "FAILED". */
const char *wording_outcome(const struct compared_case *each, const struct compared_pool *pool);
/* The CSS class that colours the pool's verdict in the report. */
const char *wording_class(const struct compared_case *each, const struct compared_pool *pool);

#endif
