#include "workloads/traces/stamps.h"

#include "workloads/traces/cell.h"

/* A log's rows may be out of order by this much, because many servers write a row only when its
 * request ends. */
#define DISORDER_NS (600 * NS_PER_S)

/* Returns whether the step from before_ns to after_ns is the end of daylight saving time. Clocks go
 * back on the hour, between midnight and four. The first row, at first_ns, must come well before
 * the repeated hour. Otherwise the file could be two servers' logs of the same hour, joined
 * together. */
static bool clock_went_back(int64_t first_ns, int64_t before_ns, int64_t after_ns)
{
    int64_t repeated_ns = after_ns - after_ns % NS_PER_HOUR;
    return (repeated_ns / NS_PER_HOUR + 1) % 24 <= 4 && first_ns < repeated_ns - DISORDER_NS &&
           after_ns - repeated_ns < DISORDER_NS && before_ns < repeated_ns + NS_PER_HOUR &&
           before_ns > repeated_ns + NS_PER_HOUR - DISORDER_NS;
}

/* Returns whether the rows are in order except that the clock goes back exactly once. If `repair`
 * is true, also corrects the arrivals. */
static bool follow_clock(GArray *tasks, int64_t origin_ns, bool repair)
{
    bool changed = false;
    int64_t latest_ns = 0, change_ns = 0;
    for (size_t i = 0; i < tasks->len; i++) {
        int64_t *arrival_ns = &g_array_index(tasks, struct trace_task, i).arrival_ns;
        int64_t ns = *arrival_ns;
        if (!changed && clock_went_back(origin_ns, origin_ns + latest_ns, origin_ns + ns)) {
            changed = true;
            change_ns = latest_ns;
        }
        /* Add an hour to each row after the clock change. But a request that began before the
         * change may be logged just after it, and its time is already right. */
        if (changed && (latest_ns > change_ns + 2 * DISORDER_NS || ns < change_ns - DISORDER_NS))
            ns += NS_PER_HOUR;
        if (ns < latest_ns - DISORDER_NS)
            return false;
        latest_ns = MAX(latest_ns, ns);
        if (repair)
            *arrival_ns = ns;
    }
    return changed;
}

bool stamps_undo_repeated_hour(GArray *tasks, int64_t origin_ns)
{
    return follow_clock(tasks, origin_ns, false) && follow_clock(tasks, origin_ns, true);
}

/* Merges the sorted runs [first, middle) and [middle, end) in place. To save memory, the temporary
 * buffer holds only those tasks of the first run that have to move. */
static void merge(struct trace_task *first, struct trace_task *middle, struct trace_task *end)
{
    struct trace_task *out = middle;
    while (out > first && out[-1].arrival_ns > middle->arrival_ns)
        out--;
    size_t count = (size_t)(middle - out);
    g_autofree struct trace_task *aside = g_memdup2(out, count * sizeof *out);
    for (size_t i = 0; i < count;)
        *out++ = middle < end && middle->arrival_ns < aside[i].arrival_ns ? *middle++ : aside[i++];
}

/* This stable sort needs almost no extra memory on a nearly sorted log. GLib's stable sort always
 * makes a full copy, which is 600 MB for a day's traffic. */
static void merge_sort(struct trace_task *tasks, size_t count)
{
    for (size_t run = 1; run < count; run *= 2) {
        /* Pair the runs from the end of the array. The short leftover run then comes first in its
         * pair, and `merge` copies only the first run. */
        for (size_t end = count; end > run; end -= MIN(end, 2 * run))
            merge(tasks + end - MIN(end, 2 * run), tasks + end - run, tasks + end);
    }
}

void stamps_sort(GArray *tasks)
{
    struct trace_task *all = (struct trace_task *)tasks->data;
    bool rises = false, falls = false;
    for (size_t i = 1; i < tasks->len; i++) {
        rises |= all[i].arrival_ns > all[i - 1].arrival_ns;
        falls |= all[i].arrival_ns < all[i - 1].arrival_ns;
    }
    if (falls && rises)
        merge_sort(all, tasks->len);
    for (size_t i = 0, j = tasks->len - 1; falls && !rises && i < j; i++, j--) {
        struct trace_task swapped = all[i];
        all[i] = all[j];
        all[j] = swapped;
    }
}

static int by_value(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

void stamps_spread_over_seconds(GArray *tasks, bool keep_order)
{
    struct trace_task *all = (struct trace_task *)tasks->data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (size_t first = 0, end = 0; first < tasks->len; first = end) {
        g_array_set_size(moments, 0);
        for (; end < tasks->len && all[end].arrival_ns == all[first].arrival_ns; end++) {
            int64_t moment = g_rand_int_range(random, 0, NS_PER_S);
            g_array_append_val(moments, moment);
        }
        if (keep_order)
            g_array_sort(moments, by_value);
        for (size_t i = first; i < end; i++)
            all[i].arrival_ns += g_array_index(moments, int64_t, i - first);
    }
}
