#include "harness/trial/trial.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/user_task.h"
#include "harness/process/child.h"
#include "harness/trial/measurement.h"
#include "harness/trial/threads.h"
#include "harness/trial/timeline.h"
#include "workloads/kinds/registry.h"
#include "workloads/runtime/bridge.h"
#include "workloads/runtime/subtasks.h"

#include <math.h>
#include <sys/prctl.h>
#include <unistd.h>

/* A process runs only one trial. */
static struct trial the_trial;

static void set_metering(void *context, bool on)
{
    struct trial *trial = context;
    /* The meters start before the CPU clock and stop after it, so that the clock does not count the
     * cost of reading them. */
    if (on)
        meters_start(&trial->meters);
    int64_t before = timing_thread_cpu();
    threads_update_cpu_time();
    trial->metering_ns += on ? 0 : timing_thread_cpu() - before;
    gbench_timer_set(trial->timer, on);
    if (!on)
        meters_stop(&trial->meters);
}

static void report_failure(struct trial *trial, enum trial_status status, const char *reason)
{
    failure_set(&trial->reply.failure, status, "%s", reason);
}

static void report_threads(struct trial *trial)
{
    struct facts *figures = &trial->reply.row.figures;
    struct threads_counts counts = threads_counts();
    /* Divide by the number of pools created. In `lifecycle`, a faster design creates more pools in
     * a trial, and would otherwise seem to need more threads. */
    facts_put_count(figures, METRIC_THREADS_CREATED,
                    llround((double)counts.created / (double)trial->job.pools));
    facts_put_count(figures, METRIC_THREADS_PEAK, counts.peak);
    if (!threads_describe(&trial->reply.row))
        report_failure(trial, STATUS_WRONG,
                       "the kernel did not keep a thread on the CPU it was given");
}

/* This runs after thread placement has begun, since a plug-in may start its workers as it loads. */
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
    if (trial->request->purpose == TRIAL_COUNTING || trial->request->purpose == TRIAL_RECORDING)
        setting->design = meters_instrument(&trial->meters, setting->design);
    trial->unit = workload_length(trial->workload, setting).unit;
    return true;
}

/* Loads the user's task. This runs on a service thread, so that threads started by the task are not
 * counted as workers. A hung task must time out before the whole trial does, or the hang would be
 * blamed on the pool. */
static void *begin_user_task(void *trial)
{
    const struct trial_request *request = ((struct trial *)trial)->request;
    user_task_begin(&request->task, job_patience_ns(&request->setting.params) * 3 / 4);
    return NULL;
}

/* A workload may start more submitting threads than it has producers, so they take the producers'
 * CPUs in rotation. */
static int start_submitter(int index, pthread_t *thread, void *(*body)(void *), void *arg)
{
    return threads_start_producer(index % the_trial.request->pinning.producer_count, thread, body,
                                  arg);
}

/* Measures the pool's memory only in a flood of plain tasks, where all growth is due to the pool.
 * Other workloads keep records of their tasks, and the size of a garbage-collected heap depends on
 * its settings. */
static void watch_pool_memory(void *context)
{
    struct trial *trial = context;
    const struct workload_setting *setting = &trial->request->setting;
    if (trial->workload->traits.topic == TOPIC_THROUGHPUT && !setting->params.memory &&
        !setting->params.task && !(setting->design->abilities & POOL_FOREIGN))
        meters_watch_pool_memory(&trial->meters);
}

static void record_span(enum pool_event event, int64_t start, int64_t end)
{
    recorder_add_span(event == POOL_PARK                ? EVENT_PARKED
                      : event == POOL_MAIN_LOCK_HELD_NS ? EVENT_LOCK_HELD
                                                        : EVENT_LOCK_WAIT,
                      start, end);
}

static void report_recording(struct trial *trial)
{
    struct recording recording = recorder_read();
    const struct traits *traits = &trial->workload->traits;
    trial->reply.explanation.timeline = timeline_derive(&recording, traits->times_tasks);
    trial->reply.explanation.window = window_choose(&recording, traits);
}

static void run_stages(struct trial *trial)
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
        .futures = trial->meters.counts_pool_events ? &pool_counting_futures : NULL,
    };
    if (job_begin(&trial->job, trial->workload, &request->setting, &host) &&
        (!trial->job.managed || bridge_warm_up(&trial->job)))
        (request->purpose == TRIAL_CALIBRATING ? calibration_run : measurement_run)(trial);
    enum trial_status status = job_end(&trial->job);
    if (has_user_task && status == STATUS_OK)
        user_task_end();

    if (status != STATUS_OK)
        report_failure(trial, status, trial->job.reason);
    else if (!trial->measured)
        report_failure(trial, STATUS_CRASH, "Google Benchmark did not run the trial");
    else if (request->purpose == TRIAL_TIMING)
        report_threads(trial);
    else if (request->purpose == TRIAL_RECORDING)
        report_recording(trial);
}

static void *first_producer_main(void *trial)
{
    run_stages(trial);
    wakeup_post(&((struct trial *)trial)->finished);
    return NULL;
}

/* Runs on the main thread, and watches for a deadlock among subtasks. Returns false after one.
 * Returns true when the trial finishes, or at once if its tasks never wait. */
static bool watch_for_deadlock(struct trial *trial, struct failure *deadlock)
{
    enum { INTERVAL_NS = 100000000 };
    const struct workload_params *params = &trial->request->setting.params;
    struct deadlock_detector detector = {0};
    bool may_deadlock = params->profile.subtasks || params->profile.tasks_wait;
    while (may_deadlock && !wakeup_wait(&trial->finished, 0, INTERVAL_NS)) {
        int waiting = subtasks_deadlocked(&detector, params, INTERVAL_NS);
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
    if (request->purpose == TRIAL_RECORDING) {
        recorder_open(request->operations * (1 + request->setting.params.profile.subtasks));
        pool_counting_observe(record_span);
    }
    if (request->purpose == TRIAL_COUNTING)
        meters_open_hardware(&trial->meters);
    /* The default timer slack would add 50 us to every sleep. New threads inherit the setting. */
    prctl(PR_SET_TIMERSLACK, 1);

    /* Run producer 0 on a new thread, so that it starts on its own CPU. The main thread then keeps
     * all the allowed CPUs, in case a pool asks how many CPUs the process has. */
    threads_begin(&request->pinning);
    pthread_t first_producer;
    int error = threads_start_producer(0, &first_producer, first_producer_main, trial);
    if (error) {
        failure_set(&trial->reply.failure, STATUS_CRASH,
                    "could not start the producer on its CPU: %s", g_strerror(error));
        return reply_send(&trial->reply);
    }
    /* Use a separate reply, because first_producer may still be writing trial->reply. */
    struct trial_reply deadlock = {0};
    if (!watch_for_deadlock(trial, &deadlock.failure))
        _exit(reply_send(&deadlock)); /* Skip exit handlers: the pool's threads still run. */
    pthread_join(first_producer, NULL);
    return reply_send(&trial->reply);
}
