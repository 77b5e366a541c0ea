/* Runs the trials that a driver chooses, and saves them in a result file. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

#include "harness/process/reply.h"
#include "harness/run/progress.h"
#include "harness/run/resume.h"
#include "results/model/row.h"

struct runner {
    const struct plan *plan;
    const struct topology *topology;
    struct run_basis basis;
    struct result_writer *writer;
    struct fitness *fitness;
    struct progress progress;
    GHashTable *states;    /* Maps a pool's name to its struct pool_state. */
    struct facts controls; /* The current round's timings of fixed work, from control_measure. */
    int64_t rows;
    int64_t conditions_saved_at;
    bool any_failed;
    GError *error; /* The run ends once this error is set. */
};

bool runner_must_stop(const struct runner *runner);
/* Runs and saves one trial for each struct case_pool in `pools`. */
void runner_round(struct runner *runner, const struct plan_case *plan_case, const GPtrArray *pools,
                  int round, bool is_short, const char *stage);
/* Runs and saves one trial. `reply` must be empty, and the caller clears it afterwards. Returns
 * whether the reply holds a timed row. */
bool runner_trial(struct runner *runner, const struct plan_case *plan_case,
                  const struct case_pool *case_pool, int round, const char *stage,
                  struct trial_reply *reply);
/* Returns the pool's state. A driver may change the operation counts in it. */
struct pool_state *runner_state(struct runner *runner, const struct case_pool *case_pool);

enum run_end {
    RUN_DONE,
    RUN_FAILED, /* A pool failed unexpectedly, or passed although the suite expects it to fail. */
    RUN_INTERRUPTED,
    RUN_ERROR,
};

struct runner_output {
    const char *path;
    bool force;
    bool resumable;       /* The driver can continue from a journal. */
    bool prints_warnings; /* The caller prints the file's warnings after the run. */
    /* The run to continue, or NULL for a new run. The caller has checked that it matches the plan.
     * runner_drive takes its writer and frees its trials. */
    struct resumed_run *resumed;
};

/* A driver chooses trials and runs them with runner_round or runner_trial. It may add to the file's
 * context. */
typedef void runner_driver(struct runner *runner, struct run_context *context, void *data);
/* Opens the file, calls the driver, and finishes the file. */
enum run_end runner_drive(const struct plan *plan, const struct topology *topology,
                          struct run_basis basis, struct runner_output output,
                          runner_driver *driver, void *data, GError **error);

#endif
