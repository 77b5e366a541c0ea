/* Writes the recommendation: which pool to choose, why, and what it costs in CPU time and
 * memory. */
#ifndef RESULTS_EXPLAIN_CHOICE_H
#define RESULTS_EXPLAIN_CHOICE_H

#include "results/explain/scoreboard.h"

/* Each function appends sentences to `text`. `rows` are the scoreboard's (struct score_row). */

/* Appends the short answer, such as "steal." or "It depends on the work." Returns false and adds
 * nothing if no case compared two pools. */
bool choice_add_verdict(GString *text, const struct analysis *analysis, const GArray *rows);
/* Says where the pool with the best record has its greatest lead and its greatest losses. */
void choice_add_reasons(GString *text, const struct analysis *analysis, const GArray *rows);
/* Names a chosen pool's worst extra cost in CPU time and in memory, among the cases in which it is
 * not also slower. */
void choice_add_price(GString *text, const struct analysis *analysis, const GArray *rows);

#endif
