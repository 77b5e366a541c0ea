#include "harness/catalog/task_source.h"

#include "harness/catalog/user_task.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/text.h"
#include "workloads/runtime/ledger.h"

#include <math.h>
#include <sys/resource.h>

#define CALL_LIMIT_NS 10e9
#define COST_TYPE "(dddd)" /* The GVariant type that holds a struct task_cost. */

/* The tasks tried so far, keyed by path and argument. Only the parent process uses this table, from
 * its one thread. */
static GHashTable *sources;

static long times_blocked(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static struct task_cost time_calls(void)
{
    /* Try many inputs, to find any that is far slower than the rest. */
    enum { MOST_CALLS = 1000, ENOUGH_NS = 20000000, CALLS_PER_BLOCK = 8 };
    int64_t start = timing_now();
    user_task_run(0); /* The first call may set things up, so it counts only towards longest_ns. */
    int64_t first = timing_now() - start, slowest = 0, elapsed = 0;
    int64_t cpu = timing_thread_cpu();
    long blocked = times_blocked();
    int calls = 0;
    while (calls < MOST_CALLS && elapsed < ENOUGH_NS) {
        start = timing_now();
        user_task_run(++calls);
        int64_t took = timing_now() - start;
        slowest = MAX(slowest, took);
        elapsed += took;
    }
    cpu = MIN(timing_thread_cpu() - cpu, elapsed);
    /* Time off the CPU counts as sleep only if the task blocks regularly. Otherwise other programs
     * took that time. */
    bool blocks = (times_blocked() - blocked) * CALLS_PER_BLOCK >= calls;
    return (struct task_cost){(double)cpu / calls, blocks ? (double)(elapsed - cpu) / calls : 0,
                              (double)slowest, (double)MAX(first, slowest)};
}

int task_source_try(const struct task_address *address)
{
    ledger_open(0, 0, false, 0);
    int64_t start = timing_now();
    const struct library *library = user_task_begin(address, (int64_t)CALL_LIMIT_NS);
    int64_t creation_ns = timing_now() - start;
    struct task_cost cost = time_calls();
    start = timing_now();
    user_task_end();
    double longest_ns = fmax(cost.longest_ns, (double)MAX(creation_ns, timing_now() - start));
    g_autoptr(GBytes) body =
        library_report(library, g_variant_new(COST_TYPE, cost.work_ns, cost.sleep_ns,
                                              cost.slowest_run_ns, longest_ns));
    return child_reply(NULL, g_bytes_get_data(body, NULL), g_bytes_get_size(body));
}

/* Runs `poolbench try-task`, and records the task's cost and its libraries. */
static bool try_in_child(struct task_source *source, GError **error)
{
    struct task_address *address = &source->address;
    struct child_call call = {.command = "try-task",
                              .request = address,
                              .request_size = sizeof *address,
                              .deadline_ns = 6 * CALL_LIMIT_NS};
    struct failure failure = {0};
    g_autoptr(GString) builds = g_string_new(NULL);
    g_autoptr(GVariant) details =
        library_describe(&call, COST_TYPE, &address->copy, builds, &failure);
    if (!details) {
        g_autofree char *reason = text_for_terminal(failure.reason);
        g_set_error(error, INPUT_ERROR, 0, "%s%s",
                    failure.status == STATUS_TASK ? "" : "while its task was tried: ", reason);
        failure_clear(&failure);
        return false;
    }
    struct task_cost *cost = &source->cost;
    g_variant_get(details, COST_TYPE, &cost->work_ns, &cost->sleep_ns, &cost->slowest_run_ns,
                  &cost->longest_ns);
    source->libraries = builds->len ? g_strdup(builds->str) : NULL;
    return true;
}

static bool inspect(struct task_source *source, const struct workload_params *params,
                    GError **error)
{
    struct task_address *address = &source->address;
    g_autofree char *path = library_locate(params->task);
    source->checksum = library_snapshot(path, &address->copy, error);
    if (!source->checksum) {
        g_prefix_error(error, "the task does not load: ");
        return false;
    }
    g_strlcpy(address->path, path, sizeof address->path);
    g_strlcpy(address->argument, params->task_arg ? params->task_arg : "",
              sizeof address->argument);
    return try_in_child(source, error);
}

const struct task_source *task_source_find(const struct workload_params *params, GError **error)
{
    if (!sources)
        sources = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strconcat(params->task, "\n", params->task_arg, NULL);
    struct task_source *source = g_hash_table_lookup(sources, key);
    if (source)
        return source;
    source = g_new0(struct task_source, 1);
    if (!inspect(source, params, error)) {
        g_free(source->checksum);
        g_free(source);
        return NULL;
    }
    g_hash_table_insert(sources, g_steal_pointer(&key), source);
    return source;
}
