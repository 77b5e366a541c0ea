/* Submits bursts of tasks with idle gaps between them. If a gap is longer than the keep-alive, the
 * threads exit, and the next burst has to create them again. */
#include "workloads/runtime/job.h"
#include "workloads/runtime/recorder.h"

enum {
    /* A guess at a task's overhead, used only to fit the schedule to the trial's time. */
    NOMINAL_TASK_NS = 20000,
    ENOUGH_BURSTS = 10,
};

struct burst {
    int size;
    int64_t gap_ns, spacing_ns;
};

static const struct key keys[] = {
    {"size", KEY_COUNT, OWN_FIELD(struct burst, size), "16", 1, 1 << 20, NULL,
     "Tasks in a burst, from all the producers together"},
    {"gap", KEY_DURATION, OWN_FIELD(struct burst, gap_ns), "1ms", 0, LONGEST_DURATION_NS, NULL,
     "Idle time from the end of one burst to the start of the next"},
    {"spacing", KEY_DURATION, OWN_FIELD(struct burst, spacing_ns), "0", 0, LONGEST_DURATION_NS,
     NULL, "Time from one arrival of a burst to the next; 0 submits them as fast as possible"},
    {0},
};

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct burst *burst = workload_own(params);
    double busy_ns =
        burst->size * fmax(workload_task_ns(params) + NOMINAL_TASK_NS, (double)burst->spacing_ns);
    double period_ns = (double)burst->gap_ns + busy_ns;
    int64_t bursts = workload_periods(setting, period_ns, ENOUGH_BURSTS, 1e9);
    return (struct workload_length){
        .unit = burst->size,
        .scheduled = bursts * burst->size,
        .paced_ns = (double)bursts * period_ns - (double)burst->gap_ns,
    };
}

static void submit_spaced(void *context, int producer, int64_t start)
{
    struct job *job = context;
    const struct burst *burst = job_params(job);
    uint64_t first = job->first_id + (uint64_t)(job->expected - job->expected_before - burst->size);
    for (int i = producer; i < burst->size; i += job->setting.params.producers) {
        timing_wait_until(start + i * (int64_t)job_gap_ns(job, (double)burst->spacing_ns),
                          job_spin_ns(job, ARRIVAL_SPIN_NS));
        job_submit_series(job, task_untimed(), first + (uint64_t)i, 1);
    }
}

static struct episode run_burst(struct job *job)
{
    const struct burst *burst = job_params(job);
    int64_t start;
    if (burst->spacing_ns) {
        job_expect(job, burst->size);
        start = producers_run(job->producers, submit_spaced, job);
    } else {
        start = job_submit_together(job, task_untimed(), burst->size);
    }
    job_await(job, true);
    return (struct episode){start, timing_now()};
}

/* The first burst is not timed, because it always finds a pool with no threads. Timing it would
 * also penalize long gaps, which leave fewer bursts to share its cost. */
static double run(struct job *job, int64_t tasks)
{
    const struct burst *burst = job_params(job);
    int size = burst->size;
    job_set_metering(job, false);
    run_burst(job);
    job_set_metering(job, true);
    if (tasks == size || job_has_failed(job))
        return 0; /* Only the untimed first burst ran, as in a warm-up, or the job failed. */
    struct ledger_totals before = ledger_totals();
    int64_t busy_ns = 0;
    for (int64_t done = size; done < tasks && !job_has_failed(job); done += size) {
        job_rest(job, burst->gap_ns);
        struct episode busy = run_burst(job);
        busy_ns += busy.to - busy.from;
        /* Record each burst together with the gap after it, because threads retire during that gap.
         * Skip the last burst, which has no gap. */
        if (done + size < tasks)
            recorder_add_episode("a typical burst", busy.from, busy.to + burst->gap_ns);
    }
    return job_per_completed(job, busy_ns, before);
}

const struct workload workload_burst = {
    .name = "burst",
    .summary = "Threads created against reused, as the gap between bursts crosses keep-alive",
    .operation = "time per task, without the gaps",
    .traits = {.topic = TOPIC_LATENCY, .paced = true},
    .keys = keys,
    .fresh_pool = true,
    .length = length,
    .set_up = job_create_pool,
    .run = run,
    .tear_down = job_destroy_pool,
};
