/* What a task does: a fixed amount of computation, then a sleep. Its id fixes its size. */
#ifndef WORKLOADS_TASKS_TASK_H
#define WORKLOADS_TASKS_TASK_H

#include "pools/key.h"

#include <stdbool.h>
#include <stdint.h>

/* Two cache lines, because x86 prefetches them in pairs. */
#define APART 128

/* How many steps of computation this machine does in a microsecond. Takes about 60 ms. */
double task_calibrate(void);

/* Call before any task exists. Tasks with the same seed and id cost the same. */
void task_configure(const struct key_distribution *work, const struct key_distribution *sleep,
                    double steps_per_us, uint64_t seed);

/* Makes every task call `extra` first; it may be NULL. Call this after task_configure. */
void task_add(void (*extra)(void *context, uint64_t id), void *context);

struct task_size {
    double work_ns, sleep_ns;
};

struct task_size task_size_of(uint64_t id);

/* Does the task's work and sleep, without updating the ledger. */
void task_perform(uint64_t id);

void task_spend(uint64_t id, struct task_size size);
/* Whether tasks have nothing to do. */
bool task_is_empty(void);

enum { TASK_NO_CLASS = -1 };

/* The index of the task's class in the mix, or TASK_NO_CLASS if there is no mix. */
int task_class_of(uint64_t id);

#endif
