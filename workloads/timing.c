#include "workloads/timing.h"

#include <errno.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

enum { SLEEP_SLICE_NS = 250000000, POLLS_PER_CLOCK_READ = 64 };

static struct timespec to_timespec(int64_t ns)
{
    return (struct timespec){.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000};
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

int64_t timing_wait_until(int64_t moment, int64_t spin_ns)
{
    int64_t now;
    while ((now = timing_now()) < moment) {
        if (moment - now > spin_ns) {
            struct timespec wake = to_timespec(moment - spin_ns);
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
        }
    }
    return now;
}

void bell_init(struct bell *bell)
{
    sem_init(&bell->rings, 0, 0);
}

void bell_ring(struct bell *bell)
{
    sem_post(&bell->rings);
}

void bell_silence(struct bell *bell)
{
    while (sem_trywait(&bell->rings) == 0)
        continue;
}

static bool spin_for_ring(struct bell *bell, int64_t spin_ns)
{
    int64_t give_up = timing_now() + spin_ns;
    do {
        for (int i = 0; i < POLLS_PER_CLOCK_READ; i++) {
            if (sem_trywait(&bell->rings) == 0)
                return true;
            relax();
        }
    } while (timing_now() < give_up);
    return false;
}

bool bell_wait(struct bell *bell, int64_t spin_ns, int64_t sleep_ns)
{
    if (spin_ns > 0 && spin_for_ring(bell, spin_ns))
        return true;
    /* In slices: a stopped process loses one slice of its patience, not all of it. */
    while (sleep_ns > 0) {
        int64_t slice = sleep_ns < SLEEP_SLICE_NS ? sleep_ns : SLEEP_SLICE_NS;
        struct timespec until = to_timespec(timing_now() + slice);
        if (sem_clockwait(&bell->rings, CLOCK_MONOTONIC, &until) == 0) {
#ifdef __SANITIZE_THREAD__
            __tsan_acquire(&bell->rings); /* It knows sem_post, but not sem_clockwait. */
#endif
            return true;
        }
        if (errno == ETIMEDOUT)
            sleep_ns -= slice;
    }
    return false;
}
