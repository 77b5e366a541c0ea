#include "harness/run/launch.h"

#include "harness/process/child.h"
#include "harness/run/order.h"
#include "workloads/runtime/timing.h"

G_STATIC_ASSERT(PINNING_PRODUCERS >= MAX_PRODUCERS && PINNING_WORKERS >= MAX_WORKERS);

static void copy_cpus(int *to, int count, const GArray *cpus)
{
    for (int i = 0; i < count; i++)
        to[i] = cpus->len ? g_array_index(cpus, int, i) : ANY_CPU;
}

static struct trial_request *request_new(struct launch launch, enum trial_purpose purpose)
{
    const struct case_pool *case_pool = launch.case_pool;
    const struct placement *placement = launch.plan_case->placement;
    struct trial_request *request = g_new0(struct trial_request, 1);
    request->purpose = purpose;
    catalog_address(case_pool->source, case_pool->own_settings, &request->pool);
    g_strlcpy(request->workload, case_pool->workload->name, sizeof request->workload);
    request->setting = case_pool->setting;
    request->operations = launch.operations;
    request->steps_per_us = launch.basis->steps_per_us * (1 + case_pool->handicap);
    request->seed = order_seed(launch.basis->seed, launch.plan_case, launch.round);
    request->producers_alone = placement->producers_alone;
    struct pinning *pinning = &request->pinning;
    pinning->producer_count = case_pool->setting.params.producers;
    pinning->worker_count = case_pool_threads(case_pool);
    copy_cpus(pinning->producers, pinning->producer_count, placement->producers);
    copy_cpus(pinning->workers, pinning->worker_count, placement->workers);
    return request;
}

static bool ask(struct launch launch, enum trial_purpose purpose, struct trial_reply *reply,
                GError **error)
{
    /* Watching can cost far more than an empty task does. */
    double slowdown = purpose == TRIAL_WATCHING ? 10 : 1;
    int64_t start = timing_now();
    g_autofree struct trial_request *request = request_new(launch, purpose);
    struct child_call call = {
        .command = "trial",
        .request = request,
        .request_size = sizeof *request,
        .deadline_ns = slowdown * order_deadline_ns(launch.case_pool),
        .no_stack_cache = !launch.case_pool->setting.params.stack_cache,
    };
    g_autoptr(GBytes) body = child_run(&call, &reply->failure, error);
    if (!body || reply->failure.status != STATUS_OK)
        return body != NULL;
    reply_unpack(body, reply);
    if (purpose == TRIAL_TIMING) {
        reply->row.round = launch.round;
        facts_put_number(&reply->row.figures, METRIC_TRIAL_OVERHEAD_NS,
                         (double)(timing_now() - start - reply->busy_ns));
    }
    return true;
}

static bool ask_instrumented(struct launch launch, struct trial_reply *reply, GError **error)
{
    reply->purpose = TRIAL_COUNTING;
    if (launch.basis->explain && !ask(launch, TRIAL_COUNTING, reply, error))
        return false;
    /* A managed pool's tasks pass through no code of ours. */
    if (reply->failure.status != STATUS_OK || !launch.basis->timeline ||
        managed_pool_of(launch.case_pool->setting.design))
        return true;
    struct trial_reply watched = {0};
    launch.round = 0; /* The timeline is of that round's arrivals and task sizes. */
    bool answered = ask(launch, TRIAL_WATCHING, &watched, error);
    reply->explanation.timeline = g_steal_pointer(&watched.explanation.timeline);
    reply->failure =
        (struct failure){watched.failure.status, g_steal_pointer(&watched.failure.reason), false};
    reply_clear(&watched);
    return answered;
}

bool launch_trial(struct launch launch, struct trial_reply *reply, GError **error)
{
    if (launch.round == EXPLAIN_ROUND)
        return ask_instrumented(launch, reply, error);
    return ask(launch, launch.round == CALIBRATION_ROUND ? TRIAL_CALIBRATING : TRIAL_TIMING, reply,
               error);
}
