/* Runs a plan, round by round, into a result file. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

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
    bool resume; /* From its journal, which the caller has found to belong to this plan. */
};

/* Each round visits every case before the next begins, so that drift in the machine spreads over
 * all of them, and an interrupted run has something for each. Finishes the file. */
enum run_end runner_run(struct plan *plan, const struct topology *topology, struct run_basis basis,
                        struct runner_output output, GError **error);

struct runner;

/* Chooses the trials itself, with runner_trial. It may add to the file's context. */
typedef void runner_driver(struct runner *runner, struct run_context *context, void *data);
/* As runner_run, with the driver in place of the rounds. Such a run cannot be resumed. */
enum run_end runner_drive(struct plan *plan, const struct topology *topology,
                          struct run_basis basis, struct runner_output output,
                          runner_driver *driver, void *data, GError **error);
/* Runs and saves one trial. True if it gave a row, which the caller then clears; false after a
 * calibration, if the pool can no longer run, or if the run must stop. */
bool runner_trial(struct runner *runner, const struct plan_case *plan_case,
                  const struct case_pool *case_pool, int round, const char *stage, struct row *row);
/* A driver may change the operations. */
struct pool_state *runner_state(struct runner *runner, const struct case_pool *case_pool);

#endif
