/* The clock, and the two ways in which a producer waits: for a moment, and for a bell.
 * A producer spins only if it has a CPU to itself; elsewhere it passes a spin_ns of 0. */
#ifndef WORKLOADS_RUNTIME_TIMING_H
#define WORKLOADS_RUNTIME_TIMING_H

#include <semaphore.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Two lines, because x86 prefetches them in pairs. */
#define APART 128

static inline int64_t timing_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The CPU time that the calling thread has used. A system call. */
int64_t timing_thread_cpu(void);

/* From now on, the CPU time that this thread uses in the waits below is added to *total_ns, which
 * it alone may touch meanwhile. NULL ends that. */
void timing_count_waits(int64_t *total_ns);
/* For a wait of another kind. */
void timing_add_wait(int64_t cpu_ns);

/* A task's own sleep, which is no wait of the harness. */
void timing_sleep(int64_t ns);

/* Sleeps, then spins for the last spin_ns, since a sleep overshoots. Returns the time. */
int64_t timing_wait_until(int64_t moment, int64_t spin_ns);

/* Each ring lets one wait through. Ringing costs a system call only if the waiter sleeps. */
struct bell {
    alignas(APART) sem_t rings;
};

void bell_init(struct bell *bell);
void bell_ring(struct bell *bell);
/* Forgets earlier rings. */
void bell_silence(struct bell *bell);
/* The time at which it heard the ring, or 0 if none came within spin_ns + sleep_ns. Time for which
 * the whole process was stopped does not count. */
int64_t bell_wait(struct bell *bell, int64_t spin_ns, int64_t sleep_ns);

#define BELL_FOREVER INT64_MAX

#endif
