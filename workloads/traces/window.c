#include "workloads/traces/window.h"

#include "results/base/error.h"
#include "results/base/units.h"
#include "workloads/traces/cell.h"

#include <math.h>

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

/* Returns a task's work and sleep, capped at the period's length or a minute, whichever is longer.
 * Without the cap, a single hour-long request would make its minute the busiest. */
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

size_t peak_arrivals(struct trace_part part, int64_t length_ns)
{
    size_t most = 0;
    for (size_t first = 0, last = 0; last < part.count; last++) {
        while (part.tasks[last].arrival_ns - part.tasks[first].arrival_ns >= length_ns)
            first++;
        most = MAX(most, last - first + 1);
    }
    return most;
}

/* `ends` is a binary min-heap of int64_t. It holds the time at which each thread becomes free. */
static void add_end(GArray *ends, int64_t end_ns)
{
    size_t hole = ends->len;
    int64_t *heap = (int64_t *)g_array_append_val(ends, end_ns)->data;
    for (; hole > 0 && heap[(hole - 1) / 2] > end_ns; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = end_ns;
}

static void replace_earliest(GArray *ends, int64_t end_ns)
{
    int64_t *heap = (int64_t *)ends->data;
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < ends->len; hole = child) {
        child += child + 1 < ends->len && heap[child + 1] < heap[child];
        if (heap[child] >= end_ns)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = end_ns;
}

/* Counts the threads that are needed if each task reuses a free thread whenever there is one. */
size_t peak_concurrency(struct trace_part part, double factor, double extra_ns)
{
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (const struct trace_task *task = part.tasks; task < part.tasks + part.count; task++) {
        double length_ns = (double)(task->work_ns + task->sleep_ns) * factor + extra_ns;
        int64_t end_ns = task->arrival_ns + llrint(MIN(length_ns, 1e18));
        if (ends->len > 0 && g_array_index(ends, int64_t, 0) <= task->arrival_ns)
            replace_earliest(ends, end_ns);
        else
            add_end(ends, end_ns);
    }
    return ends->len;
}
