#include "harness/run/launch.h"

#include "harness/process/child.h"
#include "harness/run/order.h"
#include "harness/trial/trial.h"
#include "results/base/json_fields.h"
#include "workloads/runtime/timing.h"

static void seat(int *seats, int count, const GArray *cpus)
{
    for (int i = 0; i < count; i++)
        seats[i] = cpus->len ? g_array_index(cpus, int, i) : ANY_CPU;
}

static json_object *launch(const struct run_basis *basis, const struct plan_case *plan_case,
                           const struct case_pool *case_pool, int round, enum trial_purpose purpose,
                           GError **error)
{
    /* Watching can cost far more than an empty task does. */
    double slowdown = purpose == TRIAL_WATCHING ? 10 : 1;
    int64_t start = timing_now();
    g_autofree struct trial_request *request = g_new0(struct trial_request, 1);
    catalog_address(case_pool->choice->source, case_pool->own_settings, &request->pool);
    g_strlcpy(request->workload, plan_case->workload->name, sizeof request->workload);
    request->setting = case_pool->setting;
    request->operations = case_pool->operations;
    request->steps_per_us = basis->steps_per_us * (1 + case_pool->handicap);
    request->seed = schedule_seed(basis->seed, plan_case, round);
    request->producers_alone = plan_case->placement->producers_alone;
    request->purpose = purpose;
    struct seating *seating = &request->seating;
    seating->producer_count = case_pool->setting.params.producers;
    seating->worker_count = case_pool_threads(case_pool);
    seat(seating->producers, seating->producer_count, plan_case->placement->producers);
    seat(seating->workers, seating->worker_count, plan_case->placement->workers);

    json_object *reply = child_run(
        &(struct child_call){
            .command = &command_trial,
            .request = request,
            .request_size = sizeof *request,
            .deadline_ns = slowdown * schedule_deadline_ns(case_pool),
            .no_stack_cache = !case_pool->setting.params.stack_cache,
        },
        error);
    json_object *row = json_object_object_get(reply, "row");
    if (row)
        field_put_number(row, "trial_overhead_ns",
                         (double)(timing_now() - start) - field_number(reply, "busy_ns"));
    return reply;
}

/* The timeline is of round 0's arrivals and task sizes. */
static json_object *launch_instrumented(const struct run_basis *basis,
                                        const struct plan_case *plan_case,
                                        const struct case_pool *case_pool, GError **error)
{
    json_object *reply =
        basis->explain ? launch(basis, plan_case, case_pool, EXPLAIN_ROUND, TRIAL_COUNTING, error)
                       : json_tokener_parse("{\"explanation\": {}}");
    json_object *explanation = json_object_object_get(reply, "explanation");
    /* A foreign runtime's tasks pass through no code of ours. */
    if (!explanation || !basis->timeline || case_pool->setting.design->abilities & POOL_FOREIGN)
        return reply;
    json_object *watched = launch(basis, plan_case, case_pool, 0, TRIAL_WATCHING, error);
    json_object *timeline = json_object_object_get(watched, "timeline");
    if (timeline)
        json_object_object_add(explanation, "timeline", json_object_get(timeline));
    json_object_put(timeline ? watched : reply);
    return timeline ? reply : watched;
}

json_object *launch_trial(const struct run_basis *basis, const struct plan_case *plan_case,
                          const struct case_pool *case_pool, int round, GError **error)
{
    return round == EXPLAIN_ROUND ? launch_instrumented(basis, plan_case, case_pool, error)
                                  : launch(basis, plan_case, case_pool, round, TRIAL_TIMING, error);
}
