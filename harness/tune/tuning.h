/* One search, from its plan to its answer. */
#ifndef HARNESS_TUNE_TUNING_H
#define HARNESS_TUNE_TUNING_H

#include "harness/run/runner.h"
#include "harness/simulate/scenario.h"
#include "harness/tune/candidate.h"

#include <stdio.h>

struct tuning {
    /* The caller sets these. */
    struct target target;
    int machine_cpus;
    int stated_cpus; /* Production's, for the simulation; 0 if not given. */
    uint64_t seed;

    struct candidates pools;
    struct search search;
    const char *not_simulated; /* NULL, or why every configuration has to be measured. */
    double busy_cpus;          /* What the tasks' work needs, at its peak. */
    /* If the tasks miss the target even when none of them waits: the clause, and their own figure.
     * Else NULL. */
    const struct clause *unreachable;
    double own_figure;
    struct headroom headroom; /* The winner's, if it was simulated. */
    struct runner *runner;    /* While it runs. */
};

static inline struct candidate *candidate_at(const struct tuning *tuning, guint index)
{
    return tuning->pools.all->pdata[index];
}

/* Gathers the pools, and fits their trials to the target. */
bool tuning_prepare(struct tuning *tuning, const struct plan *plan, const struct section *section,
                    GError **error);
/* Finds the winner and its headroom: by simulation alone, unless the search can measure. */
void tuning_search(struct tuning *tuning);

/* The CPUs that the simulation gives to the case's workers. */
int tuning_cpus(const struct tuning *tuning, const struct plan_case *plan_case);
/* Clear its traffic afterwards. */
struct scenario tuning_scenario(const struct tuning *tuning, const struct candidate *pool);
/* Whether trials sleep in place of their work, since this machine lacks production's CPUs. */
bool tuning_replaces_work(const struct tuning *tuning);
/* Whether the work takes enough of this machine's CPUs for them to shape the answer. */
bool tuning_strains_machine(const struct tuning *tuning);

#endif
