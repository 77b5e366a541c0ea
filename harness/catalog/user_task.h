/* The user's own task, in a child process, which runs one. A failure of the task ends the process
 * with a reply that names the task, so that no pool is blamed for it. */
#ifndef HARNESS_CATALOG_USER_TASK_H
#define HARNESS_CATALOG_USER_TASK_H

#include "harness/catalog/library.h"
#include "harness/process/request.h"

/* Loads the library and creates the task's state. The task has hung if calls are in progress, and
 * none begins or ends for limit_ns. This starts a thread to watch for that. */
const struct library *user_task_begin(const struct task_address *address, int64_t limit_ns);
/* From any thread, while the ledger is open. */
void user_task_run(uint64_t index);
/* Once every call has returned: destroys the state, which checks the work. */
void user_task_end(void);

#endif
