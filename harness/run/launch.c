#include "harness/run/launch.h"

#include "harness/catalog/task_source.h"
#include "harness/process/child.h"
#include "harness/run/estimate.h"
#include "harness/run/order.h"
#include "harness/run/sizing.h"
#include "workloads/runtime/timing.h"

G_STATIC_ASSERT(PINNING_PRODUCERS >= MAX_PRODUCERS && PINNING_WORKERS >= MAX_WORKERS);

static void copy_cpus(int *to, int count, const GArray *cpus)
{
    for (int i = 0; i < count; i++)
        to[i] = cpus->len ? g_array_index(cpus, int, i) : ANY_CPU;
}

static void fill_request(struct trial_request *request, struct launch launch,
                         const struct case_pool *case_pool, enum trial_purpose purpose)
{
    const struct placement *placement = launch.plan_case->placement;
    request->purpose = purpose;
    catalog_address(case_pool->source, case_pool->own_settings, &request->pool);
    if (case_pool->setting.params.task)
        request->task = task_source_find(&case_pool->setting.params, NULL)->address;
    g_strlcpy(request->workload, case_pool->workload->name, sizeof request->workload);
    request->setting = case_pool->setting;
    if (purpose == TRIAL_CALIBRATING)
        request->setting.time_ns = sizing_calibration_ns(case_pool);
    request->operations = launch.operations;
    if (purpose == TRIAL_TIMING && !launch.is_short)
        request->least_ns = sizing_least_ns(case_pool);
    request->steps_per_us = launch.basis->speed.steps_per_us * (1 + case_pool->handicap);
    request->seed = order_seed(launch.basis->seed, launch.plan_case, launch.round);
    request->producers_alone = placement->producers_alone;
    struct pinning *pinning = &request->pinning;
    pinning->producer_count = case_pool->setting.params.producers;
    pinning->worker_count = case_pool_threads(case_pool);
    copy_cpus(pinning->producers, pinning->producer_count, placement->producers);
    copy_cpus(pinning->workers, pinning->worker_count, placement->workers);
}

static bool run_child(struct launch launch, const struct case_pool *case_pool,
                      enum trial_purpose purpose, struct trial_reply *reply, GError **error)
{
    /* Recording a timeline can cost far more than running an empty task. */
    double slowdown = purpose == TRIAL_RECORDING ? 10 : 1;
    int64_t start = timing_now();
    g_autofree struct trial_request *request = g_new0(struct trial_request, 1);
    fill_request(request, launch, case_pool, purpose);
    struct child_call call = {
        .command = "trial",
        .request = request,
        .request_size = sizeof *request,
        .deadline_ns = slowdown * estimate_deadline_ns(case_pool, launch.operations),
        .no_stack_cache = !case_pool->setting.params.stack_cache,
    };
    g_autoptr(GBytes) body = child_run(&call, &reply->failure, error);
    if (!body || reply->failure.status != STATUS_OK)
        return body != NULL;
    reply_unpack(body, reply);
    if (purpose == TRIAL_TIMING) {
        struct row *row = &reply->row;
        row->round = launch.round;
        facts_put_count(&row->figures, METRIC_SHORT_TRIAL, launch.is_short);
        facts_put_number(&row->figures, METRIC_TRIAL_OVERHEAD_NS,
                         (double)(timing_now() - start - reply->busy_ns));
        /* A short trial sees only a pool's first milliseconds, so its tasks would skew the
         * histograms that are merged over all trials. */
        if (launch.is_short)
            facts_clear(&row->histograms);
    }
    return true;
}

static bool run_instrumented(struct launch launch, const struct case_pool *case_pool,
                             struct trial_reply *reply, GError **error)
{
    reply->purpose = TRIAL_COUNTING;
    if (launch.plan_case->explain && !run_child(launch, case_pool, TRIAL_COUNTING, reply, error))
        return false;
    /* A managed pool, such as a Java pool, runs its tasks outside our code, so we cannot record its
     * timeline. */
    if (reply->failure.status != STATUS_OK || !launch.plan_case->timeline ||
        managed_pool_of(case_pool->setting.design))
        return true;
    struct trial_reply recorded = {0};
    launch.round = 0; /* The timeline uses round 0's arrivals and task sizes. */
    launch.operations = sizing_cap_recorded(case_pool, launch.operations);
    bool answered = run_child(launch, case_pool, TRIAL_RECORDING, &recorded, error);
    reply->explanation.timeline = g_steal_pointer(&recorded.explanation.timeline);
    reply->explanation.window = recorded.explanation.window;
    recorded.explanation.window = (struct event_window){0};
    reply->failure =
        (struct failure){recorded.failure.status, g_steal_pointer(&recorded.failure.reason), false};
    reply_clear(&recorded);
    return answered;
}

bool launch_trial(struct launch launch, const struct case_pool *case_pool,
                  struct trial_reply *reply, GError **error)
{
    if (launch.round == EXPLAIN_ROUND)
        return run_instrumented(launch, case_pool, reply, error);
    return run_child(launch, case_pool,
                     launch.round == CALIBRATION_ROUND ? TRIAL_CALIBRATING : TRIAL_TIMING, reply,
                     error);
}
