/* What happens inside the process of one trial. */
#ifndef HARNESS_TRIAL_TRIAL_H
#define HARNESS_TRIAL_TRIAL_H

#include "harness/process/request.h"

/* Runs it and sends the reply. Returns the status with which to exit; after a deadlock it ends the
 * process itself. */
int trial_run(struct trial_request *request);

#endif
