/* Tables of what is derived from the verdicts: speed-ups, useful grains and useful task sizes. */
#ifndef RESULTS_PRINT_SUMMARY_TABLES_H
#define RESULTS_PRINT_SUMMARY_TABLES_H

#include "results/analysis/analysis.h"
#include "results/print/page.h"

/* Adds each table for which the run has the cases. */
void summary_tables_add(struct page *page, const struct analysis *analysis);

#endif
