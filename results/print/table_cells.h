/* Formats a pool's median, ratio and verdict, so that every table and figure shows them alike. */
#ifndef RESULTS_PRINT_TABLE_CELLS_H
#define RESULTS_PRINT_TABLE_CELLS_H

#include "results/analysis/compared_case.h"

/* These four functions return "" if there is no such figure. Free the text with g_free. */
char *cell_median(const struct compared_case *each, const struct compared_pool *pool);
char *cell_ratio(struct verdict verdict);
char *cell_interval(struct verdict verdict);
/* Returns a phrase such as "better", "worse, perhaps by under 5%", "tie, within 3%" or "at most 12%
 * slower (+5 rounds)". */
char *cell_verdict(const struct compared_case *each, struct verdict verdict);

/* Returns the verdict as one word. If there is no ratio, returns the reason, such as "baseline" or
 * "FAILED". */
const char *cell_outcome(const struct compared_case *each, const struct compared_pool *pool);
/* Returns the CSS class that colours the pool's verdict in the report. */
const char *cell_class(const struct compared_case *each, const struct compared_pool *pool);

#endif
