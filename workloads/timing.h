/* The clock, and the two ways in which a producer waits: for a moment, and for a bell.
 * A producer spins only if it has a CPU to itself; elsewhere it passes a spin_ns of 0. */
#ifndef WORKLOADS_TIMING_H
#define WORKLOADS_TIMING_H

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
/* False if it did not ring within spin_ns + sleep_ns. Time for which the whole process was
 * stopped does not count. */
bool bell_wait(struct bell *bell, int64_t spin_ns, int64_t sleep_ns);

#define BELL_FOREVER INT64_MAX

#endif
