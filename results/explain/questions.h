/* Answers the questions that a run can settle. The first is which pool to choose. If the right
 * pools ran, the others compare JDK 1.6 with 1.8, one worker with several, and new threads with
 * reused ones. */
#ifndef RESULTS_EXPLAIN_QUESTIONS_H
#define RESULTS_EXPLAIN_QUESTIONS_H

#include "results/explain/scoreboard.h"
#include "results/explain/sentences.h"

/* Adds a paragraph for each question that the scoreboard's rows can answer. */
void questions_answer(const struct analysis *analysis, const GArray *rows, GPtrArray *paragraphs);

/* The pool with which a single worker and a thread per task are compared, or NULL. */
const char *questions_reusing_pool(const struct analysis *analysis);

/* Returns a comparison of the JDK 1.8 design with the 1.6 design on these cases. The label of a
 * design that did not run is NULL. */
struct duel questions_duel_of_designs(const struct analysis *analysis, const GPtrArray *cases);
/* If the two pools have different settings, a difference cannot be credited to their designs. */
bool questions_have_same_settings(struct duel duel);

#endif
