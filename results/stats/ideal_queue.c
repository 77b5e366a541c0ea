#include "results/stats/ideal_queue.h"

#include <stdlib.h>

static int by_arrival(const void *left, const void *right)
{
    const struct served_task *a = left, *b = right;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* Marks the worker or client that is free soonest as busy until `until`. free_at is a min-heap of
 * the times at which each becomes free. */
static void occupy_soonest(int64_t *free_at, size_t size, int64_t until)
{
    size_t at = 0;
    for (size_t child = 1; child < size; child = 2 * at + 1) {
        child += child + 1 < size && free_at[child + 1] < free_at[child];
        if (free_at[child] >= until)
            break;
        free_at[at] = free_at[child];
        at = child;
    }
    free_at[at] = until;
}

void ideal_queue_serve(struct ideal_queue queue, struct served_task *tasks, size_t count,
                       struct histogram *wait, struct histogram *latency)
{
    g_autofree int64_t *workers = g_new0(int64_t, queue.workers);
    g_autofree int64_t *clients = g_new(int64_t, queue.clients);
    for (int i = 0; i < queue.clients; i++)
        clients[i] = queue.gap_ns * i / queue.clients;
    qsort(tasks, count, sizeof *tasks, by_arrival);
    for (const struct served_task *task = tasks; task < tasks + count; task++) {
        int64_t arrival = queue.clients > 0 ? clients[0] : task->arrival;
        int64_t start = MAX(arrival, workers[0]);
        int64_t finish = start + task->service_ns;
        occupy_soonest(workers, queue.workers, finish);
        if (queue.clients > 0)
            occupy_soonest(clients, queue.clients, finish + queue.gap_ns);
        histogram_record(wait, start - arrival);
        histogram_record(latency, finish - arrival);
    }
}
