/* Answers the questions that a run can settle, with a paragraph for each. Every `rows` here is the
 * scoreboard (struct score_row), and every `paragraphs` is a text list. */
#ifndef RESULTS_EXPLAIN_QUESTIONS_QUESTIONS_H
#define RESULTS_EXPLAIN_QUESTIONS_QUESTIONS_H

#include "results/explain/scoreboard.h"
#include "results/explain/verdict_sentences.h"

/* Says which pool to choose. If the right pools ran, also compares JDK 1.6 with 1.8, one worker
 * with several, and new threads with reused ones. */
void questions_on_pools(const struct analysis *analysis, const GArray *rows, GPtrArray *paragraphs);
/* Says how many tasks finish in time, and how long each pool takes to recover from a surge. */
void questions_on_overload(const struct analysis *analysis, GPtrArray *paragraphs);
/* Says how far each pool scales with more threads, and whether their placement matters. */
void questions_on_scaling(const struct analysis *analysis, GPtrArray *paragraphs);

/* Returns the label of the pool that `single` and `spawn` are compared with, or NULL. */
const char *questions_reusing_pool(const struct analysis *analysis);
/* Pairs the JDK 1.8 design with the 1.6 design. The label of a design that did not run is NULL. */
struct pool_pair questions_jdk_pair(const struct analysis *analysis, const GPtrArray *cases);
/* Whether the two pools have the same settings, so that any difference is due to their designs. */
bool questions_have_same_settings(struct pool_pair pair);

/* Appends the answer to "Which pool?" and its reasons. `cases` are the cases of the scoreboard's
 * speed rows. Appends nothing if the run compares no pools. */
void which_pool_append_answer(GString *text, const struct analysis *analysis, const GArray *rows,
                              const GPtrArray *cases);
/* Appends each recommended pool's worst extra cost in CPU time and in memory. */
void which_pool_append_costs(GString *text, const struct analysis *analysis, const GArray *rows);

/* Appends a sentence for each pool on the sweep of `key` that includes this case. `labels` chooses
 * the pools; NULL means all. */
void scaling_describe(GString *text, const struct analysis *analysis,
                      const struct compared_case *each, const char *key, const char *const *labels);

#endif
