/* Says which pools finish the most tasks in time, and how long each takes to recover from a surge.
 */
#ifndef RESULTS_EXPLAIN_OVERLOAD_SENTENCES_H
#define RESULTS_EXPLAIN_OVERLOAD_SENTENCES_H

#include "results/analysis/analysis.h"

/* Adds paragraphs on goodput and recovery. Adds nothing unless some case has a deadline. */
void overload_answer(const struct analysis *analysis, GPtrArray *paragraphs);

#endif
