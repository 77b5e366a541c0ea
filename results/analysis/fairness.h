/* Checks that two pools' figures can fairly be compared. A pool has an easier job if it runs fewer
 * tasks, borrows its submitter's CPU or lets its queue grow without limit. Between two runs, the
 * machine's speed may also drift. */
#ifndef RESULTS_ANALYSIS_FAIRNESS_H
#define RESULTS_ANALYSIS_FAIRNESS_H

#include "results/analysis/compared_pool.h"

/* Sets the pool's shares, overloaded, on_stand_in and policy. */
void fairness_describe(struct compared_pool *pool);

/* Whether the pool's queue grew without limit, so that a longer trial would give it a worse figure
 * for this metric. */
bool fairness_depends_on_length(const struct compared_pool *pool, const char *metric);

/* Returns a clause that says how `pool` had an easier job than `rival`, or NULL if it did not. If
 * `rival` is NULL, the comparison is with a pool whose workers ran every task. Free the clause with
 * g_free. */
char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric);

/* Sets `mismatch` and `mismatch_helps` on a pool that has a verdict. If the pool or its baseline
 * had an easier job, withholds the verdict unless the one with the easier job lost anyway. */
void fairness_check(struct compared_pool *pool, struct metric metric);

/* A stricter form of fairness_advantage, for rankings. Tasks that the submitter ran count as an
 * advantage even if the pool's spec asked for caller-runs. Fork-join cases are exempt from that
 * extra rule. */
bool fairness_had_easier_job(const struct compared_pool *pool, const struct compared_pool *rival,
                             struct metric metric);

/* Widens the interval of a verdict between two runs by the machine's drift. If the drift was not
 * measured, withholds the verdict unless the difference is too large to be drift. */
void fairness_allow_for_drift(struct compared_pool *pool, struct metric metric, double margin);

#endif
