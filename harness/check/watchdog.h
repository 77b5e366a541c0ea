/* The watchdog tells a stuck pool from a pool that is only waiting for a CPU. Elapsed time cannot
 * tell them apart, so the watchdog asks the kernel about the threads: a thread that waits for a CPU
 * is neither asleep nor using CPU time. The watchdog runs on the process's main thread. */
#ifndef HARNESS_CHECK_WATCHDOG_H
#define HARNESS_CHECK_WATCHDOG_H

#include "harness/check/event_count.h"

/* Call this on the main thread, before any other thread starts. Returns false if /proc does not
 * list the threads. */
bool watchdog_begin(void);
/* Watches until `done` is nonzero, and returns NULL. If the pool stalls first, returns a
 * description of the evidence. */
const char *watchdog_watch(struct event_count *done);

/* The functions below are for threads other than the watchdog. */

/* Tells the watchdog that the pool is not stuck. It is cheap enough to call in every task. */
void watchdog_note_progress(void);
/* Sleeps. The watchdog does not count this sleep as a stall. */
void watchdog_sleep(int64_t duration_ns);
/* Returns whether every thread but the caller and the watchdog is asleep. */
bool watchdog_others_asleep(void);
/* Waits until the other threads are at rest: either they are all asleep, or they have spun for long
 * enough to have finished any work. */
void watchdog_await_rest(void);
/* Returns the CPU time of the process, not counting the watchdog thread. */
int64_t watchdog_cpu_ns(void);

#endif
