/* Runs one trial inside its child process. */
#ifndef HARNESS_TRIAL_TRIAL_H
#define HARNESS_TRIAL_TRIAL_H

#include "harness/process/request.h"

/* Runs the trial, sends the reply, and returns the exit status. After a deadlock, it exits the
 * process instead of returning. */
int trial_run(struct trial_request *request);

#endif
