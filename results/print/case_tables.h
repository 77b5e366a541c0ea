/* The full tables: every pool's figures and verdict on every case. */
#ifndef RESULTS_PRINT_CASE_TABLES_H
#define RESULTS_PRINT_CASE_TABLES_H

#include "results/analysis/analysis.h"
#include "results/print/page.h"

/* Adds the tables and their legend. `shown` is a NULL-ended list of the labels of the pools to
 * show, or NULL to show all. */
void case_tables_add(struct page *page, const struct analysis *analysis, const char *const *shown);

#endif
