#include "results/setup.h"

#include "results/json_fields.h"

static bool holds(json_object *object, const char *key, const char *word)
{
    return g_strcmp0(field_text(object, key), word) == 0;
}

struct setup setup_of_row(json_object *row)
{
    json_object *workload = field_of_type(row, "params", json_type_object);
    json_object *pool = field_of_type(row, "pool_params", json_type_object);
    return (struct setup){
        .producers = field_number(workload, "producers"),
        .clients = field_number(workload, "clients"),
        .subtasks = field_number(workload, "subtasks"),
        .backlog = field_number(workload, "backlog"),
        .rate = field_number(workload, "rate"),
        .task_ns = field_number(workload, "work") + field_number(workload, "sleep"),
        .gap_ns = field_number(workload, "gap"),
        .stall_ns = field_number(workload, "stall"),
        .core = field_number(pool, "core"),
        .max = field_number(pool, "max"),
        .keepalive_ns = field_number(pool, "keepalive"),
        .core_timeout =
            json_object_get_boolean(field_of_type(pool, "core-timeout", json_type_boolean)),
        .unbounded = field_number(pool, "capacity") == INT32_MAX, /* How a row says so. */
        .handoff = holds(pool, "queue", "handoff"),
        .caller_runs = holds(pool, "reject", "caller-runs"),
        .threads_first = holds(pool, "grow", "threads-first"),
    };
}
