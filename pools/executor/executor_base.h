/* What jdk6, jdk8 and steal have in common: the settings, the queue, the main lock, the worker set
 * and the rejection policies. Each design embeds struct executor and struct worker in its own
 * structs. The JDK designs add a run lock, which a worker holds while it runs a task. */
#ifndef POOLS_EXECUTOR_EXECUTOR_BASE_H
#define POOLS_EXECUTOR_EXECUTOR_BASE_H

#include "pools/executor/task.h"
#include "pools/future.h"
#include "pools/hooks.h"
#include "pools/queues/queue.h"
#include "pools/sync/thread_group.h"

#define EXECUTOR_ABILITIES (POOL_SIZED | POOL_FUTURES | POOL_THREADS | POOL_BOUNDED | POOL_GROWS)

/* The first member of each design's worker struct. A worker is freed only after it has left the
 * worker set. */
struct worker {
    struct group_thread thread;
    struct executor *executor;
    struct pool_task first_task;
    struct executor_thread made; /* Filled in by the thread factory. */
    /* The failure of the current task or hook. Only the worker uses this field. In jdk6 and jdk8, a
     * failure ends the worker. */
    struct executor_failure failure;
    struct worker *next, *previous; /* These link the worker set. Guarded by main_lock. */
    /* The worker sets this flag when its thread begins to run. Until then, the pool does not
     * interrupt the worker. */
    atomic_bool started;
    /* The number of tasks completed. Only the worker writes it. Relaxed: it is only a statistic. */
    _Atomic(int64_t) completed;
};

/* The failures of `admit`. ADMIT_REFUSED means that the pool is full or shut down. ADMIT_NO_THREAD
 * means that the task needed a new thread, which did not start. */
enum { ADMIT_REFUSED = -EAGAIN, ADMIT_NO_THREAD = -ECHILD };

/* Blocked submitters take turns, so that only one at a time waits for room. */
struct turns {
    struct lock lock; /* Guards the rest. No other lock is taken under it. */
    struct condition passed;
    struct parker *holder;
};

struct help_request {
    struct help_request *next; /* Guarded by the list's lock. */
    /* The pool calls `serve` exactly once. `wanted` is true if a worker should run the request, and
     * false if the pool is being destroyed. */
    void (*serve)(struct help_request *request, bool wanted);
};

/* The help list holds the halves of joins (see stand_in.c) that wait for a free worker of jdk6 or
 * jdk8. The halves stay out of the task queue, so they take no room from the user's tasks and are
 * never rejected. No hook, drain or count of completed tasks sees them. The joining thread runs any
 * half that no worker has started, so a request that is never served costs only parallelism. */
struct help_list {
    struct lock lock; /* Guards first and last. No other lock is taken under it. */
    struct help_request *first, *last;
    /* True if the list is not empty. It is written under the lock. Sequentially consistent: a
     * joiner sets the flag and then looks for an idle worker, while a worker becomes idle and then
     * reads the flag. */
    atomic_bool waiting;
};

