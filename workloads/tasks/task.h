/* A task does a fixed amount of computation and then sleeps. The task's id determines both
 * amounts. */
#ifndef WORKLOADS_TASKS_TASK_H
#define WORKLOADS_TASKS_TASK_H

#include "pools/key.h"

#include <stdbool.h>
#include <stdint.h>

/* Data this many bytes apart avoids false sharing. The distance is two cache lines, because x86
 * prefetches them in pairs. */
#define APART 128

/* Returns how many steps of computation this machine does in a microsecond. The call takes about 60
 * ms. */
double task_calibrate(void);

/* Call this before any task exists. Tasks with the same seed and id cost the same. */
void task_configure(const struct key_distribution *work, const struct key_distribution *sleep,
                    double steps_per_us, uint64_t seed);

/* Makes every task call `extra` before its own work. `extra` may be NULL. Call this after
 * task_configure. */
void task_add(void (*extra)(void *context, uint64_t id), void *context);

struct task_size {
    double work_ns, sleep_ns;
};

struct task_size task_size_of(uint64_t id);

/* Does the task's work and sleep, without updating the ledger. */
void task_perform(uint64_t id);

void task_spend(uint64_t id, struct task_size size);
/* Computes for this long, and does nothing else that a task would. */
void task_compute(double work_ns);
/* Returns whether tasks have no work, no sleep and no extra call. */
bool task_is_empty(void);

enum { TASK_NO_CLASS = -1 };

/* Returns the index of the task's class in the mix, or TASK_NO_CLASS if there is no mix. */
int task_class_of(uint64_t id);

#endif
