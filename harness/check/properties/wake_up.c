/* Looks for lost wake-ups. Tasks are submitted one at a time, so that no later submission can make
 * up for a lost wake-up. The gaps between them vary, to catch the worker at every step from the end
 * of a task, through any spinning, to sleep.
 *
 * A pool that also polls on a timer recovers by itself, but the loss still shows: a task is pending
 * while every thread is asleep. A busy machine cannot cause that, because a woken thread is not
 * asleep even while it waits for a CPU. */
#include "harness/check/batch.h"
#include "harness/check/conclusion.h"
#include "harness/check/jitter.h"
#include "harness/check/probe.h"
#include "harness/check/watchdog.h"
#include "results/base/units.h"
#include "workloads/tasks/random.h"

#include <sched.h>

enum {
    SUBMISSIONS = 10000,
    TIME_CAP_NS = 1000000000,
    LONGEST_LINGER_NS = 1000,
    SUBMISSIONS_PER_CPU = 250,
    SPIN_NS = 50000,
    SAMPLE_NS = 2000000,
    /* POLLED_SAMPLES and LOST_SAMPLES count samples in which a task is pending and every thread is
     * asleep. A single sample can be wrong, because it reads the threads one by one. So the probe
     * needs two samples before it remarks that the pool polls. */
    POLLED_SAMPLES = 2,
    /* A pool that polls by design finds the task within a few samples. After this many samples, the
     * wake-up counts as lost. */
    LOST_SAMPLES = 20,
    /* Only repeated lost wake-ups fail the probe. A single one could come from a paused virtual CPU
     * that held the polling thread's timer. */
    LOSSES_TO_FAIL = 3,
    /* After the first lost wake-up, the probe runs this many times as long to look for more. */
    LONGER_SEARCH = 5,
};

static int64_t draw_gap_ns(uint64_t bits)
{
    if (bits % 2 == 0)
        return 0;
    return bits % 128 == 1 ? jitter_draw_ns(bits, 200e3, 10e6) : jitter_draw_ns(bits, 20, 200e3);
}

/* Signals the submitter, then spins for `linger_ns`. Without the spin, the worker would always
 * check its queue before the submitter could react, so the next submission could never race with
 * that check. */
static void answer_and_linger(struct batch *batch, int linger_ns)
{
    event_count_add(batch->context);
    timing_wait_until(timing_now() + linger_ns, linger_ns);
}

static void pause_for(int64_t gap_ns)
{
    if (gap_ns > SPIN_NS)
        watchdog_sleep(gap_ns);
    else if (gap_ns > 0)
        timing_wait_until(timing_now() + gap_ns, gap_ns);
}

/* Returns the number of samples that found the task pending and every thread asleep. */
static int await_task(struct event_count *answers, int submission, int64_t gap_ns)
{
    /* Spin first, since a submitter that has to be woken is too late for the shortest gaps. */
    const int64_t target = submission + 1;
    for (int64_t until = timing_now() + SPIN_NS; timing_now() < until;)
        if (event_count_read(answers) >= target)
            return 0;
    if (event_count_await_for(answers, target, SAMPLE_NS))
        return 0;

    g_autofree char *gap = units_duration((double)gap_ns);
    conclusion_set_symptom("submission %d, after a gap of %s, never ran", submission + 1, gap);
    int asleep = 0;
    do
        asleep += watchdog_others_asleep() && event_count_read(answers) < target;
    while (asleep < LOST_SAMPLES && !event_count_await_for(answers, target, SAMPLE_NS));
    event_count_await(answers, target);
    conclusion_clear_symptom();
    return asleep;
}

static int64_t probe_wake_up(const struct probe *probe)
{
    struct pool *pool = probe_create(probe);
    static struct event_count answers;
    event_count_init(&answers);
    struct batch *batch = batch_new(pool, answer_and_linger, &answers);
    const int64_t start = timing_now();
    int done = 0, polled = 0, lost = 0;
    for (int64_t effort = 1; done < effort * SUBMISSIONS; done++) {
        if (timing_now() - start > effort * TIME_CAP_NS && done > 0)
            break;
        if (done % SUBMISSIONS_PER_CPU == 0)
            jitter_leave_cpu(sched_getcpu());
        int64_t gap_ns = draw_gap_ns(random_at(probe->seed, done));
        pause_for(gap_ns);
        batch_submit(batch, (int)(random_at(~probe->seed, done) % LONGEST_LINGER_NS));
        int asleep = await_task(&answers, done, gap_ns);
        polled += asleep >= POLLED_SAMPLES;
        lost += asleep >= LOST_SAMPLES;
        if (lost == LOSSES_TO_FAIL)
            conclusion_fail(
                "%d of %d submissions woke nobody: every thread slept on for over %d ms, "
                "until a timer found the task",
                lost, done + 1, LOST_SAMPLES * SAMPLE_NS / 1000000);
        effort = lost > 0 ? LONGER_SEARCH : 1;
    }
    batch_await(batch);
    probe_destroy(pool);
    if (polled > 0)
        conclusion_remark("at size %d, %d woke nobody and waited for a timer", probe->config.max,
                          polled);
    return done;
}

const struct property property_wake_up = {
    .name = "wake-up",
    .summary = "No wake-up is lost, over thousands of submissions to an idle pool",
    .held = "submissions to an idle pool all ran",
    .sizes = {1, 4},
    .needs = POOL_THREADS,
    .probe = probe_wake_up,
};