struct executor_ops {
    size_t size; /* The size of the design's own executor struct. */
    /* The next two flags mark behaviour in which JDK 1.8 differs from 1.6; see hooks.c. */
    bool abort_reads_counters;
    bool after_hook_sees_errors;
    const struct future_ops *future;
    /* A design provides both of the next two operations or neither. A thread calls them before it
     * sleeps on a future. help_future may run the future's task, and returns whether it did. */
    bool (*help_future)(struct future *future);
    void (*spin_for_future)(struct future *future, int64_t timeout_ns);
    /* Sets up the design's own members. Returns the design's queue, or NULL if memory is short. */
    struct queue *(*init)(struct executor *executor);
    int (*execute)(struct pool *pool, pool_task_fn task, void *arg);
    /* Optional. Queues tasks from the start of the series in one step, and returns how many. It may
     * queue none, for example if the pool is bounded. The caller submits the rest. */
    int (*queue_series)(struct executor *executor, struct task_series series);
    /* Like execute, but applies no rejection policy. Returns 0, ADMIT_REFUSED, ADMIT_NO_THREAD or
     * -ENOMEM. */
    int (*admit)(struct executor *executor, struct pool_task task);
    /* Optional. Starts a worker if there are fewer than `wanted`, and returns whether it did. If
     * first_task is empty, it starts a worker only if tasks are queued. */
    bool (*grow)(struct executor *executor, int wanted, struct pool_task first_task);
    /* Optional, and requires `grow`. Makes an idle worker look for work again, and returns whether
     * this call woke it. The caller holds main_lock. A design with this operation must serve the
     * help list. */
    bool (*interrupt_if_idle)(struct worker *worker);
    void (*run_worker)(struct worker *worker);
    bool (*prestart)(struct executor *executor);
    void (*shutdown)(struct executor *executor);
    int (*shutdown_now)(struct executor *executor, queue_sink_fn sink, void *context);
    /* Optional. A design provides both set_core and set_max, or neither. */
    void (*set_core)(struct executor *executor, int core);
    void (*set_max)(struct executor *executor, int max);
    /* Optional. Called when the keep-alive is lowered or core timeout is turned on. */
    void (*waits_shortened)(struct executor *executor);
    /* Optional. Called when tasks are removed from the queue without a worker taking them. */
    void (*tasks_removed)(struct executor *executor);
    enum executor_state (*run_state)(struct executor *executor);
    int (*pool_size)(struct executor *executor);
    bool (*is_active)(struct worker *worker);
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct executor {
    struct pool pool;
    const struct executor_ops *ops;
    struct queue *queue;
    /* The configuration at creation. The atomics below hold the current settings. */
    struct pool_config config;
    struct executor_hooks hooks; /* The hooks at creation. */
    bool threads_first;
    bool wraps_tasks; /* True if tasks must run hooks, or be counted for threads-first. */

    /* These settings are read without a lock. They are sequentially consistent, like Java's
     * volatile fields. */
    atomic_int core;
    atomic_int max;
    _Atomic(int64_t) keepalive_ns;
    atomic_bool core_timeout;
    atomic_int policy;
    _Atomic(executor_handler_fn) handler;
    _Atomic(executor_factory_fn) factory;

    alignas(CACHE_LINE) struct reentrant_lock main_lock; /* This lock guards the next six fields. */
    struct condition termination;
    /* The worker set is a list, with the oldest worker first. Java does not specify an order. */
    struct worker *workers, *newest_worker;
    int set_size;
    int largest;
    /* The tasks completed by workers that have left the set. */
    int64_t retired_completed;

    struct thread_group threads;

    /* Only grow=threads-first and reject=block use the next two fields (see admission.h). */
    alignas(CACHE_LINE) _Atomic(int64_t) outstanding;
    struct turns turns;

    alignas(CACHE_LINE) struct help_list help;
};

extern const char *const executor_keys[];

int executor_create(const struct executor_ops *ops, const struct pool_design *design,
                    const struct pool_config *config, struct pool **created);
void executor_destroy(struct pool *pool);
int executor_workers(struct pool *pool);

void help_list_add(struct help_list *list, struct help_request *request);
/* Wakes an idle worker to serve the help list, or starts one if the pool may grow. Never waits. */
void executor_call_worker(struct executor *executor);
/* A worker runs this as a task to serve the oldest help request, if one is left. */
void executor_serve_help(void *argument);

/* The caller of the next six functions must hold main_lock. executor_leave_set adds the worker's
 * completed tasks to the pool's total. */
void executor_enter_set(struct executor *executor, struct worker *worker);
void executor_leave_set(struct executor *executor, struct worker *worker);
void executor_note_size(struct executor *executor, int size);
void executor_interrupt_started(struct executor *executor);
struct executor_counters executor_count_workers(struct executor *executor);
void executor_call_terminated_hook(struct executor *executor);

/* Call the next three functions with no lock held. executor_reject calls the rejection handler or
 * applies the policy, and returns the status for execute. */
int executor_reject(struct executor *executor, struct pool_task task);
bool executor_allows_policy(struct executor *executor, enum pool_reject policy);
void executor_note_removal(struct executor *executor, int removed);

/* As in Java, the pool first asks the factory for a worker's thread, and then starts the thread. If
 * either step fails, call worker_abandon to free the worker. A started worker belongs to its
 * thread, and may be freed at any time. */
bool worker_make_thread(struct worker *worker);
bool worker_start_thread(struct worker *worker);
void worker_abandon(struct worker *worker);

/* Runs the task between the before and after hooks. If the task is a future, the caller must have
 * won future_take, and must drop the pool's reference afterwards. */
void worker_run_between_hooks(struct worker *worker, struct pool_task task);
/* Runs a task from the queue of a pool that has hooks or uses threads-first. */
void worker_run_wrapped(struct worker *worker, struct pool_task task);

/* Runs a task, and returns false if the task or a hook failed. In jdk6 and jdk8, the caller holds
 * the worker's run lock. */
static inline bool worker_run_task(struct worker *worker, struct pool_task task)
{
    if (worker->executor->wraps_tasks && task.fn != executor_serve_help)
        worker_run_wrapped(worker, task);
    else
        task.fn(task.arg);
    return !failure_is_set(worker->failure);
}

/* If the help list is not empty, stores the worker's next task in *task and returns true. On entry,
 * *task must be the worker's previous task. The worker alternates between help requests and queued
 * tasks, so that joins cannot starve the queue. */
static inline bool worker_finds_help_wanted(struct executor *executor, struct pool_task *task)
{
    if (!atomic_load(&executor->help.waiting))
        return false;
    if (task->fn == executor_serve_help && queue_poll(executor->queue, task))
        /* This worker may have been woken for the request, so pass the wake-up on. */
        executor_call_worker(executor);
    else
        *task = (struct pool_task){executor_serve_help, executor};
    return true;
}

/* Clears an interrupt that was meant to wake the worker but arrived after it had found a task.
 * Returns whether there was one. If the help list is not empty, wakes another worker, because the
 * interrupt may have come from executor_call_worker. The caller holds the run lock. */
static inline bool worker_drop_interrupt(struct worker *worker)
{
    bool dropped = parker_take_interrupt(&worker->thread.parker);
    if (dropped && atomic_load(&worker->executor->help.waiting))
        executor_call_worker(worker->executor);
    return dropped;
}

static inline void worker_count_task(struct worker *worker)
{
    int64_t completed = atomic_load_explicit(&worker->completed, memory_order_relaxed);
    atomic_store_explicit(&worker->completed, completed + 1, memory_order_relaxed);
}

#endif
