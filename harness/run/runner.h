/* Runs a plan, round by round, into a result file. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

#include "harness/cli/command.h"
#include "harness/run/record.h"

struct runner_output {
    const char *path;
    bool force;
    bool resume; /* From its journal, which the caller has found to belong to this plan. */
};

/* Each round visits every case before the next begins, so that drift in the machine spreads over
 * all of them, and an interrupted run has something for each. Finishes the file. */
enum exit_status runner_run(struct plan *plan, const struct topology *topology,
                            struct run_basis basis, struct runner_output output, GError **error);

struct runner;

/* Chooses the trials itself, with runner_trial. It may add to the file's context.poolbench. */
typedef void runner_driver(struct runner *runner, json_object *own_context, void *data);
/* As runner_run, with the driver in place of the rounds. Such a run cannot be resumed. */
enum exit_status runner_drive(struct plan *plan, const struct topology *topology,
                              struct run_basis basis, struct runner_output output,
                              runner_driver *driver, void *data, GError **error);
/* Runs and saves one trial. Returns its row for the caller to free; or NULL after a calibration,
 * if the entry can no longer run, or if the run must stop. */
json_object *runner_trial(struct runner *runner, const struct plan_case *plan_case,
                          struct case_pool *case_pool, int round, const char *stage);

#endif
