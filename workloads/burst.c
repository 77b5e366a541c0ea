/* Bursts of tasks with idle gaps between them. A gap longer than keep-alive lets the threads go, so
 * the next burst has to create them again. */
#include "workloads/job.h"
#include "workloads/task.h"

enum {
    /* A guess at a task's overhead, used only to fit the schedule to the trial's time. */
    NOMINAL_TASK_NS = 20000,
    /* So that the first burst, which always finds no threads, is a small part of the whole. */
    ENOUGH_BURSTS = 10,
};

static const struct key keys[] = {
    {"size", KEY_COUNT, WORKLOAD_FIELD(size), "16", 1, 1 << 20, NULL,
     "Tasks in a burst, from all the producers together"},
    {"gap", KEY_DURATION, WORKLOAD_FIELD(gap_ns), "1ms", 0, LONGEST_DURATION_NS, NULL,
     "Idle time from the end of one burst to the start of the next"},
    {0},
};

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    double busy_ns = params->size * (workload_task_ns(params) + NOMINAL_TASK_NS);
    double period_ns = (double)params->gap_ns + busy_ns;
    int64_t bursts = workload_periods(setting, period_ns, ENOUGH_BURSTS, 1e9);
    return (struct workload_length){
        .granule = params->size,
        .scheduled = bursts * params->size,
        .paced_ns = (double)bursts * period_ns - (double)params->gap_ns,
    };
}

static double run(struct job *job, int64_t tasks)
{
    struct ledger_totals before = ledger_totals();
    int64_t busy_ns = 0;
    for (int64_t done = 0; done < tasks && !job_has_failed(job); done += job->setting.params.size) {
        if (done > 0)
            job_rest(job);
        int64_t start = job_submit_together(job, task_untimed(), job->setting.params.size);
        job_await(job, true);
        busy_ns += timing_now() - start;
    }
    return job_per_completed(job, busy_ns, before);
}

const struct workload workload_burst = {
    .name = "burst",
    .summary = "Threads created against reused, as the gap between bursts crosses keep-alive",
    .operation = "time per task, without the gaps",
    .keys = keys,
    .fresh_pool = true,
    .length = length,
    .set_up = job_create_pool,
    .run = run,
    .tear_down = job_destroy_pool,
};
