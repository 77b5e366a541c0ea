/* Tells a pool that is stuck from one that is waiting for a CPU. Elapsed time cannot, so it goes by
 * what the kernel says of the threads: a thread that waits for a CPU is neither asleep nor using
 * CPU time. The watchdog is the process's main thread. */
#ifndef HARNESS_CHECK_WATCHDOG_H
#define HARNESS_CHECK_WATCHDOG_H

#include "harness/check/event_count.h"

/* Call it on the main thread, while there is no other. False if /proc does not list the threads. */
bool watchdog_begin(void);
/* Returns NULL once `done` has been added to; or, at a stall, the evidence for it. */
const char *watchdog_watch(struct event_count *done);

/* The rest are for every other thread. */

/* Cheap enough for every task. */
void watchdog_note_progress(void);
/* Sleeps, without that counting as a stall. */
void watchdog_sleep(int64_t duration_ns);
/* Whether every thread but the caller and the watchdog is asleep. */
bool watchdog_others_asleep(void);
/* Returns once the other threads have done what they can: they sleep, or have spun for a while. */
void watchdog_await_rest(void);
/* The CPU time of the process, less the watchdog's. */
int64_t watchdog_cpu_ns(void);

#endif
