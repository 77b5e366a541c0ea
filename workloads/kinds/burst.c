/* Bursts of tasks with idle gaps between them. A gap longer than keep-alive lets the threads go, so
 * the next burst has to create them again. */
#include "workloads/runtime/job.h"
#include "workloads/runtime/pool_task.h"

enum {
    /* A guess at a task's overhead, used only to fit the schedule to the trial's time. */
    NOMINAL_TASK_NS = 20000,
    ENOUGH_BURSTS = 10,
};

struct burst {
    int size;
    int64_t gap_ns;
};

static const struct key keys[] = {
    {"size", KEY_COUNT, OWN_FIELD(struct burst, size), "16", 1, 1 << 20, NULL,
     "Tasks in a burst, from all the producers together"},
    {"gap", KEY_DURATION, OWN_FIELD(struct burst, gap_ns), "1ms", 0, LONGEST_DURATION_NS, NULL,
     "Idle time from the end of one burst to the start of the next"},
    {0},
};

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct burst *burst = workload_own(params);
    double busy_ns = burst->size * (workload_task_ns(params) + NOMINAL_TASK_NS);
    double period_ns = (double)burst->gap_ns + busy_ns;
    int64_t bursts = workload_periods(setting, period_ns, ENOUGH_BURSTS, 1e9);
    return (struct workload_length){
        .unit = burst->size,
        .scheduled = bursts * burst->size,
        .paced_ns = (double)bursts * period_ns - (double)burst->gap_ns,
    };
}

static int64_t run_burst(struct job *job)
{
    const struct burst *burst = job_params(job);
    int64_t start = job_submit_together(job, task_untimed(), burst->size);
    job_await(job, true);
    return timing_now() - start;
}

/* The first burst is not timed. It always finds a pool with no threads, and would weigh more when a
 * longer gap leaves room for fewer bursts. */
static double run(struct job *job, int64_t tasks)
{
    const struct burst *burst = job_params(job);
    int size = burst->size;
    job_set_metering(job, false);
    run_burst(job);
    job_set_metering(job, true);
    if (tasks == size || job_has_failed(job))
        return 0; /* Nothing was timed, as in a warm-up. */
    struct ledger_totals before = ledger_totals();
    int64_t busy_ns = 0;
    for (int64_t done = size; done < tasks && !job_has_failed(job); done += size) {
        job_rest(job, burst->gap_ns);
        busy_ns += run_burst(job);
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
