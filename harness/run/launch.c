#include "harness/run/launch.h"

#include "harness/catalog/task_source.h"
#include "harness/process/child.h"
#include "harness/run/order.h"
#include "workloads/runtime/timing.h"
#include "workloads/tasks/random.h"

#include <math.h>

G_STATIC_ASSERT(PINNING_PRODUCERS >= MAX_PRODUCERS && PINNING_WORKERS >= MAX_WORKERS);

static void copy_cpus(int *to, int count, const GArray *cpus)
{
    for (int i = 0; i < count; i++)
        to[i] = cpus->len ? g_array_index(cpus, int, i) : ANY_CPU;
}

static bool any_pool_pauses(struct launch launch)
{
    bool any = false;
    for (guint i = 0; i < launch.plan_case->pools->len; i++)
        any |= pool_state_of(launch.states, launch.plan_case->pools->pdata[i]).has_pauses;
    return any;
}

/* A slice's fixed costs weigh more in a shorter one, so counts that stayed apart for two equal
 * pools would pass for a difference. So a pool takes the pace of any that is not much faster. The
 * bound changes in every round, so that it does not keep falling between the same two. */
static double shared_pace_ns(struct launch launch, double own_ns)
{
    uint64_t seed = order_seed(launch.basis->seed + 1, launch.plan_case, launch.round);
    double bound_ns = own_ns / (1.5 * exp2(random_fraction(seed))), pace_ns = own_ns;
    for (guint i = 0; i < launch.plan_case->pools->len; i++) {
        double other_ns = pool_state_of(launch.states, launch.plan_case->pools->pdata[i]).pace_ns;
        pace_ns = other_ns >= bound_ns ? fmin(pace_ns, other_ns) : pace_ns;
    }
    return pace_ns;
}

static int64_t slice_operations(struct launch launch, const struct case_pool *case_pool)
{
    struct pool_state state = pool_state_of(launch.states, case_pool);
    const struct workload_length *length = &case_pool->length;
    if (launch.round == CALIBRATION_ROUND)
        return length->scheduled;
    if (!case_pool->setting.sliced)
        return state.operations;
    /* Long enough for most trials to hold a pause. */
    double slice_ns = (double)case_pool->setting.time_ns * (any_pool_pauses(launch) ? 10 : 1);
    if (length->scheduled)
        return length->scheduled * (int64_t)ceil(slice_ns / length->paced_ns);
    int64_t granule = length->granule;
    double granules = slice_ns / shared_pace_ns(launch, state.pace_ns) / (double)granule;
    int64_t operations = llround(granules) * granule;
    return MAX(operations, MAX(state.least_operations, case_pool->length.least));
}

/* Fewer where a single operation, such as a whole computation, turns out to be long. */
static int slice_count(struct launch launch, const struct case_pool *const *pools, int count)
{
    const double long_slice_ns = 50e6;
    for (int i = 0; i < count; i++) {
        double pace_ns = pool_state_of(launch.states, pools[i]).pace_ns;
        if (!pools[i]->length.scheduled && pace_ns * (double)pools[i]->length.least > long_slice_ns)
            return 1;
    }
    return SLICES;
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
    request->operations = slice_operations(launch, case_pool);
    /* An instrumented trial is whole, and as long as all the slices. */
    if (case_pool->setting.sliced && (purpose == TRIAL_COUNTING || purpose == TRIAL_WATCHING))
        request->operations *= SLICES;
    request->expects_pauses = any_pool_pauses(launch);
    request->steps_per_us = launch.basis->steps_per_us * (1 + case_pool->handicap);
    request->seed = order_seed(launch.basis->seed, launch.plan_case, launch.round);
    request->producers_alone = placement->producers_alone;
    struct pinning *pinning = &request->pinning;
    pinning->producer_count = case_pool->setting.params.producers;
    pinning->worker_count = case_pool_threads(case_pool);
    copy_cpus(pinning->producers, pinning->producer_count, placement->producers);
    copy_cpus(pinning->workers, pinning->worker_count, placement->workers);
}

static bool ask(struct launch launch, const struct case_pool *const *pools, int count,
                enum trial_purpose purpose, struct trial_reply *replies, GError **error)
{
    /* Watching can cost far more than an empty task does. */
    double slowdown = purpose == TRIAL_WATCHING ? 10 : 1;
    int64_t start = timing_now();
    g_autofree struct trial_request *requests = g_new0(struct trial_request, count);
    g_autofree struct child_call *calls = g_new(struct child_call, count);
    g_autofree struct child_answer *answers = g_new0(struct child_answer, count);
    bool in_turns = purpose == TRIAL_TIMING && pools[0]->setting.sliced;
    int slices = in_turns ? slice_count(launch, pools, count) : 1;
    for (int i = 0; i < count; i++) {
        fill_request(&requests[i], launch, pools[i], purpose);
        requests[i].slices = slices;
        requests[i].takes_turns = in_turns;
        calls[i] = (struct child_call){
            .command = "trial",
            .request = &requests[i],
            .request_size = sizeof *requests,
            .deadline_ns = slowdown * order_deadline_ns(pools[i]),
            .no_stack_cache = !pools[i]->setting.params.stack_cache,
        };
    }
    uint64_t seed = order_seed(~launch.basis->seed, launch.plan_case, launch.round);
    if (!child_run_in_turns(calls, count, request_turns(requests), seed, answers, error))
        return false;

    int64_t overhead_ns = timing_now() - start;
    for (int i = 0; i < count; i++) {
        replies[i].failure = answers[i].failure;
        if (answers[i].failure.status == STATUS_OK)
            reply_unpack(answers[i].body, &replies[i]);
        g_bytes_unref(answers[i].body);
        overhead_ns -= replies[i].busy_ns;
    }
    for (int i = 0; i < count && purpose == TRIAL_TIMING; i++) {
        replies[i].row.round = launch.round;
        facts_put_number(&replies[i].row.figures, METRIC_TRIAL_OVERHEAD_NS,
                         (double)overhead_ns / count);
    }
    return true;
}

static bool ask_instrumented(struct launch launch, const struct case_pool *case_pool,
                             struct trial_reply *reply, GError **error)
{
    reply->purpose = TRIAL_COUNTING;
    if (launch.basis->explain && !ask(launch, &case_pool, 1, TRIAL_COUNTING, reply, error))
        return false;
    /* A managed pool's tasks pass through no code of ours. */
    if (reply->failure.status != STATUS_OK || !launch.basis->timeline ||
        managed_pool_of(case_pool->setting.design))
        return true;
    struct trial_reply watched = {0};
    launch.round = 0; /* The timeline is of that round's arrivals and task sizes. */
    bool answered = ask(launch, &case_pool, 1, TRIAL_WATCHING, &watched, error);
    reply->explanation.timeline = g_steal_pointer(&watched.explanation.timeline);
    reply->failure =
        (struct failure){watched.failure.status, g_steal_pointer(&watched.failure.reason), false};
    reply_clear(&watched);
    return answered;
}

bool launch_trials(struct launch launch, const struct case_pool *const *pools, int count,
                   struct trial_reply *replies, GError **error)
{
    if (launch.round == EXPLAIN_ROUND)
        return ask_instrumented(launch, pools[0], replies, error);
    return ask(launch, pools, count,
               launch.round == CALIBRATION_ROUND ? TRIAL_CALIBRATING : TRIAL_TIMING, replies,
               error);
}
