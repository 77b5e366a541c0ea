/* Runs the trials that a driver chooses, and saves them in a result file. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

#include "harness/run/progress.h"
#include "harness/run/record.h"
#include "results/model/row.h"

enum run_end {
    RUN_DONE,
    RUN_FAILED, /* Some pool did not do as its suite expects. */
    RUN_INTERRUPTED,
    RUN_ERROR,
};

struct runner_output {
    const char *path;
    bool force;
    bool resumable;       /* Its driver can go on from a journal. */
    bool prints_warnings; /* The caller prints the file's warnings after the run. */
    bool resume;          /* From its journal, which the caller has found to belong to this plan. */
};

struct runner {
    struct plan *plan;
    const struct topology *topology;
    struct run_basis basis;
    struct result_writer *writer;
    struct fitness *fitness;
    struct progress progress;
    GHashTable *states;    /* See pool_state.h. */
    struct facts controls; /* Of the round that is running. */
    int64_t rows;
    int64_t conditions_saved_at;
    bool any_failed;
    GError *error; /* It ends the run. */
};

/* Chooses the trials, with runner_round or runner_trial. It may add to the file's context. */
typedef void runner_driver(struct runner *runner, struct run_context *context, void *data);
/* Opens the file, calls the driver, and finishes the file. */
enum run_end runner_drive(struct plan *plan, const struct topology *topology,
                          struct run_basis basis, struct runner_output output,
                          runner_driver *driver, void *data, GError **error);
bool runner_must_stop(const struct runner *runner);
/* Runs and saves a trial of each of these struct case_pool. */
void runner_round(struct runner *runner, const struct plan_case *plan_case, const GPtrArray *pools,
                  int round, bool is_short, const char *stage);
/* Runs and saves one trial. True if it gave a row, which the caller then clears; false after a
 * calibration, if the pool can no longer run, or if the run must stop. */
bool runner_trial(struct runner *runner, const struct plan_case *plan_case,
                  const struct case_pool *case_pool, int round, const char *stage, struct row *row);
/* A driver may change the operations. */
struct pool_state *runner_state(struct runner *runner, const struct case_pool *case_pool);

#endif
