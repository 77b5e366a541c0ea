#include "harness/trial/trial.h"

#include "harness/process/child.h"
#include "harness/trial/gbench.h"
#include "harness/trial/meters.h"
#include "harness/trial/timeline.h"
#include "harness/trial/timings.h"
#include "results/base/json_fields.h"
#include "workloads/runtime/sampler.h"
#include "workloads/runtime/subtasks.h"

#include <math.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { WARM_UP_SHARE = 10 };
/* Google Benchmark aims this far past the minimum time that it is given. */
#define CALIBRATION_OVERSHOOT 1.4

struct trial {
    struct trial_request *request;
    const struct workload *workload;
    int64_t granule;
    struct job job;
    struct gbench_timer *timer;
    struct meters meters;
    struct job_result result;
    int64_t busy_ns;
    int64_t metering_ns; /* Spent on the meters while the CPU clock ran. */
    bool has_rejected;
    json_object *reply;
    struct bell finished;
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

/* A JIT compiler has settled once it has seen enough operations to reach its last tier and has then
 * compiled nothing for a while. Timings could not tell: a noisy machine is never steady. */
static bool warm_until_steady(struct trial *trial)
{
    enum { BATCH_NS = 25000000, QUIET_BATCHES = 6, HOT_OPERATIONS = 30000 };
    const int64_t give_up = timing_now() + LONGEST_JIT_WARM_UP_NS;
    int64_t batch = trial->granule, done = 0, compiled = -1;
    for (int quiet = 0;
         (quiet < QUIET_BATCHES || done < HOT_OPERATIONS) && timing_now() < give_up;) {
        int64_t elapsed = run_job(trial, batch, true);
        if (elapsed < 0)
            return false;
        done += batch;
        int64_t before = compiled;
        compiled = job_compilation_ms(&trial->job);
        quiet = compiled == before ? quiet + (elapsed >= BATCH_NS / 2) : 0;
        if (elapsed < BATCH_NS / 2)
            batch *= 2;
    }
    return true;
}

/* By wall time, so that a trial lasts as long as asked even if little of it is timed. */
static double calibration_body(void *context, struct gbench_timer *timer, int64_t granules)
{
    struct trial *trial = context;
    trial->timer = timer;
    return (double)run_job(trial, granules * trial->granule, false) / 1e9;
}

/* One stall ends Google Benchmark's search early, with a count so small that every later trial
 * would time only its own start. So a small count is multiplied for as long as that makes each
 * granule much cheaper. Returns the cost of one, or -1. */
static double confirm_cost(struct trial *trial, int64_t granules, double granule_ns)
{
    enum { FACTOR = 4, LARGE_COUNT = 100000 };
    double tasks_ns = workload_task_ns(&trial->request->setting.params) * (double)trial->granule;
    while (granules < LARGE_COUNT && granule_ns > 2 * tasks_ns) {
        granules *= FACTOR;
        int64_t elapsed = run_job(trial, granules * trial->granule, true);
        double each_ns = (double)elapsed / (double)granules;
        if (each_ns > granule_ns / 2 || elapsed < 0)
            return fmin(each_ns, granule_ns);
        granule_ns = each_ns;
    }
    return granule_ns;
}

static void calibrate(struct trial *trial)
{
    double time_ns = (double)trial->request->setting.time_ns;
    double min_seconds = fmin(time_ns, LONGEST_CALIBRATION_NS) / 1e9 / CALIBRATION_OVERSHOOT;
    struct gbench_run run;
    if (run_job(trial, trial->granule, true) < 0 ||
        !gbench_measure(calibration_body, trial, 0, min_seconds, &run))
        return;
    double granule_ns = confirm_cost(trial, run.iterations, run.real_ns);
    /* Or a pool that rejects some of its tasks might complete none. */
    enum { LEAST_WITH_REJECTIONS = 16 };
    int64_t least = trial->has_rejected ? LEAST_WITH_REJECTIONS : 1;
    if (granule_ns > 0)
        field_put_count(trial->reply, "operations",
                        MAX(least, llround(time_ns / granule_ns)) * trial->granule);
}

static double measurement_body(void *context, struct gbench_timer *timer, int64_t operations)
{
    struct trial *trial = context;
    trial->timer = timer;
    /* The warm-up is in here so that the library's start-up does not cool the pool again. */
    int64_t warm_up = MAX(1, operations / trial->granule / WARM_UP_SHARE) * trial->granule;
    if (run_job(trial, warm_up, true) < 0 ||
        (trial->workload->fresh_pool && !job_renew(&trial->job, threads_restart)))
        return -1;
    if (sampler_is_on)
        timeline_begin();
    bool sound = run_job(trial, operations, false) >= 0;
    if (sound && trial->result.operations == 0) {
        job_fail(&trial->job, JOB_WRONG,
                 "the pool rejected every task, so there is nothing to time");
        sound = false;
    }
    if (sampler_is_on)
        json_object_object_add(trial->reply, "timeline", timeline_end());
    return sound ? trial->result.real_time_ns * (double)operations / 1e9 : -1;
}

static void measure(struct trial *trial)
{
    struct gbench_run run;
    if (!gbench_measure(measurement_body, trial, trial->request->operations, 0, &run) ||
        sampler_is_on)
        return;
    const struct job_result *result = &trial->result;
    const struct workload_params *params = &trial->request->setting.params;
    const char *unit = workload_traits(trial->workload, params).unit;
    if (trial->request->purpose == TRIAL_COUNTING) {
        json_object *explanation = field_put_object(trial->reply, "explanation");
        field_put_text(explanation, "operation", unit);
        meters_explain(&trial->meters, result->operations, explanation);
        return;
    }
    json_object *row = field_put_object(trial->reply, "row");
    double cpu_ns = run.cpu_ns * (double)run.iterations / (double)result->operations;
    double tasks_per_operation = strcmp(unit, "task") != 0
                                     ? (double)result->tasks.submitted / (double)result->operations
                                     : 1;
    if (params->subtasks)
        tasks_per_operation = (double)result->tasks.completed / (double)result->operations;
    field_put_count(row, "iterations", run.iterations);
    field_put_number(row, "real_time", run.real_ns);
    field_put_number(row, "cpu_time", cpu_ns);
    double harness_ns =
        (double)(result->waited_ns + trial->metering_ns) / (double)result->operations;
    field_put_number(row, "cpu_time_per_task_ns",
                     fmax(cpu_ns - harness_ns, 0) / tasks_per_operation);
    field_put_count(row, "tasks_submitted", result->tasks.submitted);
    field_put_count(row, "tasks_completed", result->tasks.completed);
    field_put_count(row, "tasks_rejected", result->tasks.rejected);
    field_put_count(row, "tasks_caller_ran", result->tasks.caller_ran);
    /* First, so that the peak of memory leaves out the ideal queue's sorting. */
    meters_report(&trial->meters, row);
    if (trial->workload->times_tasks)
        timings_report(&trial->request->setting, row, field_put_object(trial->reply, "histograms"));
    field_put_count(trial->reply, "busy_ns", trial->busy_ns);
}

static void report_failure(struct trial *trial, const char *status, const char *reason)
{
    json_object_put(trial->reply);
    trial->reply = child_failure(status, "%s", reason);
}

static void report_threads(struct trial *trial, json_object *row)
{
    struct threads_counts counts = threads_counts();
    /* For one pool, or lifecycle would count more threads the faster a pool is. */
    field_put_count(row, "threads_created",
                    llround((double)counts.created / (double)trial->job.pools));
    field_put_count(row, "threads_peak", counts.peak);
    if (!threads_describe(field_put_object(row, "placement")))
        report_failure(trial, "wrong", "the kernel did not keep a thread on the CPU it was given");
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
        report_failure(trial, status_name(status), error->message);
        return false;
    }
    if (trial->request->purpose == TRIAL_COUNTING)
        setting->design = meters_instrument(&trial->meters, setting->design);
    trial->granule = workload_length(trial->workload, setting).granule;
    return true;
}

