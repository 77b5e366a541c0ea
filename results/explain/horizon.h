/* How much of a pool's running time the figures cover. */
#ifndef RESULTS_EXPLAIN_HORIZON_H
#define RESULTS_EXPLAIN_HORIZON_H

#include "results/analysis/analysis.h"

/* The shortest horizon that any pool reached, in either file. NAN if the files do not say. */
double horizon_reached_ns(const struct analysis *analysis);
/* NULL if there is nothing to say. Free it with g_free. */
char *horizon_sentence(const struct analysis *analysis);

#endif
