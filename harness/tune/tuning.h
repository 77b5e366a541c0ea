/* A search for the configuration that meets a target: its inputs, and the steps that run it. */
#ifndef HARNESS_TUNE_TUNING_H
#define HARNESS_TUNE_TUNING_H

#include "harness/run/runner.h"
#include "harness/simulate/scenario.h"
#include "harness/tune/search.h"

#include <stdio.h>

struct tuning {
    /* The caller sets the first five fields. */
    struct target target;
    double machine_cpus;
    double stated_cpus;   /* The value of --cpus, or 0. */
    int headroom_percent; /* The winner must also meet the target with this much more traffic. */
    uint64_t seed;

    struct candidates pools;
    struct search search;
    const char *not_simulated; /* Why the search cannot be simulated, or NULL if it can. */
    double busy_cpus;          /* The number of CPUs that the tasks' work needs at its peak. */
    struct runner *runner;     /* NULL except while trials are running. */
};

/* The steps of a search, in order. */

/* Returns the pool sizes to search, as a sweep of workers. Returns NULL if the user gave or swept a
 * size, or swept the load. */
struct sweep *tuning_choose_sizes(const struct tuning *tuning, const struct plan *plan,
                                  const struct section *section);
/* Gathers the candidates and sets the length of their trials. If they can be simulated, also runs
 * the search in simulation. Call candidates_clear on tuning->pools afterwards, even on failure. */
bool tuning_prepare(struct tuning *tuning, const struct plan *plan, const struct section *section,
                    GError **error);
/* Prints how long measuring will take, and what may make its result misleading. */
void tuning_print_notes(const struct tuning *tuning, FILE *out);
/* Lists the trials that a search without a simulation would run. */
void tuning_print_trials(const struct tuning *tuning, FILE *out);
/* Runs the search on real trials. Then edits `saved_plan`, the result file's array of struct
 * planned_case, to match the trials that ran. */
void tuning_measure(struct tuning *tuning, struct runner *runner, GArray *saved_plan);

/* The rest is shared by the files of this folder. */

static inline struct candidate *candidate_at(const struct tuning *tuning, guint index)
{
    return search_pool_at(&tuning->search, index);
}

/* Returns the CPUs that the simulation gives to the case's workers. */
double tuning_cpus(const struct tuning *tuning, const struct plan_case *plan_case);
/* Returns the pool's scenario. The caller clears the scenario's traffic. */
struct scenario tuning_scenario(const struct tuning *tuning, const struct candidate *pool);
/* Whether trials sleep in place of their work, since this machine lacks production's CPUs. */
bool tuning_replaces_work(const struct tuning *tuning);
/* Whether the tasks' work needs so many of this machine's CPUs that tasks compete for them. */
bool tuning_strains_machine(const struct tuning *tuning);

/* Lengthens the pool's trials unless the user set their time. Fails if a
 * trial would have too few tasks for the target's percentile. */
bool length_fit(struct candidate *pool, const struct target *target, GError **error);
/* Lengthens the trials of a workload whose task count is known only after calibration. Returns the
 * operations for each later trial. */
int64_t length_fit_calibrated(struct candidate *pool, int64_t operations,
                              const struct target *target);
/* Sets settling_tasks and settles for a pool that is not simulated. `cpus` is the number of CPUs
 * that its workers can use. */
void length_fit_settling(struct candidate *pool, const struct target *target, double cpus);

#endif
