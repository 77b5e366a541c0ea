#include "results/ideal_queue.h"

#include <stdlib.h>

static int by_arrival(const void *left, const void *right)
{
    const struct served_task *a = left, *b = right;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* free_at is a heap, with the worker that is free soonest on top. */
static void occupy_soonest(int64_t *free_at, size_t workers, int64_t until)
{
    size_t at = 0;
    for (size_t child = 1; child < workers; child = 2 * at + 1) {
        child += child + 1 < workers && free_at[child + 1] < free_at[child];
        if (free_at[child] >= until)
            break;
        free_at[at] = free_at[child];
        at = child;
    }
    free_at[at] = until;
}

void ideal_queue_serve(struct served_task *tasks, size_t count, int workers, struct histogram *wait,
                       struct histogram *latency)
{
    g_autofree int64_t *free_at = g_new0(int64_t, workers);
    qsort(tasks, count, sizeof *tasks, by_arrival);
    for (const struct served_task *task = tasks; task < tasks + count; task++) {
        int64_t start = MAX(task->arrival, free_at[0]);
        occupy_soonest(free_at, workers, start + task->service_ns);
        histogram_record(wait, start - task->arrival);
        histogram_record(latency, start + task->service_ns - task->arrival);
    }
}
