/* Whether a pool had an easier job than its rival: fewer tasks, or its submitter's CPU. */
#ifndef RESULTS_ANALYSIS_FAIRNESS_H
#define RESULTS_ANALYSIS_FAIRNESS_H

#include "results/analysis/compared_pool.h"

/* A clause that says how `pool` had it easier than `rival`, to be freed with g_free; NULL if it did
 * not. A NULL rival stands for a pool whose workers ran every task. */
char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric);
/* Stricter, for a ranking: the submitter's CPU counts even if the pool was asked to use it, unless
 * taking part is the caller's job, as in fork-join. */
bool fairness_is_spared(const struct compared_pool *pool, const struct compared_pool *rival,
                        struct metric metric);

#endif
