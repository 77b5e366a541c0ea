/* The trials of the candidates that `tune` tried. */
#ifndef RESULTS_STATS_TUNED_H
#define RESULTS_STATS_TUNED_H

#include "results/model/result_set.h"

/* Finds a candidate's result by its name, CASE/LABEL. Returns NULL if the candidate had neither a
 * trial nor a failure. */
const struct result_pool *tuned_result(const struct result_set *set, const char *name);
/* Returns the quartiles of the trials that the candidate was judged by. Those are its confirmation
 * trials, or its screening trials if it had no others. */
struct quartiles tuned_quartiles(const struct facts *candidate, const struct result_pool *result,
                                 const char *metric);

#endif
