/* The two ways in which a producer waits: until a given time, and for a wakeup. A producer spins
 * only if it has a CPU to itself; elsewhere it passes a spin_ns of 0. */
#ifndef WORKLOADS_RUNTIME_TIMING_H
#define WORKLOADS_RUNTIME_TIMING_H

#include "workloads/tasks/clock.h"
#include "workloads/tasks/task.h"

#include <semaphore.h>
#include <stdalign.h>
#include <stdbool.h>

/* Returns the CPU time that the calling thread has used. This makes a system call. */
int64_t timing_thread_cpu(void);

/* Adds the CPU time of this thread's later waits to *total_ns, which no other thread may touch
 * meanwhile. Pass NULL to stop. */
void timing_count_waits(int64_t *total_ns);
/* Adds the CPU time of a wait that did not use the functions below. */
void timing_add_wait(int64_t cpu_ns);

/* Waits until `moment`, and returns the current time. A sleep overshoots, so the last spin_ns of
 * the wait is a spin. */
int64_t timing_wait_until(int64_t moment, int64_t spin_ns);

/* A semaphore: each post lets one wait through. Posting costs a system call only if the waiter
 * sleeps. */
struct wakeup {
    alignas(APART) sem_t posts;
};

void wakeup_init(struct wakeup *wakeup);
void wakeup_post(struct wakeup *wakeup);
/* Forgets earlier posts. */
void wakeup_clear(struct wakeup *wakeup);
/* Spins for up to spin_ns, and then sleeps for up to sleep_ns. Returns the time at which a post was
 * seen, or 0 if none came. Time during which the whole process was suspended does not count. */
int64_t wakeup_wait(struct wakeup *wakeup, int64_t spin_ns, int64_t sleep_ns);

#define WAKEUP_FOREVER INT64_MAX

#endif
