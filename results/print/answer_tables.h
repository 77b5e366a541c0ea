/* The answer on a page, and the tables that sum up more than one metric or case. */
#ifndef RESULTS_PRINT_ANSWER_TABLES_H
#define RESULTS_PRINT_ANSWER_TABLES_H

#include "results/explain/answer.h"
#include "results/print/page.h"

/* The ranking, the sentences, and the warnings if asked. Nothing, with no two pools to rank. */
void answer_tables_add(struct page *page, const struct answer *answer, bool with_warnings);
/* p50, p99, CPU and memory, if the case has them. */
void answer_tables_add_tradeoff(struct page *page, const struct comparison *comparison,
                                const struct compared_case *each);
/* Each pool's smallest useful task, if the run has a sweep of `work`. */
void answer_tables_add_task_sizes(struct page *page, const struct comparison *comparison,
                                  const struct answer *answer);

#endif
