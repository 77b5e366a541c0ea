#include "workloads/runtime/timing.h"

#include <errno.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

enum { SLEEP_SLICE_NS = 250000000, POLLS_PER_CLOCK_READ = 64, SPIN_STEP_NS = 20000 };

static _Thread_local int64_t *waited_ns;

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

int64_t timing_thread_cpu(void)
{
    return timing_read(CLOCK_THREAD_CPUTIME_ID);
}

void timing_count_waits(int64_t *total_ns)
{
    waited_ns = total_ns;
}

void timing_add_wait(int64_t cpu_ns)
{
    if (waited_ns)
        *waited_ns += cpu_ns;
}

static int64_t cpu_if_counted(void)
{
    return waited_ns ? timing_thread_cpu() : 0;
}

/* Measures a spin's CPU time, in steps of SPIN_STEP_NS. The wall clock would include time lost to
 * preemption, but reading the CPU clock is too slow for the start and end of a short wait. So the
 * first and last steps use the wall clock, and the steps between them use the CPU clock. */
struct spin {
    int64_t step_began, last_poll;
    int64_t cpu; /* The thread's CPU time at step_began, or 0 during the first step. */
};

static int64_t step_ns(const struct spin *spin, int64_t now)
{
    bool preempted = now - spin->last_poll > SPIN_STEP_NS;
    return (preempted ? spin->last_poll : now) - spin->step_began;
}

static void spin_go_on(struct spin *spin, int64_t now, bool may_read_cpu)
{
    if (now - spin->step_began >= SPIN_STEP_NS && may_read_cpu) {
        int64_t cpu = cpu_if_counted();
        timing_add_wait(spin->cpu ? cpu - spin->cpu : step_ns(spin, now));
        *spin = (struct spin){.step_began = now, .cpu = cpu};
    }
    spin->last_poll = now;
}

int64_t timing_wait_until(int64_t moment, int64_t spin_ns)
{
    enum { CPU_READ_NS = 2000 }; /* Stop reading the slow CPU clock this long before the moment. */
    int64_t now = timing_now();
    if (moment - now > spin_ns) {
        int64_t cpu = cpu_if_counted();
        timing_sleep_until(moment - spin_ns);
        timing_add_wait(cpu_if_counted() - cpu);
        now = timing_now();
    }
    struct spin spin = {now, now, 0};
    for (; now < moment; now = timing_now())
        spin_go_on(&spin, now, moment - now > CPU_READ_NS);
    timing_add_wait(step_ns(&spin, now));
    return now;
}

void wakeup_init(struct wakeup *wakeup)
{
    sem_init(&wakeup->posts, 0, 0);
}

void wakeup_post(struct wakeup *wakeup)
{
    sem_post(&wakeup->posts);
}

void wakeup_clear(struct wakeup *wakeup)
{
    while (sem_trywait(&wakeup->posts) == 0)
        continue;
}

static bool poll_for_post(struct wakeup *wakeup)
{
    for (int i = 0; i < POLLS_PER_CLOCK_READ; i++) {
        if (sem_trywait(&wakeup->posts) == 0)
            return true;
        relax();
    }
    return false;
}

static int64_t spin_for_post(struct wakeup *wakeup, int64_t spin_ns)
{
    const int64_t start = timing_now();
    struct spin spin = {start, start, 0};
    for (;;) {
        bool posted = poll_for_post(wakeup);
        int64_t now = timing_now();
        if (posted || now - start >= spin_ns) {
            timing_add_wait(step_ns(&spin, now));
            return posted ? now : 0;
        }
        spin_go_on(&spin, now, true);
    }
}

static int64_t sleep_for_post(struct wakeup *wakeup, int64_t sleep_ns)
{
    /* Sleep in slices, so that suspending the process uses up one slice, not the whole timeout. */
    while (sleep_ns > 0) {
        int64_t slice = sleep_ns < SLEEP_SLICE_NS ? sleep_ns : SLEEP_SLICE_NS;
        struct timespec until = timing_timespec(timing_now() + slice);
        if (sem_clockwait(&wakeup->posts, CLOCK_MONOTONIC, &until) == 0) {
#ifdef __SANITIZE_THREAD__
            /* TSan intercepts sem_post but not sem_clockwait, so tell it about the acquire. */
            __tsan_acquire(&wakeup->posts);
#endif
            return timing_now();
        }
        if (errno == ETIMEDOUT)
            sleep_ns -= slice;
    }
    return 0;
}

int64_t wakeup_wait(struct wakeup *wakeup, int64_t spin_ns, int64_t sleep_ns)
{
    int64_t heard = spin_ns > 0                        ? spin_for_post(wakeup, spin_ns)
                    : sem_trywait(&wakeup->posts) == 0 ? timing_now()
                                                       : 0;
    if (heard || sleep_ns <= 0)
        return heard;
    int64_t cpu = cpu_if_counted();
    heard = sleep_for_post(wakeup, sleep_ns);
    timing_add_wait(cpu_if_counted() - cpu);
    return heard;
}
