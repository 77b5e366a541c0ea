/* The trials of the candidates that `tune` tried. */
#ifndef RESULTS_STATS_TUNED_H
#define RESULTS_STATS_TUNED_H

#include "results/model/result_set.h"

/* By its name, CASE/LABEL. NULL if it had neither a trial nor a failure. */
const struct result_pool *tuned_result(const struct result_set *set, const char *name);
/* Over the trials that the candidate was judged by: those after its screening, if it had any. */
struct quartiles tuned_quartiles(const struct facts *candidate, const struct result_pool *result,
                                 const char *metric);

#endif
