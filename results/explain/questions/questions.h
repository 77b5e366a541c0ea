/* Answers the questions that a run can settle. The first is which pool to choose. If the right
 * pools ran, the others compare JDK 1.6 with 1.8, one worker with several, and new threads with
 * reused ones. */
#ifndef RESULTS_EXPLAIN_QUESTIONS_QUESTIONS_H
#define RESULTS_EXPLAIN_QUESTIONS_QUESTIONS_H

#include "results/analysis/analysis.h"
#include "results/explain/scoreboard.h"
#include "results/explain/verdict_sentences.h"

/* Adds a paragraph for each question that the scoreboard's rows can answer. */
void questions_answer(const struct analysis *analysis, const GArray *rows, GPtrArray *paragraphs);

/* The pool with which a single worker and a thread per task are compared, or NULL. */
const char *questions_reusing_pool(const struct analysis *analysis);

/* Returns a comparison of the JDK 1.8 design with the 1.6 design on these cases. The label of a
 * design that did not run is NULL. */
struct duel questions_duel_of_designs(const struct analysis *analysis, const GPtrArray *cases);
/* If the two pools have different settings, a difference cannot be credited to their designs. */
bool questions_have_same_settings(struct duel duel);

/* Each function appends sentences to `text`. `rows` are the scoreboard's (struct score_row). */

/* Appends the short answer, such as "steal." or "It depends on the work." Returns false and adds
 * nothing if no case compared two pools. */
bool choice_add_verdict(GString *text, const struct analysis *analysis, const GArray *rows);
/* Says where the pool with the best record has its greatest lead and its greatest losses. */
void choice_add_reasons(GString *text, const struct analysis *analysis, const GArray *rows);
/* Names a chosen pool's worst extra cost in CPU time and in memory, among the cases in which it is
 * not also slower. */
void choice_add_price(GString *text, const struct analysis *analysis, const GArray *rows);

/* Adds paragraphs on goodput and recovery. Adds nothing unless some case has a deadline. */
void overload_answer(const struct analysis *analysis, GPtrArray *paragraphs);

/* Appends a sentence for each pool on the sweep of `key` that holds this case. `labels` chooses the
 * pools; NULL means all. */
void scaling_describe(GString *text, const struct analysis *analysis,
                      const struct compared_case *each, const char *key, const char *const *labels);
/* Adds a paragraph for each of the run's main sweeps of threads, and one for a sweep of `pin`. */
void scaling_answer(const struct analysis *analysis, GPtrArray *paragraphs);

#endif
