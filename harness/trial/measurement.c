#include "harness/trial/measurement.h"

#include "harness/trial/threads.h"

#include <math.h>

/* Returns the wall time of the operations, or -1 if the job failed. */
static int64_t run_job(struct trial *trial, int64_t operations, bool warm_up)
{
    int64_t start = timing_now();
    bool succeeded = job_run(&trial->job, operations, warm_up, &trial->result);
    int64_t elapsed = timing_now() - start;
    trial->busy_ns += elapsed;
    trial->has_rejected |= trial->result.tasks.rejected > 0;
    return succeeded ? elapsed : -1;
}

/* Google Benchmark aims for a run that is this many times its minimum time. */
#define CALIBRATION_OVERSHOOT 1.4

/* Reports wall time, so that a trial lasts as long as asked even if little of it is timed. */
static double calibration_body(void *context, struct gbench_timer *timer, int64_t units)
{
    struct trial *trial = context;
    trial->timer = timer;
    return (double)run_job(trial, units * trial->unit, false) / 1e9;
}

/* Returns the cost of one unit of operations, or a negative number on failure. One stall of the
 * machine can end Google Benchmark's search at a tiny count, where start-up dominates the time. So
 * keep multiplying the count for as long as that halves the cost of a unit. */
static double confirm_cost(struct trial *trial, int64_t units, double unit_ns)
{
    enum { FACTOR = 4, LARGE_COUNT = 100000 };
    double tasks_ns = workload_operation_ns(&trial->request->setting.params) * (double)trial->unit;
    while (units < LARGE_COUNT && unit_ns > 2 * tasks_ns) {
        units *= FACTOR;
        int64_t elapsed = run_job(trial, units * trial->unit, true);
        double each_ns = (double)elapsed / (double)units;
        if (each_ns > unit_ns / 2 || elapsed < 0)
            return fmin(each_ns, unit_ns);
        unit_ns = each_ns;
    }
    return unit_ns;
}

void calibration_run(struct trial *trial)
{
    double min_seconds = (double)trial->request->setting.time_ns / 1e9 / CALIBRATION_OVERSHOOT;
    struct gbench_run run;
    if (run_job(trial, trial->unit, true) < 0 ||
        !gbench_measure(calibration_body, trial, 0, min_seconds, &run))
        return;
    double unit_ns = confirm_cost(trial, run.iterations, run.real_ns);
    /* A pool that rejects tasks must run several units of operations, or it might complete no task
     * at all. */
    enum { LEAST_WITH_REJECTIONS = 16 };
    int64_t least = trial->has_rejected ? LEAST_WITH_REJECTIONS : 1;
    trial->measured = unit_ns > 0;
    trial->reply.least_operations = least * trial->unit;
    trial->reply.operation_ns = unit_ns / (double)trial->unit;
}

static bool warm_up(struct trial *trial)
{
    const struct trial_request *request = trial->request;
    /* If the workload sets `memory`, warm up for a whole trial instead of a tenth of one. Working
     * sets are allocated as the queue grows, and their page faults must not be timed. */
    int64_t share = request->setting.params.memory ? 1 : 10;
    int64_t operations = MAX(1, request->operations / trial->unit / share) * trial->unit;
    return run_job(trial, operations, true) >= 0 &&
           (!trial->workload->fresh_pool || job_renew(&trial->job, threads_restart));
}

static bool run_timed(struct trial *trial, int64_t operations)
{
    int64_t elapsed = run_job(trial, operations, false);
    if (elapsed < 0)
        return false;
    struct job_result *total = &trial->total;
    const struct job_result *run = &trial->result;
    trial->iterations += operations;
    trial->timed_ns += elapsed;
    total->real_time_ns += run->real_time_ns * (double)run->operations;
    total->operations += run->operations;
    total->waited_ns += run->waited_ns;
    total->tasks.submitted += run->tasks.submitted;
    total->tasks.completed += run->tasks.completed;
    total->tasks.rejected += run->tasks.rejected;
    total->tasks.caller_ran += run->tasks.caller_ran;
    return true;
}

/* Returns the operations in the trial's next part, or 0 when the trial is over. A trial with a
 * horizon runs in parts, so that its length can be corrected as it goes. The requested count comes
 * from a brief calibration on a new pool. It may be too small, or far too large for a pool that
 * slows with age. */
