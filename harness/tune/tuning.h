/* One search, from its plan to its findings. */
#ifndef HARNESS_TUNE_TUNING_H
#define HARNESS_TUNE_TUNING_H

#include "harness/run/runner.h"
#include "harness/simulate/scenario.h"
#include "harness/tune/candidate.h"
#include "harness/tune/outliers.h"

#include <stdio.h>

struct tuning {
    /* The caller sets the first five fields. */
    struct target target;
    double machine_cpus;
    double stated_cpus;   /* This is the value of --cpus, or 0. */
    int headroom_percent; /* The winner must also meet the target with this much more traffic. */
    uint64_t seed;

    struct candidates pools;
    struct search search;
    const char *not_simulated; /* This says why every pool must be measured, or is NULL. */
    double busy_cpus;          /* The CPUs that the tasks' work needs at its peak. */
    /* The clause that the tasks miss even when none of them waits, or NULL. own_figure is then the
     * value of its metric without waiting. */
    const struct clause *unreachable;
    double own_figure;
    struct headroom headroom; /* This is the winner's headroom, if the winner was simulated. */
    struct outliers outliers;
    struct runner *runner; /* This is set only while trials are running. */
};

static inline struct candidate *candidate_at(const struct tuning *tuning, guint index)
{
    return tuning->pools.all->pdata[index];
}

/* Gathers the pools, and fits their trials to the target. */
bool tuning_prepare(struct tuning *tuning, const struct plan *plan, const struct section *section,
                    GError **error);
/* Finds the winner and its headroom. Uses only the simulation unless search.measure is set. */
void tuning_search(struct tuning *tuning);
void tuning_clear(struct tuning *tuning);

/* Returns the cheaper pool that comes just before the winner, if the simulation
 * ruled that pool out in one of a trace's several periods. Otherwise returns NULL. */
const struct candidate *tuning_last_ruled_out(const struct tuning *tuning);

/* Returns the CPUs that the simulation gives to the case's workers. */
double tuning_cpus(const struct tuning *tuning, const struct plan_case *plan_case);
/* Returns the pool's scenario. The caller clears the scenario's traffic. */
struct scenario tuning_scenario(const struct tuning *tuning, const struct candidate *pool);
/* Whether trials sleep in place of their work, since this machine lacks production's CPUs. */
bool tuning_replaces_work(const struct tuning *tuning);
/* Whether the tasks' work uses so much of this machine's CPUs that they affect the findings. */
bool tuning_strains_machine(const struct tuning *tuning);

#endif
