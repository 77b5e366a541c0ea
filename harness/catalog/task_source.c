#include "harness/catalog/task_source.h"

#include "harness/catalog/snapshot.h"
#include "harness/catalog/user_task.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/text.h"
#include "workloads/runtime/ledger.h"

#include <math.h>
#include <sys/resource.h>

#define CALL_LIMIT_NS 10e9
/* The cost, and the paths of its own and its far libraries. */
#define REPLY_FORMAT "(dddd^aay^aay)"

/* By path and argument. Only the parent's one thread uses it. */
static GHashTable *sources;

static long times_blocked(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static struct task_cost time_calls(void)
{
    enum { MOST_CALLS = 1000, ENOUGH_NS = 20000000, CALLS_PER_BLOCK = 8 };
    int64_t start = timing_now();
    user_task_run(0); /* A first call may set things up, so it counts only as the longest. */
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
    /* If it never blocks, the time off the CPU went to other programs. */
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
    g_ptr_array_add(library->own, NULL);
    g_ptr_array_add(library->far, NULL);
    g_autoptr(GVariant) reply = g_variant_ref_sink(
        g_variant_new(REPLY_FORMAT, cost.work_ns, cost.sleep_ns, cost.slowest_run_ns, longest_ns,
                      library->own->pdata, library->far->pdata));
    return child_reply(NULL, g_variant_get_data(reply), g_variant_get_size(reply));
}

/* Sets the cost and the far libraries, and returns the paths of its own. NULL on failure. */
static GStrv try_in_child(struct task_source *source, GError **error)
{
    struct task_address *address = &source->address;
    struct child_call call = {.command = "try-task",
                              .request = address,
                              .request_size = sizeof *address,
                              .deadline_ns = 6 * CALL_LIMIT_NS};
    struct failure failure = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) body = child_run(&call, &failure, &cause);
    if (!body || failure.status) {
        g_autofree char *reason = text_for_terminal(body    ? failure.reason
                                                    : cause ? cause->message
                                                            : "interrupted");
        g_set_error(error, INPUT_ERROR, 0, "%s%s",
                    failure.status == STATUS_TASK ? "" : "while its task was tried: ", reason);
        failure_clear(&failure);
        return NULL;
    }
    g_autoptr(GVariant) reply =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(ddddaayaay)"), body, false));
    struct task_cost *cost = &source->cost;
    GStrv own = NULL;
    g_auto(GStrv) far = NULL;
    g_variant_get(reply, REPLY_FORMAT, &cost->work_ns, &cost->sleep_ns, &cost->slowest_run_ns,
                  &cost->longest_ns, &own, &far);
    g_autofree char *lines = g_strjoinv("\n", far);
    g_strlcpy(address->far_libraries, lines, sizeof address->far_libraries);
    g_autofree char *stamp = user_task_dependencies_stamp(address);
    g_strlcpy(address->dependencies_stamp, stamp, sizeof address->dependencies_stamp);
    return own;
}

static bool copy_libraries(struct task_source *source, GStrv paths, GError **error)
{
    g_autoptr(GString) builds = g_string_new(NULL);
    for (char **path = paths; *path; path++)
        if (!snapshot_add_library(*path, builds, error))
            return false;
    source->libraries = builds->len ? g_strdup(builds->str) : NULL;
    return true;
}

static bool inspect(struct task_source *source, const struct workload_params *params,
                    GError **error)
{
    struct task_address *address = &source->address;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_path_is_absolute(params->task)
                                ? g_strdup(params->task)
                                : g_build_filename(here, params->task, NULL);
    source->checksum = snapshot_add(path, error);
    if (!source->checksum) {
        g_prefix_error(error, "the task does not load: ");
        return false;
    }
    g_strlcpy(address->path, path, sizeof address->path);
    g_strlcpy(address->snapshot, snapshot_folder(), sizeof address->snapshot);
    g_strlcpy(address->argument, params->task_arg ? params->task_arg : "",
              sizeof address->argument);
    g_auto(GStrv) own = try_in_child(source, error);
    return own && copy_libraries(source, own, error);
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