/* Clients may outnumber the producers, whose CPUs they take in turn. */
static int start_submitter(int index, pthread_t *thread, void *(*body)(void *), void *arg)
{
    return threads_start_producer(index % the_trial.request->seating.producer_count, thread, body,
                                  arg);
}

static void conduct(struct trial *trial)
{
    static const char *const statuses[] = {[JOB_HANG] = "hang",
                                           [JOB_CRASH] = "crash",
                                           [JOB_WRONG] = "wrong",
                                           [JOB_UNSUPPORTED] = "unsupported"};
    const struct trial_request *request = trial->request;
    if (!open_pool(trial))
        return;
    struct job_host host = {
        .steps_per_us = request->steps_per_us,
        .seed = request->seed,
        .producers_alone = request->producers_alone,
        .start_producer = start_submitter,
        .set_metering = set_metering,
        .set_pinned = threads_set_pinned,
        .context = trial,
    };
    if (job_begin(&trial->job, trial->workload, &request->setting, &host) &&
        (!job_has_jit(&trial->job) || warm_until_steady(trial)))
        (request->operations ? measure : calibrate)(trial);
    enum job_status status = job_end(&trial->job);

    json_object *row = json_object_object_get(trial->reply, "row");
    if (status != JOB_SOUND)
        report_failure(trial, statuses[status], trial->job.reason);
    else if (row)
        report_threads(trial, row);
    else if (json_object_object_length(trial->reply) == 0)
        report_failure(trial, "crash", "Google Benchmark did not run the trial");
}

