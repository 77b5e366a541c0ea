#include "workloads/traces/peaks.h"

#include <glib.h>
#include <math.h>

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

/* The ends are a binary heap, with the earliest first. */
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

/* Each task takes the thread that has been free the longest, or else a new one. */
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
