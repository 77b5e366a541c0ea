/* How much of a pool's running time the figures cover. */
#ifndef RESULTS_EXPLAIN_HORIZON_H
#define RESULTS_EXPLAIN_HORIZON_H

#include "results/analysis/analysis.h"

/* Returns the shortest running time that any pool's figures cover, in either file. Returns NAN if
 * the files do not say. */
double horizon_reached_ns(const struct analysis *analysis);
/* Returns a sentence on how much running time the figures cover, or NULL if none is needed. Free it
 * with g_free. */
char *horizon_sentence(const struct analysis *analysis);

#endif
