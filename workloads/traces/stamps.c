#include "workloads/traces/stamps.h"

#include "workloads/traces/cell.h"

#include <stdlib.h>

/* How far out of order a log may be. Many write a row when its request ends. */
#define DISORDER_NS (600 * NS_PER_S)

/* Clocks go back on the hour, from midnight to four. A log that began less than an hour before
 * cannot be told from two servers' logs of that hour. */
static bool clock_went_back(int64_t first_ns, int64_t before_ns, int64_t after_ns)
{
    int64_t repeated_ns = after_ns - after_ns % NS_PER_HOUR;
    return (repeated_ns / NS_PER_HOUR + 1) % 24 <= 4 && first_ns < repeated_ns - DISORDER_NS &&
           after_ns - repeated_ns < DISORDER_NS && before_ns < repeated_ns + NS_PER_HOUR &&
           before_ns > repeated_ns + NS_PER_HOUR - DISORDER_NS;
}

/* Whether the rows are in order, but for one change of the clock. */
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
        /* Just after the change, a row that is in order as it stands began before it. */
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

static int by_value(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

void stamps_spread_over_seconds(GArray *tasks)
{
    struct trace_task *all = (struct trace_task *)tasks->data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree int64_t *moments = g_new(int64_t, tasks->len);
    for (size_t i = 0; i < tasks->len; i++)
        moments[i] = all[i].arrival_ns + g_rand_int_range(random, 0, NS_PER_S);
    qsort(moments, tasks->len, sizeof *moments, by_value);
    for (size_t i = 0; i < tasks->len; i++)
        all[i].arrival_ns = moments[i];
}
