/* The full tables: every pool's figures and verdict on every case. */
#ifndef RESULTS_PRINT_TABLES_H
#define RESULTS_PRINT_TABLES_H

#include "results/analysis/analysis.h"
#include "results/analysis/compared_case.h"
#include "results/explain/answer.h"
#include "results/print/page.h"

/* Adds the tables and their legend. `shown` is a NULL-ended list of the labels of the pools to
 * show, or NULL to show all. */
void case_tables_add(struct page *page, const struct analysis *analysis, const char *const *shown);

/* Adds each table for which the case has data, showing only `pools` (struct compared_pool). */
void detail_tables_add(struct page *page, const struct compared_case *each, const GPtrArray *pools);
bool detail_tables_have_ideal_queue(const struct compared_case *each);

/* Adds each table for which the run has the cases. */
void summary_tables_add(struct page *page, const struct analysis *analysis);

/* In both functions, `shown` is a NULL-ended list of the labels of the pools to show, or NULL to
 * show all. */

/* Adds the heading, each pool's figures with their marks, and the notes. The pools are the columns
 * if they fit across a terminal, and otherwise the rows. */
void scoreboard_table_add(struct page *page, const struct answer *answer, const char *const *shown);
/* Adds a table of each pool's rank and ratio on each topic. Adds nothing if no topic ranks two
 * pools. */
void scoreboard_table_add_ranking(struct page *page, const struct analysis *analysis,
                                  const char *const *shown);

#endif
