#include "harness/trial/trial.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/user_task.h"
#include "harness/process/child.h"
#include "harness/process/reply.h"
#include "harness/trial/gbench.h"
#include "harness/trial/meters.h"
#include "harness/trial/threads.h"
#include "harness/trial/timeline.h"
#include "harness/trial/timings.h"
#include "workloads/kinds/registry.h"
#include "workloads/runtime/bridge.h"
#include "workloads/runtime/sampler.h"
#include "workloads/runtime/subtasks.h"

#include <math.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Google Benchmark aims this far past the minimum time that it is given. */
#define CALIBRATION_OVERSHOOT 1.4

struct trial {
    struct wakeup finished;
    struct trial_request *request;
    const struct workload *workload;
    int64_t unit;
    struct gbench_timer *timer;
    struct meters meters;
    struct job_result result;     /* Of the last run. */
    struct job_result total;      /* Over the timed runs. Its time is their sum. */
    int64_t iterations, timed_ns; /* Likewise: the operations asked for, and the wall time. */
    struct timings *timings;
    int64_t busy_ns;
    int64_t metering_ns; /* Spent on the meters while the CPU clock ran. */
    struct trial_reply reply;
    struct job job;
    bool has_rejected;
    bool measured; /* The reply holds what was asked for. */
};

/* A process runs one. */
static struct trial the_trial;

static void set_metering(void *context, bool on)
{
    struct trial *trial = context;
    /* Nested, so that the CPU clock does not count the reading of the others. */
    if (on)
        meters_start(&trial->meters);
    int64_t before = timing_thread_cpu();
    threads_update_cpu_time();
    trial->metering_ns += on ? 0 : timing_thread_cpu() - before;
    gbench_timer_set(trial->timer, on);
    if (!on)
        meters_stop(&trial->meters);
}

/* Returns the wall time, or -1. */
static int64_t run_job(struct trial *trial, int64_t operations, bool warm_up)
{
    int64_t start = timing_now();
    bool sound = job_run(&trial->job, operations, warm_up, &trial->result);
    int64_t elapsed = timing_now() - start;
    trial->busy_ns += elapsed;
    trial->has_rejected |= trial->result.tasks.rejected > 0;
    return sound ? elapsed : -1;
}

/* By wall time, so that a trial lasts as long as asked even if little of it is timed. */
static double calibration_body(void *context, struct gbench_timer *timer, int64_t units)
{
    struct trial *trial = context;
    trial->timer = timer;
    return (double)run_job(trial, units * trial->unit, false) / 1e9;
}

/* One stall ends Google Benchmark's search early, with a count so small that every later trial
 * would time only its own start. So a small count is multiplied for as long as that makes each
 * unit much cheaper. Returns the cost of one, or -1. */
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

static void calibrate(struct trial *trial)
{
    double min_seconds = (double)trial->request->setting.time_ns / 1e9 / CALIBRATION_OVERSHOOT;
    struct gbench_run run;
    if (run_job(trial, trial->unit, true) < 0 ||
        !gbench_measure(calibration_body, trial, 0, min_seconds, &run))
        return;
    double unit_ns = confirm_cost(trial, run.iterations, run.real_ns);
    /* Or a pool that rejects some of its tasks might complete none. */
    enum { LEAST_WITH_REJECTIONS = 16 };
    int64_t least = trial->has_rejected ? LEAST_WITH_REJECTIONS : 1;
    trial->measured = unit_ns > 0;
    trial->reply.least_operations = least * trial->unit;
    trial->reply.operation_ns = unit_ns / (double)trial->unit;
}

static bool warm_up(struct trial *trial)
{
    const struct trial_request *request = trial->request;
    /* Working sets are allocated as the queue grows, and their page faults must not be timed. */
    int64_t share = request->setting.params.memory ? 1 : 10;
    int64_t operations = MAX(1, request->operations / trial->unit / share) * trial->unit;
    return run_job(trial, operations, true) >= 0 &&
           (!trial->workload->fresh_pool || job_renew(&trial->job, threads_restart));
}

