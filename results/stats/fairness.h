/* Whether a pool had an easier job than its rival: fewer tasks, or its submitter's CPU. */
#ifndef RESULTS_STATS_FAIRNESS_H
#define RESULTS_STATS_FAIRNESS_H

#include "results/stats/compared_pool.h"

/* A clause that says how `pool` had it easier than `rival`, to be freed with g_free; NULL if it did
 * not. A NULL rival stands for a pool whose workers ran every task. */
char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric);

#endif
