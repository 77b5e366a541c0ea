#include "workloads/runtime/service_log.h"

#include "workloads/runtime/timing.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

/* A thread touches the shared counter only once for each block of tasks. */
enum { BLOCK_TASKS = 64, PREFAULTED_THREADS = 64 };

/* Written while no task runs. An unused entry has an arrival of 0. */
static struct served_task *entries;
static size_t capacity;
static struct {
    alignas(APART) atomic_size_t count;
} taken;

void service_log_open(int64_t tasks, int threads)
{
    service_log_close();
    if (tasks > SERVICE_LOG_LIMIT)
        return;
    /* Each thread may leave most of its last block unused. */
    capacity = (size_t)tasks + (size_t)threads * BLOCK_TASKS;
    void *memory = mmap(NULL, capacity * sizeof *entries, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        g_error("out of memory for the log of %" G_GINT64_FORMAT " tasks", tasks);
    entries = memory;
    size_t likely = (size_t)tasks + (size_t)MIN(threads, PREFAULTED_THREADS) * BLOCK_TASKS;
    memset(entries, 0, likely * sizeof *entries);
    atomic_store(&taken.count, 0);
}

void service_log_close(void)
{
    if (entries)
        munmap(entries, capacity * sizeof *entries);
    entries = NULL;
}

void service_log_add(struct service_block *block, struct served_task task)
{
    if (block->next == block->end) {
        if (!entries)
            return;
        /* Relaxed: the counter only hands out blocks. The ledger publishes the entries written to
         * them. */
        size_t first = atomic_fetch_add_explicit(&taken.count, BLOCK_TASKS, memory_order_relaxed);
        if (first + BLOCK_TASKS > capacity)
            return; /* Only a pool that runs tasks twice gets here; the ledger will show that. */
        *block = (struct service_block){entries + first, entries + first + BLOCK_TASKS};
    }
    *block->next++ = task;
}

bool service_log_replay(struct ideal_queue queue, struct histogram *wait, struct histogram *latency)
{
    size_t end = atomic_load(&taken.count);
    if (!entries || end > capacity)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        if (entries[i].arrival)
            entries[count++] = entries[i];
    ideal_queue_serve(queue, entries, count, wait, latency);
    service_log_close();
    return true;
}
