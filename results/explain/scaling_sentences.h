/* How far each pool scales, and where its threads run best, in words. */
#ifndef RESULTS_EXPLAIN_SCALING_SENTENCES_H
#define RESULTS_EXPLAIN_SCALING_SENTENCES_H

#include "results/analysis/analysis.h"

/* Appends a sentence for each pool on the sweep of `key` that holds this case. `labels` chooses the
 * pools; NULL means all. */
void scaling_describe(GString *text, const struct analysis *analysis,
                      const struct compared_case *each, const char *key, const char *const *labels);
/* Adds a paragraph for each of the run's main sweeps of threads, and one for a sweep of `pin`. */
void scaling_answer(const struct analysis *analysis, GPtrArray *paragraphs);

#endif
