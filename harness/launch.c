#include "harness/launch.h"

#include "harness/child.h"
#include "harness/schedule.h"
#include "harness/trial.h"
#include "results/json_fields.h"
#include "workloads/timing.h"

static void seat(int *seats, int count, const GArray *cpus)
{
    for (int i = 0; i < count; i++)
        seats[i] = cpus->len ? g_array_index(cpus, int, i) : ANY_CPU;
}

json_object *launch_trial(const struct run_basis *basis, const struct plan_case *plan_case,
                          const struct entry *entry, int round, GError **error)
{
    int64_t start = timing_now();
    g_autofree struct trial_request *request = g_new0(struct trial_request, 1);
    catalog_address(entry->choice->source, entry->own_settings, &request->pool);
    g_strlcpy(request->workload, plan_case->workload->name, sizeof request->workload);
    request->setting = entry->setting;
    request->operations = entry->operations;
    request->steps_per_us = basis->steps_per_us * (1 + entry->handicap);
    request->seed = schedule_seed(basis->seed, plan_case, round);
    request->producers_alone = plan_case->placement->producers_alone;
    request->explain = round == EXPLAIN_ROUND;
    struct seating *seating = &request->seating;
    seating->producer_count = entry->setting.params.producers;
    seating->worker_count = entry_threads(entry);
    seat(seating->producers, seating->producer_count, plan_case->placement->producers);
    seat(seating->workers, seating->worker_count, plan_case->placement->workers);

    json_object *reply = child_run(
        &(struct child_call){
            .command = &command_trial,
            .request = request,
            .request_size = sizeof *request,
            .deadline_ns = schedule_deadline_ns(entry),
            .no_stack_cache = !entry->setting.params.stack_cache,
        },
        error);
    json_object *row = json_object_object_get(reply, "row");
    if (row)
        field_put_number(row, "trial_overhead_ns",
                         (double)(timing_now() - start) - field_number(reply, "busy_ns"));
    return reply;
}
