/* What a pool gains on fork-join and loops, against a pool that runs them serially. */
#ifndef RESULTS_ANALYSIS_SPEEDUP_H
#define RESULTS_ANALYSIS_SPEEDUP_H

#include "results/analysis/compared_case.h"

/* The pool of the case that has no threads, or NULL. */
const struct compared_pool *speedup_serial_pool(const struct compared_case *each);
/* Judges the serial time divided by the pool's time, so VERDICT_HIGHER means a speed-up. */
struct verdict speedup_of(const struct compared_case *each, const char *label);
/* The ratio from speedup_of, with the quartiles of its rounds. */
struct quartiles speedup_quartiles(const struct compared_pool *pool);
/* The smallest `grain` of the sweep at which the pool is shown to gain; NAN if there is none. */
double speedup_smallest_grain(const GPtrArray *sweep, const char *label);

#endif
