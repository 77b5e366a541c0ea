/* Why one pool may differ from another: the counts in which they differ most. */
#ifndef RESULTS_EXPLAIN_CAUSES_H
#define RESULTS_EXPLAIN_CAUSES_H

#include "results/analysis/analysis.h"

/* Such as "jdk6 takes mainLock 1.0 times per rejection, jdk8 never", or "". Free it with g_free. */
char *causes_describe(const struct compared_pool *pool);

#endif
