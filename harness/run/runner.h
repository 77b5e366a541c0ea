/* Runs the trials that a driver chooses, and saves them in a result file. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

#include "harness/process/reply.h"
#include "harness/run/progress.h"
#include "harness/run/record.h"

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

/* These two functions update the run's state after a trial, whether the trial is new or read from a
 * journal. */
void runner_note_row(struct runner *runner, const struct case_pool *case_pool,
                     const struct row_settings *settings, const struct row *row);
void runner_note_failure(struct runner *runner, const struct case_pool *case_pool,
                         enum trial_status status);
/* Updates the run's state for a failure, and saves the failure in the result file. */
void runner_add_failure(struct runner *runner, const struct case_pool *case_pool,
                        enum trial_status status, char *reason);

#endif
