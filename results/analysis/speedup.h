/* What a pool gains on fork-join and loops, against `inline`, which runs them serially. */
#ifndef RESULTS_ANALYSIS_SPEEDUP_H
#define RESULTS_ANALYSIS_SPEEDUP_H

#include "results/analysis/analysis.h"

/* The pools' times against the serial pool's, with the same cases; NULL if that did not run. Free
 * it with comparison_free. */
struct comparison *speedup_compare(const struct result_set *set);
/* Of a pool in that comparison: the serial time over its own. VERDICT_HIGHER is a gain. */
struct verdict speedup_of(const struct compared_pool *pool);
/* Over a sweep of `grain` in that comparison: the smallest at which a gain is shown, else NAN. */
double speedup_smallest_grain(const GPtrArray *sweep, const char *label);

/* The same ratio's quartiles over the rounds, for a pool of any set. */
struct quartiles speedup_quartiles(const struct result_set *set, const struct result_pool *result);

/* A computation's wall time over its joins. */
struct quartiles speedup_time_per_join(const struct result_pool *result);
/* It has no join or loop of its own. */
bool speedup_used_stand_in(const struct result_pool *result);

#endif
