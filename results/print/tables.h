/* Adds the tables of an analysis to a page. In each function, `shown` is a NULL-ended list of the
 * labels of the pools to show, or NULL to show all. */
#ifndef RESULTS_PRINT_TABLES_H
#define RESULTS_PRINT_TABLES_H

#include "results/explain/answer.h"
#include "results/print/page.h"

/* Adds the scoreboard with its heading and notes. The pools are the columns if they fit across a
 * terminal, and otherwise the rows. */
void scoreboard_table_add(struct page *page, const struct answer *answer, const char *const *shown);
/* Adds each pool's rank and ratio on each topic. Adds nothing if no topic ranks two pools. */
void scoreboard_table_add_ranking(struct page *page, const struct analysis *analysis,
                                  const char *const *shown);
/* Adds a table of every pool's figures and verdict for each case, and then a legend. */
void case_tables_add(struct page *page, const struct analysis *analysis, const char *const *shown);
/* Adds the tables of speed-ups, useful grains and useful task sizes, if the run has their cases. */
void summary_tables_add(struct page *page, const struct analysis *analysis);

#endif
