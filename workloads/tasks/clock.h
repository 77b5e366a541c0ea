/* Clocks, in nanoseconds. A `moment` is a time on the monotonic clock. */
#ifndef WORKLOADS_TASKS_CLOCK_H
#define WORKLOADS_TASKS_CLOCK_H

#include <errno.h>
#include <stdint.h>
#include <time.h>

static inline int64_t timing_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline int64_t timing_now(void)
{
    return timing_read(CLOCK_MONOTONIC);
}

static inline struct timespec timing_timespec(int64_t ns)
{
    return (struct timespec){.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000};
}

static inline void timing_sleep_until(int64_t moment)
{
    struct timespec wake = timing_timespec(moment);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL) == EINTR)
        continue;
}

#endif