static void *lead(void *trial)
{
    conduct(trial);
    bell_ring(&((struct trial *)trial)->finished);
    return NULL;
}

/* The main thread's part: it samples the timeline, and looks out for a deadlock among subtasks.
 * Returns the failure, or NULL if the trial finishes or needs neither. */
static json_object *keep_watch(struct trial *trial)
{
    enum { DEADLOCK_INTERVAL_NS = 100000000 };
    const struct workload_params *params = &trial->request->setting.params;
    struct subtasks_watch watch = {0};
    while (params->subtasks || sampler_is_on) {
        int64_t interval_ns = sampler_is_on ? timeline_sample() : DEADLOCK_INTERVAL_NS;
        if (bell_wait(&trial->finished, 0, interval_ns))
            break;
        int waiting = params->subtasks ? subtasks_deadlocked(&watch, params, interval_ns) : 0;
        if (waiting)
            return child_failure(
                "hang",
                "deadlock: %d task%s waited %.1f s for subtasks that no thread was "
                "free to run. Use more workers than there are tasks in progress, or "
                "queue=handoff with reject=caller-runs or a large max",
                waiting, waiting == 1 ? "" : "s", (double)watch.still_ns / 1e9);
    }
    return NULL;
}

json_object *trial_run(struct trial_request *request)
{
    struct trial *trial = &the_trial;
    *trial = (struct trial){
        .request = request,
        .workload = workload_find(request->workload),
        .reply = json_object_new_object(),
    };
    bell_init(&trial->finished);
    sampler_is_on = request->purpose == TRIAL_WATCHING;
    if (request->purpose == TRIAL_COUNTING)
        meters_open_hardware(&trial->meters);
    /* The default slack would add 50 us to every sleep. New threads inherit this. */
    prctl(PR_SET_TIMERSLACK, 1);

    /* Producer 0 is a new thread too: it starts in its place, and the main thread keeps the whole
     * allowed set for any pool that asks how many CPUs the process has. */
    threads_begin(&request->seating);
    pthread_t leader;
    int error = threads_start_producer(0, &leader, lead, trial);
    if (error) {
        g_autofree char *reason =
            g_strdup_printf("could not start the producer on its CPU: %s", g_strerror(error));
        report_failure(trial, "crash", reason);
        return trial->reply;
    }
    json_object *deadlock = keep_watch(trial);
    if (deadlock)
        _exit(child_reply(deadlock)); /* Exit handlers would run beside the pool's threads. */
    pthread_join(leader, NULL);
    return trial->reply;
}
