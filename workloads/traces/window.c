#include "workloads/traces/window.h"

#include "results/base/error.h"
#include "results/base/units.h"
#include "workloads/traces/cell.h"

static size_t count_before(struct trace_part part, int64_t ns)
{
    size_t low = 0, high = part.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (part.tasks[middle].arrival_ns < ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct trace_part trace_between(struct trace_part part, int64_t from_ns, int64_t to_ns)
{
    size_t first = count_before(part, from_ns), end = count_before(part, to_ns);
    return (struct trace_part){part.tasks + first, MAX(first, end) - first};
}

/* Caps a task's load, so that one hour-long request does not make its minute the busiest. */
static int64_t load_of(const struct trace_task *task, int64_t period_ns)
{
    return MIN(task->work_ns + task->sleep_ns, MAX(period_ns, 60 * NS_PER_S));
}

struct trace_part trace_busiest(struct trace_part part, int64_t length_ns)
{
    const struct trace_task *end = part.tasks, *last = part.tasks + part.count;
    struct trace_part best = {part.tasks, 0};
    /* Millions of long tasks overflow 64 bits. */
    __extension__ __int128 load = 0, best_load = 0;
    for (const struct trace_task *first = part.tasks; end < last; first++) {
        for (; end < last && end->arrival_ns - first->arrival_ns < length_ns; end++)
            load += load_of(end, length_ns);
        size_t count = (size_t)(end - first);
        if (load > best_load || (load == best_load && count > best.count)) {
            best = (struct trace_part){first, count};
            best_load = load;
        }
        load -= load_of(first, length_ns);
    }
    return best;
}

bool trace_select(struct trace_part *part, const struct trace_window *window, const GArray *skips,
                  GError **error)
{
    if (window->to_ns && window->to_ns <= window->from_ns)
        return input_error(error, "'to' is not later than 'from'; both count from the trace's "
                                  "first arrival, as in from=10min,to=15min");
    g_autofree char *last =
        units_duration((double)skips_logged_ns(skips, part->tasks[part->count - 1].arrival_ns));
    *part = trace_between(*part, skips_closed_ns(skips, window->from_ns),
                          window->to_ns ? skips_closed_ns(skips, window->to_ns) : INT64_MAX);
    if (part->count == 0)
        return input_error(error,
                           "no task arrives between 'from' and 'to'%s; both count from the trace's "
                           "first arrival, and its last is at %s",
                           skips->len ? ", outside 'skip'" : "", last);
    if (window->busiest_ns)
        *part = trace_busiest(*part, window->busiest_ns);
    return true;
}
