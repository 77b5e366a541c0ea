#include "results/model/setup.h"

#include "results/base/json_fields.h"

enum { MOST_CPUS = 1024 };

static bool holds(json_object *object, const char *key, const char *word)
{
    return g_strcmp0(field_text(object, key), word) == 0;
}

/* Each mask is a list such as "0-3,8". */
static double count_worker_cpus(json_object *row)
{
    json_object *masks =
        field_of_type(json_object_object_get(row, "placement"), "workers", json_type_array);
    bool used[MOST_CPUS] = {false};
    int count = 0;
    for (size_t i = 0; masks && i < json_object_array_length(masks); i++) {
        const char *mask = json_object_get_string(json_object_array_get_idx(masks, i));
        g_auto(GStrv) ranges = g_strsplit(mask ? mask : "", ",", -1);
        for (char **range = ranges; *range; range++) {
            char *end;
            guint64 first = g_ascii_strtoull(*range, &end, 10);
            guint64 last = *end == '-' ? g_ascii_strtoull(end + 1, NULL, 10) : first;
            for (guint64 cpu = first; cpu <= last && cpu < MOST_CPUS; cpu++) {
                count += !used[cpu];
                used[cpu] = true;
            }
        }
    }
    return count > 0 ? (double)count : NAN;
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
        .work_ns = field_number(workload, "work"),
        .speed = field_number(workload, "speed"),
        .trace_file = g_intern_string(field_text(workload, "file")),
        .worker_cpus = count_worker_cpus(row),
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
        /* Under reject=block, a worker that submits to its own full pool runs the task. */
        .asks_caller_to_run = holds(row, "design", "inline") ||
                              holds(pool, "reject", "caller-runs") ||
                              holds(pool, "reject", "block"),
    };
}
