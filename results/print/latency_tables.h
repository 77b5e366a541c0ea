/* The tables that follow a latency case's comparison: the ideal queue, and the classes of a mix. */
#ifndef RESULTS_PRINT_LATENCY_TABLES_H
#define RESULTS_PRINT_LATENCY_TABLES_H

#include "results/analysis/analysis.h"
#include "results/print/page.h"

/* Adds nothing for a case that has neither. */
void latency_tables_add(struct page *page, const struct compared_case *each);
void latency_tables_explain(struct page *page, const struct comparison *comparison);

#endif
