/* What JDK 1.6 and 1.8 have in common: the settings, the queue, the main lock and what it guards,
 * and the rejection policies. Each design embeds these and adds its run state and run lock. */
#ifndef POOLS_EXECUTOR_BASE_H
#define POOLS_EXECUTOR_BASE_H

#include "pools/designs.h"
#include "pools/executor.h"
#include "pools/queues/queue.h"
#include "pools/sync/crew.h"

#define EXECUTOR_ABILITIES (POOL_SIZED | POOL_THREADS | POOL_BOUNDED | POOL_GROWS)

/* The first member of each design's worker. It is freed only after it has left the set. */
struct worker {
    struct crew_thread thread;
    struct executor *executor;
    struct pool_task first_task;
    struct worker *next, *previous; /* The set. Guarded by main_lock. */
    atomic_bool started;            /* Set once, by the worker. Until then it is not interrupted. */
    /* Only the worker writes it, under its run lock. Relaxed: it is a statistic. */
    _Atomic(int64_t) completed;
};

enum executor_phase { PHASE_RUNNING, PHASE_TERMINATING, PHASE_TERMINATED };

struct executor_ops {
    size_t size; /* Of the design's struct. */
    enum queue_allocation allocation;
    bool abort_reads_counters;
    void (*init)(struct executor *executor);
    int (*execute)(struct pool *pool, pool_task_fn task, void *arg);
    bool (*prestart)(struct executor *executor);
    void (*shutdown)(struct executor *executor);
    int (*shutdown_now)(struct executor *executor, queue_sink_fn sink, void *context);
    enum executor_phase (*phase)(struct executor *executor);
    int (*pool_size)(struct executor *executor);
    bool (*is_active)(struct worker *worker);
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the constants off a hot line. */
struct executor {
    struct pool pool;
    const struct executor_ops *ops;
    struct queue *queue;
    struct pool_config config; /* As created. The four settings below are the ones in force. */

    /* Read with no lock, and sequentially consistent like Java's volatile fields. */
    atomic_int core;
    atomic_int max;
    _Atomic(int64_t) keepalive_ns;
    atomic_bool core_timeout;

    alignas(CACHE_LINE) struct reentrant_lock main_lock; /* Guards the next five. */
    struct condition termination;
    struct worker *workers;
    int set_size;
    int largest;
    int64_t retired_completed;

    struct crew crew;
};

extern const char *const executor_keys[];

int executor_create(const struct executor_ops *ops, const struct pool_design *design,
                    const struct pool_config *config, struct pool **created);
void executor_destroy(struct pool *pool);

/* With main_lock held. Leaving adds the worker's tasks to the total. */
void executor_enter_set(struct executor *executor, struct worker *worker);
void executor_leave_set(struct executor *executor, struct worker *worker);
void executor_note_size(struct executor *executor, int size);
void executor_interrupt_started(struct executor *executor);

/* Applies the rejection policy, with no lock held. Returns what execute should. */
int executor_reject(struct executor *executor, struct pool_task task);

static inline void worker_count_task(struct worker *worker)
{
    int64_t completed = atomic_load_explicit(&worker->completed, memory_order_relaxed);
    atomic_store_explicit(&worker->completed, completed + 1, memory_order_relaxed);
}

#endif
