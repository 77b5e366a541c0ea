#include "harness/check/watchdog.h"

#include "harness/trial/threads.h"
#include "workloads/runtime/timing.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define THREADS_FOLDER "/proc/self/task"
/* Threads that use this much CPU time without progress count as spinning. A thread that merely
 * waits for a CPU uses no CPU time. */
#define STALL_CPU_NS INT64_C(2000000000)

enum {
    SAMPLE_NS = 10000000,
    /* A stall is reported only after this many samples without progress, so that a short sleep is
     * not mistaken for a stall. */
    STALL_SAMPLES = 50,
    /* The CPU limit grows by this much for each thread, so that the one thread with work gets a
     * turn even among many that spin. */
    STALL_CPU_PER_THREAD_NS = 250000000,
    REST_SAMPLE_NS = 500000,
    REST_SAMPLES = 2,
    /* Workers that spin never sleep, so they count as at rest after this much CPU time. */
    REST_CPU_NS = 30000000,
};

static clockid_t own_clock; /* The watchdog's CPU clock, set before other threads start. */
/* Both variables use relaxed order: they publish no other data, and a stale value affects only one
 * of the many samples that a stall needs. */
static alignas(APART) atomic_bool progressed;
static alignas(APART) atomic_int deliberate_sleepers;

bool watchdog_begin(void)
{
    pthread_getcpuclockid(pthread_self(), &own_clock);
    g_autofree char *own_state = g_strdup_printf(THREADS_FOLDER "/%d/stat", gettid());
    return access(own_state, R_OK) == 0;
}

void watchdog_note_progress(void)
{
    /* Read first, so that the cache line is written once per sample instead of once per task. */
    if (!atomic_load_explicit(&progressed, memory_order_relaxed))
        atomic_store_explicit(&progressed, true, memory_order_relaxed);
}

void watchdog_sleep(int64_t duration_ns)
{
    atomic_fetch_add_explicit(&deliberate_sleepers, 1, memory_order_relaxed);
    timing_wait_until(timing_now() + duration_ns, 0);
    watchdog_note_progress();
    atomic_fetch_sub_explicit(&deliberate_sleepers, 1, memory_order_relaxed);
}

int64_t watchdog_cpu_ns(void)
{
    return timing_read(CLOCK_PROCESS_CPUTIME_ID) - timing_read(own_clock);
}

/* Returns whether the thread is in the kernel's state S. A thread that has just ended, or that
 * waits for the disk, does not count as asleep. */
static bool is_asleep(const char *thread_id)
{
    char path[64], line[64] = "";
    g_snprintf(path, sizeof path, THREADS_FOLDER "/%s/stat", thread_id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool was_read = read(file, line, sizeof line - 1) > 0;
    close(file);
    /* The line reads "ID (NAME) STATE ...". The name may itself hold brackets, so find the last
     * one. */
    const char *name_end = strrchr(line, ')');
    return was_read && name_end && g_str_has_prefix(name_end, ") S");
}

bool watchdog_others_asleep(void)
{
    g_autoptr(GDir) threads = g_dir_open(THREADS_FOLDER, 0, NULL);
    if (!threads)
        return false;
    const pid_t caller = gettid(), watchdog = getpid();
    for (const char *name; (name = g_dir_read_name(threads));) {
        int64_t id = g_ascii_strtoll(name, NULL, 10);
        if (id != caller && id != watchdog && !is_asleep(name))
            return false;
    }
    return true;
}

void watchdog_await_rest(void)
{
    /* A sample reads the threads' states one by one. It can find every thread asleep while one
     * thread is in fact waking another, so require several quiet samples in a row. */
    int64_t give_up = watchdog_cpu_ns() + REST_CPU_NS;
    for (int quiet = 0; quiet < REST_SAMPLES && watchdog_cpu_ns() < give_up;) {
        watchdog_sleep(REST_SAMPLE_NS);
        quiet = watchdog_others_asleep() ? quiet + 1 : 0;
    }
}

static int64_t stall_cpu_ns(void)
{
    int64_t for_all_threads = (int64_t)threads_counts().live * STALL_CPU_PER_THREAD_NS;
    return MAX(STALL_CPU_NS, for_all_threads);
}

const char *watchdog_watch(struct event_count *done)
{
    /* These counters restart whenever the pool makes progress. samples_asleep does not restart when
     * a thread wakes, because a stuck pool may still wake now and then to poll. */
    int samples = 0, samples_asleep = 0;
    int64_t cpu_before = 0;
    while (!event_count_await_for(done, 1, SAMPLE_NS)) {
        if (atomic_exchange_explicit(&progressed, false, memory_order_relaxed) ||
            atomic_load_explicit(&deliberate_sleepers, memory_order_relaxed) > 0) {
            samples = samples_asleep = 0;
            continue;
        }
        if (samples++ == 0)
            cpu_before = watchdog_cpu_ns();
        samples_asleep += watchdog_others_asleep();
        if (samples_asleep >= STALL_SAMPLES)
            return "every thread is asleep";
        if (samples >= STALL_SAMPLES && watchdog_cpu_ns() - cpu_before >= stall_cpu_ns())
            return "its threads spin and get nowhere";
    }
    return NULL;
}
