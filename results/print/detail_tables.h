/* The tables that may follow a case's verdicts: the ideal queue, the classes of a mix, and the
 * events that --explain counted. */
#ifndef RESULTS_PRINT_DETAIL_TABLES_H
#define RESULTS_PRINT_DETAIL_TABLES_H

#include "results/analysis/compared_case.h"
#include "results/print/page.h"

/* Adds each table for which the case has data, showing only `pools` (struct compared_pool). */
void detail_tables_add(struct page *page, const struct compared_case *each, const GPtrArray *pools);
bool detail_tables_have_ideal_queue(const struct compared_case *each);

#endif
