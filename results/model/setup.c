#include "results/model/setup.h"

#include <math.h>

enum { MOST_CPUS = 1024 };

static bool holds(const struct facts *facts, const char *key, const char *word)
{
    return g_strcmp0(facts_text(facts, key), word) == 0;
}

/* Counts the distinct CPUs in `masks`. Each mask is a list such as "0-3,8". */
static double count_worker_cpus(GStrv masks)
{
    bool used[MOST_CPUS] = {false};
    int count = 0;
    for (; masks && *masks; masks++) {
        g_auto(GStrv) ranges = g_strsplit(*masks, ",", -1);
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

double surge_mean_factor(struct surge surge)
{
    return surge.factor > 0
               ? 1 + (surge.factor - 1) * (double)surge.length_ns / (double)surge.period_ns
               : 1;
}

static struct surge surge_of(const struct facts *workload)
{
    double factor = facts_number(workload, "surge");
    double length_ns = facts_number(workload, "surge-length");
    double period_ns = facts_number(workload, "surge-period");
    return factor > 0 && length_ns > 0 && length_ns < period_ns && period_ns < (double)INT64_MAX
               ? (struct surge){factor, (int64_t)length_ns, (int64_t)period_ns}
               : (struct surge){0};
}

struct setup setup_of(const struct row_settings *settings, GStrv worker_cpus)
{
    const struct facts *workload = &settings->params, *pool = &settings->pool_params;
    const char *reject = facts_text(pool, "reject");
    double task_ns = facts_number(workload, "work") + facts_number(workload, "sleep");
    bool own_tasks = facts_text(workload, "task") || facts_number(workload, "memory") > 0;
    return (struct setup){
        .producers = facts_number(workload, "producers"),
        .clients = facts_number(workload, "clients"),
        .subtasks = facts_number(workload, "subtasks"),
        .backlog = facts_number(workload, "backlog"),
        .rate = facts_number(workload, "rate") * surge_mean_factor(surge_of(workload)),
        .surge = surge_of(workload),
        .deadline_ns = facts_number(workload, "deadline"),
        .task_ns = task_ns,
        .work_ns = facts_number(workload, "work"),
        .own_tasks = own_tasks,
        .only_joins = holds(workload, "kernel", "fib") ||
                      (holds(workload, "kernel", "tree") && task_ns == 0 && !own_tasks),
        .is_loop = facts_find(workload, "items") != NULL,
        .speed = facts_number(workload, "speed"),
        .trace_file = g_intern_string(facts_text(workload, "file")),
        .worker_cpus = count_worker_cpus(worker_cpus),
        .gap_ns = facts_number(workload, "gap"),
        .stall_ns = facts_number(workload, "stall"),
        .core = facts_number(pool, "core"),
        .max = facts_number(pool, "max"),
        .capacity = facts_number(pool, "capacity"),
        .keepalive_ns = facts_number(pool, "keepalive"),
        .reject = g_intern_string(reject ? reject : "abort"),
        .core_timeout = facts_switch(pool, "core-timeout"),
        /* A row records an unbounded queue as having the largest possible capacity. */
        .unbounded = facts_number(pool, "capacity") == INT32_MAX,
        .handoff = holds(pool, "queue", "handoff"),
        .lifo = holds(pool, "queue", "lifo"),
        .caller_runs = holds(pool, "reject", "caller-runs"),
        .threads_first = holds(pool, "grow", "threads-first"),
        .no_threads = settings->no_threads,
        .thread_per_task = settings->thread_per_task,
        /* Under reject=block, a worker that submits to its own full pool runs the task. */
        .asks_caller_to_run = settings->no_threads || holds(pool, "reject", "caller-runs") ||
                              holds(pool, "reject", "block"),
    };
}
