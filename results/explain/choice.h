/* Which pool to choose, why, and at what price. */
#ifndef RESULTS_EXPLAIN_CHOICE_H
#define RESULTS_EXPLAIN_CHOICE_H

#include "results/explain/scoreboard.h"

/* Each appends sentences, from the scoreboard's rows. */

/* The short answer, such as "steal." or "It depends on the work." Returns false, with nothing
 * added, if no two pools met on a case. */
bool choice_add_verdict(GString *text, const struct analysis *analysis, const GArray *rows);
/* Where the pool that is behind least often leads most, and where it loses most. */
void choice_add_reasons(GString *text, const struct analysis *analysis, const GArray *rows);
/* The most CPU time and memory that a chosen pool pays where it is not behind in speed. */
void choice_add_price(GString *text, const struct analysis *analysis, const GArray *rows);

#endif
