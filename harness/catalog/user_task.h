/* Runs the user's task in a child process; a process has only one such task. If the task fails, the
 * process ends with a reply that names the task, so that no pool is blamed. */
#ifndef HARNESS_CATALOG_USER_TASK_H
#define HARNESS_CATALOG_USER_TASK_H

#include "harness/catalog/library.h"
#include "harness/process/request.h"

/* Loads the library, creates the task's state and starts a watchdog thread. The watchdog reports a
 * hang if a call is in progress and no call begins or ends for limit_ns. */
const struct library *user_task_begin(const struct task_address *address, int64_t limit_ns);
/* Runs the task once. Any thread may call this while the ledger is open. */
void user_task_run(uint64_t index);
/* Destroys the task's state, which lets the task check its work. Every call must have returned. */
void user_task_end(void);

#endif
