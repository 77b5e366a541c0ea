/* What a search by `tune` left in its result file, under context.poolbench.tuning. */
#ifndef RESULTS_STATS_TUNED_H
#define RESULTS_STATS_TUNED_H

#include "results/model/result_set.h"

/* NULL for any other file. */
json_object *tuned_record(const struct result_set *set);
/* By its name, CASE/LABEL. NULL if it had neither a trial nor a failure. */
const struct result_pool *tuned_result(const struct result_set *set, const char *name);
/* Over the trials that one of the record's candidates was judged by: the fresh ones, if any. */
struct quartiles tuned_quartiles(const struct facts *candidate, const struct result_pool *result,
                                 const char *metric);
struct quartiles tuned_summary(json_object *candidate, const struct result_pool *result,
                               const char *metric);

#endif
