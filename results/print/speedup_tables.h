/* Fork-join and loops: speed-up, the time for one join, and the smallest grain that pays. */
#ifndef RESULTS_PRINT_SPEEDUP_TABLES_H
#define RESULTS_PRINT_SPEEDUP_TABLES_H

#include "results/analysis/analysis.h"
#include "results/print/page.h"

/* Nothing, for a run without such cases. */
void speedup_tables_add(struct page *page, const struct comparison *comparison);

#endif
