/* Starts the process of one trial and waits for its reply. */
#ifndef HARNESS_RUN_LAUNCH_H
#define HARNESS_RUN_LAUNCH_H

#include "harness/run/record.h"

/* trial_run's reply, with the trial's overhead added to its row; or NULL, as from child_run. */
json_object *launch_trial(const struct run_basis *basis, const struct plan_case *plan_case,
                          const struct case_pool *case_pool, int round, GError **error);

#endif
