/* A verdict's figures as text, the same in every table and figure. */
#ifndef RESULTS_PRINT_TABLE_CELLS_H
#define RESULTS_PRINT_TABLE_CELLS_H

#include "results/analysis/compared_case.h"

/* Each function returns "" if there is no such figure. The caller frees the text. */
char *cell_median(const struct compared_case *each, const struct compared_pool *pool);
char *cell_ratio(struct verdict verdict);
char *cell_interval(struct verdict verdict);
/* Returns a phrase such as "better", "worse, perhaps by under 5%", "tie, within 3%" or "at most 12%
 * slower (+5 rounds)". */
char *cell_verdict(const struct compared_case *each, struct verdict verdict);

/* Returns the verdict as one word. If there is no ratio, returns the reason, such as "baseline" or
 * "FAILED". */
const char *cell_outcome(const struct compared_case *each, const struct compared_pool *pool);
/* The CSS class that colours the pool's verdict in the report. */
const char *cell_class(const struct compared_case *each, const struct compared_pool *pool);

#endif
