/* Checks that two pools' figures measure the same job. A pool has an easier job if it runs fewer
 * tasks, borrows its submitter's CPU or lets its queue grow without limit. */
#ifndef RESULTS_ANALYSIS_FAIRNESS_H
#define RESULTS_ANALYSIS_FAIRNESS_H

#include "results/analysis/compared_pool.h"

/* Sets the pool's shares, overloaded, on_stand_in and policy. */
void fairness_describe(struct compared_pool *pool);

/* Whether the pool's queue grew without limit, so that a longer trial would give it a worse figure
 * for this metric. */
bool fairness_depends_on_length(const struct compared_pool *pool, const char *metric);

/* Returns a clause that says how `pool` had an easier job than `rival`, or NULL if it did not. Free
 * the clause with g_free. A NULL rival stands for a pool whose workers ran every task. */
char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric);

/* Sets `unequal` and `flattered` on a pool that has a verdict. If one side had an easier job, the
 * verdict is withheld unless that side lost anyway. */
void fairness_check(struct compared_pool *pool, struct metric metric);

/* Whether the pool had an easier job than its rival, by the stricter rule that rankings use. Tasks
 * run by the submitter count even if the pool's spec asked for that, except in fork-join. */
bool fairness_is_spared(const struct compared_pool *pool, const struct compared_pool *rival,
                        struct metric metric);

/* The drift factor to assume if none was measured. Identical runs have given intervals that missed
 * 1 by a factor of up to 1.67. */
#define DRIFT_WITHOUT_CONTROLS 1.7

/* Returns the drift as a factor of 1 or more. It comes from the controls, which are fixed jobs
 * timed before each round. Returns 1 if the metric is not a time or a rate, and NAN if the files
 * have no controls that apply. */
double drift_between(const struct compared_pool *old, const struct compared_pool *now,
                     struct metric metric);

#endif
