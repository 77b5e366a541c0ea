/* The scoreboard and the ranking, as tables. */
#ifndef RESULTS_PRINT_SCOREBOARD_TABLE_H
#define RESULTS_PRINT_SCOREBOARD_TABLE_H

#include "results/explain/answer.h"
#include "results/print/page.h"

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
