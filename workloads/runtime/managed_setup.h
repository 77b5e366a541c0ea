/* Tells a managed pool's runtime what its tasks do, and where they are counted. */
#ifndef WORKLOADS_RUNTIME_MANAGED_SETUP_H
#define WORKLOADS_RUNTIME_MANAGED_SETUP_H

#include "workloads/runtime/pool_task.h"
#include "workloads/runtime/workload.h"

typedef void (*task_finish_fn)(uint64_t id, struct task_times times);

/* Call before any pool exists. Each timed task ends by calling the current *on_finish. */
void managed_setup(const struct workload_setting *setting, double steps_per_us, uint64_t seed,
                   const task_finish_fn *on_finish);

#endif