static int64_t next_part(const struct trial *trial)
{
    /* A part needs at least two units of operations, because a single burst times nothing. The pool
     * drains between parts, so a part must also be much longer than the backlog. */
    enum { FEWEST_UNITS = 2, PARTS = 4, BACKLOGS_IN_PART = 32, MOST_HORIZONS = 4 };
    const double spare = 1.1;
    const struct trial_request *request = trial->request;
    int64_t left = request->operations - trial->iterations, unit = trial->unit;
    if (request->least_ns == 0)
        return left;
    if (left > 0 && trial->timed_ns < MOST_HORIZONS * request->least_ns) {
        int64_t backlog = workload_length(trial->workload, &request->setting).backlog;
        int64_t units = MAX(request->operations / PARTS, BACKLOGS_IN_PART * backlog) / unit;
        int64_t part = MAX(FEWEST_UNITS, units) * unit;
        return left < 2 * part ? left : part;
    }
    double share_left = (double)request->least_ns / (double)trial->timed_ns - 1;
    double units = spare * share_left * (double)trial->iterations / (double)unit;
    return share_left > 0 ? MAX(FEWEST_UNITS, llround(units)) * unit : 0;
}

/* The warm-up runs inside this benchmark body, so that the pool cannot go cold again during Google
 * Benchmark's start-up. */
static double measurement_body(void *context, struct gbench_timer *timer, int64_t iterations)
{
    struct trial *trial = context;
    trial->timer = timer;
    if (!warm_up(trial))
        return -1;
    for (int64_t operations = next_part(trial); operations > 0;) {
        if (!run_timed(trial, operations))
            return -1;
        operations = next_part(trial);
        /* Read the meters before timings_add, whose sorting would raise the peak memory. */
        if (operations == 0)
            meters_report(&trial->meters, &trial->reply.row.figures);
        if (trial->workload->traits.times_tasks)
            timings_add(&trial->timings, &trial->request->setting);
    }
    if (trial->total.operations == 0) {
        job_fail(&trial->job, STATUS_WRONG,
                 "the pool rejected every task, so there is nothing to time");
        return -1;
    }
    return trial->total.real_time_ns / (double)trial->total.operations * (double)iterations / 1e9;
}

static void fill_row(struct trial *trial, struct gbench_run run)
{
    const struct job_result *result = &trial->total;
    const struct workload_params *params = &trial->request->setting.params;
    struct facts *figures = &trial->reply.row.figures;
    double cpu_ns = run.cpu_ns * (double)run.iterations / (double)result->operations;
    const char *unit = workload_traits(trial->workload, params).unit;
    double tasks_per_operation = strcmp(unit, "task") != 0
                                     ? (double)result->tasks.submitted / (double)result->operations
                                     : 1;
    if (params->profile.subtasks)
        tasks_per_operation = (double)result->tasks.completed / (double)result->operations;
    facts_put_count(figures, METRIC_ITERATIONS, trial->iterations);
    facts_put_count(figures, METRIC_TIMED_NS, trial->timed_ns);
    facts_put_number(figures, METRIC_REAL_TIME, run.real_ns);
    facts_put_number(figures, METRIC_CPU_TIME, cpu_ns);
    double harness_ns =
        (double)(result->waited_ns + trial->metering_ns) / (double)result->operations;
    facts_put_number(figures, METRIC_CPU_TIME_PER_TASK_NS,
                     fmax(cpu_ns - harness_ns, 0) / tasks_per_operation);
    facts_put_count(figures, METRIC_TASKS_SUBMITTED, result->tasks.submitted);
    facts_put_count(figures, METRIC_TASKS_COMPLETED, result->tasks.completed);
    facts_put_count(figures, METRIC_TASKS_REJECTED, result->tasks.rejected);
    facts_put_count(figures, METRIC_TASKS_CALLER_RAN, result->tasks.caller_ran);
    if (params->profile.deadline_ns) {
        const struct job *job = &trial->job;
        facts_put_count(figures, METRIC_TASKS_DUE, job->goodput.due);
        facts_put_count(figures, METRIC_TASKS_ON_TIME, job->goodput.on_time);
        facts_put_number(figures, METRIC_GOODPUT_PER_SECOND,
                         1e9 * (double)job->goodput.on_time / (double)MAX(job->goodput.span_ns, 1));
    }
    if (trial->workload->report)
        trial->workload->report(&trial->job, figures);
    if (trial->workload->traits.times_tasks)
        timings_report(&trial->timings, params, &trial->reply.row);
    trial->reply.busy_ns = trial->busy_ns;
}

void measurement_run(struct trial *trial)
{
    struct gbench_run run;
    trial->measured = gbench_measure(measurement_body, trial, trial->request->operations, 0, &run);
    if (trial->measured && trial->request->purpose == TRIAL_TIMING)
        fill_row(trial, run);
    if (trial->measured && trial->request->purpose == TRIAL_COUNTING) {
        struct explanation *explanation = &trial->reply.explanation;
        explanation->operation =
            workload_traits(trial->workload, &trial->request->setting.params).unit;
        meters_explain(&trial->meters, trial->total.operations, explanation);
    }
}
