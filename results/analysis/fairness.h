/* Whether two pools' figures measure the same job. One that runs fewer tasks, borrows its
 * submitter's CPU or lets its queue grow without limit has an easier one. */
#ifndef RESULTS_ANALYSIS_FAIRNESS_H
#define RESULTS_ANALYSIS_FAIRNESS_H

#include "results/analysis/compared_pool.h"

/* Sets the pool's shares, overloaded, on_stand_in and policy. */
void fairness_describe(struct compared_pool *pool);

/* A clause that says how `pool` had it easier than `rival`, to be freed with g_free; NULL if it did
 * not. A NULL rival stands for a pool whose workers ran every task. */
char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric);

/* Sets unequal and flattered on a pool that has a verdict, and may withhold that. Where one of the
 * two had an easier job, only its loss remains a verdict. */
void fairness_check(struct compared_pool *pool, struct metric metric);

/* Whether the pool had an easier job than its rival, by the stricter rule of a ranking: the
 * submitter's CPU counts even if the pool was asked to use it, except in fork-join. */
bool fairness_is_spared(const struct compared_pool *pool, const struct compared_pool *rival,
                        struct metric metric);

#endif