static bool run_timed(struct trial *trial, int64_t operations)
{
    if (sampler_is_on)
        timeline_begin();
    int64_t elapsed = run_job(trial, operations, false);
    if (sampler_is_on)
        trial->reply.explanation.timeline = timeline_end();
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

/* The next part of a trial that must reach a horizon, or 0 at its end. Its count came from a young
 * pool at one moment, so it may prove too small, or far too large for a pool that ages badly. */
static int64_t next_part(const struct trial *trial)
{
    /* A run of one burst times nothing. The pool drains between parts, so each must be long beside
     * its backlog. */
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

/* The warm-up is in here so that the library's start-up does not cool the pool again. */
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
        /* First, so that the peak of memory leaves out the ideal queue's sorting. */
        if (operations == 0)
            meters_report(&trial->meters, &trial->reply.row.figures);
        if (trial->workload->traits.times_tasks)
            timings_add(trial->timings, &trial->request->setting);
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
    if (trial->workload->report)
        trial->workload->report(&trial->job, figures);
    timings_report(trial->timings, &trial->reply.row);
    trial->reply.busy_ns = trial->busy_ns;
}

static void measure(struct trial *trial)
{
    struct gbench_run run;
    trial->timings = timings_new();
    trial->measured = gbench_measure(measurement_body, trial, trial->request->operations, 0, &run);
    if (trial->measured && trial->request->purpose == TRIAL_TIMING)
        fill_row(trial, run);
    if (trial->measured && trial->request->purpose == TRIAL_COUNTING) {
        struct explanation *explanation = &trial->reply.explanation;
        explanation->operation =
            workload_traits(trial->workload, &trial->request->setting.params).unit;
        meters_explain(&trial->meters, trial->total.operations, explanation);
    }
    timings_free(trial->timings);
}

static void report_failure(struct trial *trial, enum trial_status status, const char *reason)
{
    failure_set(&trial->reply.failure, status, "%s", reason);
}

static void report_threads(struct trial *trial)
{
    struct facts *figures = &trial->reply.row.figures;
    struct threads_counts counts = threads_counts();
    /* For one pool, or lifecycle would count more threads the faster a pool is. */
    facts_put_count(figures, METRIC_THREADS_CREATED,
                    llround((double)counts.created / (double)trial->job.pools));
    facts_put_count(figures, METRIC_THREADS_PEAK, counts.peak);
    if (!threads_describe(&trial->reply.row))
        report_failure(trial, STATUS_WRONG,
                       "the kernel did not keep a thread on the CPU it was given");
}

/* On a placed thread, since a plug-in may start its workers as it loads. */
static bool open_pool(struct trial *trial)
{
    struct workload_setting *setting = &trial->request->setting;
    g_autoptr(GError) error = NULL;
    enum trial_status status = STATUS_OK;
    threads_set_pinned(false);
    setting->design = catalog_prepare(&trial->request->pool, &setting->config, threads_run_service,
                                      &status, &error);
    threads_set_pinned(true);
    if (!setting->design) {
        report_failure(trial, status, error->message);
        return false;
    }
    if (trial->request->purpose == TRIAL_COUNTING)
        setting->design = meters_instrument(&trial->meters, setting->design);
    trial->unit = workload_length(trial->workload, setting).unit;
    return true;
}

/* As a service, so that no thread that it starts is taken for a worker. It gives up before the job
 * does, which would blame the pool. */
static void *begin_user_task(void *trial)
{
    const struct trial_request *request = ((struct trial *)trial)->request;
    user_task_begin(&request->task, job_patience_ns(&request->setting.params) * 3 / 4);
    return NULL;
}

/* Clients may outnumber the producers, whose CPUs they take in turn. */
static int start_submitter(int index, pthread_t *thread, void *(*body)(void *), void *arg)
{
    return threads_start_producer(index % the_trial.request->pinning.producer_count, thread, body,
                                  arg);
}

/* Only a flood of plain tasks leaves the memory to the pool. Other workloads keep records of their
 * tasks, and the size of a garbage-collected heap follows its settings. */
static void watch_pool_memory(void *context)
{
    struct trial *trial = context;
    const struct workload_setting *setting = &trial->request->setting;
    if (trial->workload->traits.topic == TOPIC_THROUGHPUT && !setting->params.memory &&
        !setting->params.task && !(setting->design->abilities & POOL_FOREIGN))
        meters_watch_pool_memory(&trial->meters);
}

static void conduct(struct trial *trial)
{
    const struct trial_request *request = trial->request;
    if (!open_pool(trial))
        return;
    bool has_user_task = *request->task.path;
    if (has_user_task)
        threads_run_service(begin_user_task, trial);
    struct job_host host = {
        .steps_per_us = request->steps_per_us,
        .seed = request->seed,
        .producers_alone = request->producers_alone,
        .start_producer = start_submitter,
        .run_user_task = has_user_task ? user_task_run : NULL,
        .before_pool = watch_pool_memory,
        .set_metering = set_metering,
        .set_pinned = threads_set_pinned,
        .context = trial,
    };
    if (job_begin(&trial->job, trial->workload, &request->setting, &host) &&
        (!trial->job.managed || bridge_warm_up(&trial->job)))
        (request->purpose == TRIAL_CALIBRATING ? calibrate : measure)(trial);
    enum trial_status status = job_end(&trial->job);
    if (has_user_task && status == STATUS_OK)
        user_task_end();

    if (status != STATUS_OK)
        report_failure(trial, status, trial->job.reason);
    else if (!trial->measured)
        report_failure(trial, STATUS_CRASH, "Google Benchmark did not run the trial");
    else if (request->purpose == TRIAL_TIMING)
        report_threads(trial);
}

static void *lead(void *trial)
{
    conduct(trial);
    wakeup_post(&((struct trial *)trial)->finished);
    return NULL;
}

/* The main thread's part: it samples the timeline, and looks out for a deadlock among subtasks.
 * False after a deadlock; true if the trial finishes or needs neither. */
static bool keep_watch(struct trial *trial, struct failure *deadlock)
{
    enum { DEADLOCK_INTERVAL_NS = 100000000 };
    const struct workload_params *params = &trial->request->setting.params;
    struct deadlock_detector detector = {0};
    while (params->profile.subtasks || sampler_is_on) {
        int64_t interval_ns = sampler_is_on ? timeline_sample() : DEADLOCK_INTERVAL_NS;
        if (wakeup_wait(&trial->finished, 0, interval_ns))
            break;
        int waiting =
            params->profile.subtasks ? subtasks_deadlocked(&detector, params, interval_ns) : 0;
        if (waiting)
            return failure_set(deadlock, STATUS_HANG,
                               "deadlock: %d task%s waited %.1f s for subtasks that no thread was "
                               "free to run. %s",
                               waiting, waiting == 1 ? "" : "s", (double)detector.still_ns / 1e9,
                               subtasks_advice());
    }
    return true;
}

int trial_run(struct trial_request *request)
{
    struct trial *trial = &the_trial;
    *trial = (struct trial){
        .request = request,
        .workload = workload_find(request->workload),
        .reply.purpose = request->purpose,
    };
    wakeup_init(&trial->finished);
    sampler_is_on = request->purpose == TRIAL_WATCHING;
    if (request->purpose == TRIAL_COUNTING)
        meters_open_hardware(&trial->meters);
    /* The default slack would add 50 us to every sleep. New threads inherit this. */
    prctl(PR_SET_TIMERSLACK, 1);

    /* Producer 0 is a new thread too: it starts in its place, and the main thread keeps the whole
     * allowed set for any pool that asks how many CPUs the process has. */
    threads_begin(&request->pinning);
    pthread_t leader;
    int error = threads_start_producer(0, &leader, lead, trial);
    if (error) {
        failure_set(&trial->reply.failure, STATUS_CRASH,
                    "could not start the producer on its CPU: %s", g_strerror(error));
        return reply_send(&trial->reply);
    }
    /* Not the trial's own reply, which the leader may still be writing. */
    struct trial_reply deadlock = {0};
    if (!keep_watch(trial, &deadlock.failure))
        _exit(reply_send(&deadlock)); /* Exit handlers would run beside the pool's threads. */
    pthread_join(leader, NULL);
    return reply_send(&trial->reply);
}
