/* ThreadPoolExecutor as designed in JDK 6 update 45: one lock around every change to the pool.
 * jdk8.c has the same sections in the same order.
 *
 * Invariants
 * - state and size are written under main_lock and read without that lock. state only rises.
 * - size equals the size of the worker set whenever main_lock is free. A thread is made and started
 *   inside the lock.
 * - A worker that has decided to leave counts in size until it has left. So several workers can
 *   decide to leave at once, and take the pool below core.
 * - The last worker to leave a pool with queued tasks starts another, unless the state is STOP.
 *   Only this rule replaces a worker that exits because its task failed.
 * - A worker holds its run lock around each task. Only shutdown_now and cancel interrupt a worker
 *   that holds its run lock.
 *
 * Lock order: a worker's own run lock (a task may call the pool), main_lock, the queue's locks.
 * Under main_lock, other workers' run locks are only tried, never waited for.
 *
 * state and size are sequentially consistent: execute queues a task and then reads them, while
 * shutdown and a leaving worker write them and then inspect the queue. At least one side must see
 * the other. */
#include "pools/designs/designs.h"
#include "pools/executor/admission.h"
#include "pools/executor/future_base.h"

#include <errno.h>

/* State */

enum { RUNNING, SHUTDOWN, STOP, TERMINATED };
enum { EVERY_WORKER = INT32_MAX };

struct jdk6 {
    struct executor base;
    atomic_int state;
    atomic_int size;
};

struct jdk6_worker {
    struct worker base;
    struct reentrant_lock run_lock;
};

static int state_of(struct jdk6 *pool)
{
    return atomic_load(&pool->state);
}

static int size_of(struct jdk6 *pool)
{
    return atomic_load(&pool->size);
}

static int core_or_one(struct jdk6 *pool)
{
    int core = atomic_load(&pool->base.core);
    return core > 1 ? core : 1;
}

/* The caller holds main_lock. */
static void raise_state(struct jdk6 *pool, int state)
{
    if (state_of(pool) < state)
        atomic_store(&pool->state, state);
}

/* Adding a worker */

/* The caller holds main_lock. Unlike JDK 6, this undoes the addition if the thread fails to
 * start. */
static bool add_worker(struct jdk6 *pool, struct pool_task first_task)
{
    struct jdk6_worker *worker = platform_alloc_lines(sizeof *worker);
    if (!worker)
        return false;
    *worker = (struct jdk6_worker){.base = {.executor = &pool->base, .first_task = first_task}};
    if (!worker_make_thread(&worker->base)) {
        worker_abandon(&worker->base);
        return false;
    }
    executor_enter_set(&pool->base, &worker->base);
    int size = size_of(pool) + 1;
    atomic_store(&pool->size, size);
    if (worker_start_thread(&worker->base)) {
        executor_note_size(&pool->base, size);
        return true;
    }
    executor_leave_set(&pool->base, &worker->base);
    atomic_store(&pool->size, size - 1);
    worker_abandon(&worker->base);
    /* Wake any blocked submitter, which may have been relying on this worker to make room. */
    notifier_notify(&pool->base.queue->room);
    return false;
}

/* Returns 0, ADMIT_REFUSED or ADMIT_NO_THREAD. */
static int admit_by_worker(struct jdk6 *pool, atomic_int *bound, struct pool_task first_task)
{
    int status = ADMIT_REFUSED;
    reentrant_acquire(&pool->base.main_lock);
    if (size_of(pool) < atomic_load(bound) && state_of(pool) == RUNNING)
        status = add_worker(pool, first_task) ? 0 : ADMIT_NO_THREAD;
    reentrant_release(&pool->base.main_lock);
    return status;
}

static bool add_worker_below(struct jdk6 *pool, atomic_int *bound, struct pool_task first_task)
{
    return admit_by_worker(pool, bound, first_task) == 0;
}

static bool jdk6_grow(struct executor *base, int wanted, struct pool_task first_task)
{
    struct jdk6 *pool = (struct jdk6 *)base;
    if (size_of(pool) >= wanted)
        return false;
    reentrant_acquire(&base->main_lock);
    bool needed = first_task.fn ? state_of(pool) == RUNNING
                                : state_of(pool) < STOP && !queue_is_empty(base->queue);
    bool added = needed && size_of(pool) < wanted && add_worker(pool, first_task);
    reentrant_release(&base->main_lock);
    return added;
}

/* Termination */

/* The caller holds main_lock. Returns whether this call woke the worker. Skips the calling worker,
 * which would look idle because its run lock is reentrant. */
static bool interrupt_if_idle(struct worker *worker)
{
    struct reentrant_lock *run_lock = &((struct jdk6_worker *)worker)->run_lock;
    struct parker *parker = &worker->thread.parker;
    if (!reentrant_try(run_lock))
        return false;
    bool wakes =
        atomic_load(&worker->started) && parker != parker_self() && !parker_is_interrupted(parker);
    if (wakes)
        parker_interrupt(parker);
    reentrant_release(run_lock);
    return wakes;
}

static void interrupt_idle_workers(struct jdk6 *pool, int first_few)
{
    reentrant_acquire(&pool->base.main_lock);
    for (struct worker *worker = pool->base.workers; worker && first_few-- > 0;
         worker = worker->next)
        interrupt_if_idle(worker);
    reentrant_release(&pool->base.main_lock);
}

/* The caller holds main_lock. */
static void try_terminate(struct jdk6 *pool)
{
    if (size_of(pool) != 0)
        return;
    int state = state_of(pool);
    if (state < STOP && !queue_is_empty(pool->base.queue)) {
        add_worker(pool, (struct pool_task){0});
    } else if (state == SHUTDOWN || state == STOP) {
        atomic_store(&pool->state, TERMINATED);
        condition_signal_all(&pool->base.termination, &pool->base.main_lock.lock);
        executor_call_terminated_hook(&pool->base);
    }
}

/* The worker's life */

static bool may_exit(struct jdk6 *pool)
{
    reentrant_acquire(&pool->base.main_lock);
    bool may = state_of(pool) >= STOP || queue_is_empty(pool->base.queue) ||
               (atomic_load(&pool->base.core_timeout) && size_of(pool) > core_or_one(pool));
    reentrant_release(&pool->base.main_lock);
    return may;
}

static bool get_task(struct jdk6 *pool, struct pool_task *task)
{
    struct executor *base = &pool->base;
    for (;;) {
        int state = state_of(pool);
        if (state >= STOP)
            return false;
        if (state == RUNNING && worker_finds_help_wanted(base, task))
            return true;

        enum wait_result result;
        if (state == SHUTDOWN)
            result = queue_poll(base->queue, task) ? WAIT_DONE : WAIT_TIMED_OUT;
        else if (size_of(pool) > atomic_load(&base->core) || atomic_load(&base->core_timeout))
            result = queue_take(base->queue, task, atomic_load(&base->keepalive_ns));
        else
            result = queue_take(base->queue, task, FOREVER);
        if (result == WAIT_DONE)
            return true;

        if (result == WAIT_TIMED_OUT && may_exit(pool)) {
            if (state_of(pool) >= SHUTDOWN)
                interrupt_idle_workers(pool, EVERY_WORKER);
            return false;
        }
    }
}

/* Returns false if the task or a hook failed. A failed task is not counted as completed. */
static bool run_task(struct jdk6 *pool, struct jdk6_worker *worker, struct pool_task task)
{
    struct parker *self = &worker->base.thread.parker;
    reentrant_acquire(&worker->run_lock);
    /* Drop an interrupt that was meant for an idle worker, but never one from shutdown_now. */
    if (state_of(pool) >= STOP || (worker_drop_interrupt(&worker->base) && state_of(pool) >= STOP))
        parker_interrupt(self);
    bool succeeded = worker_run_task(&worker->base, task);
    if (succeeded && task.fn != executor_serve_help)
        worker_count_task(&worker->base);
    reentrant_release(&worker->run_lock);
    return succeeded;
}

static void exit_worker(struct jdk6 *pool, struct jdk6_worker *worker)
{
    reentrant_acquire(&pool->base.main_lock);
    executor_leave_set(&pool->base, &worker->base);
    atomic_store(&pool->size, size_of(pool) - 1);
    try_terminate(pool);
    reentrant_release(&pool->base.main_lock);
    admission_note_change(&pool->base);
}

static void jdk6_run_worker(struct worker *base)
{
    struct jdk6_worker *worker = (struct jdk6_worker *)base;
    struct jdk6 *pool = (struct jdk6 *)worker->base.executor;
    atomic_store(&worker->base.started, true);

    struct pool_task task = worker->base.first_task;
    bool succeeded = !task.fn || run_task(pool, worker, task);
    while (succeeded && get_task(pool, &task))
        succeeded = run_task(pool, worker, task);
    exit_worker(pool, worker);
}

/* Execute */

/* Handles a pool that was shut down or lost its last worker while the task was being queued. */
static int repair_after_offer(struct jdk6 *pool, struct pool_task task)
{
    reentrant_acquire(&pool->base.main_lock);
    int state = state_of(pool);
    bool taken_back = state != RUNNING && queue_take_back(pool->base.queue, task);
    if (!taken_back && state < STOP && size_of(pool) < core_or_one(pool) &&
        !queue_is_empty(pool->base.queue))
        add_worker(pool, (struct pool_task){0});
    reentrant_release(&pool->base.main_lock);
    return taken_back ? ADMIT_REFUSED : 0;
}

__attribute__((always_inline)) static inline int jdk6_admit(struct executor *base,
                                                            struct pool_task task)
{
    struct jdk6 *pool = (struct jdk6 *)base;
    if (size_of(pool) < atomic_load(&base->core) && add_worker_below(pool, &base->core, task))
        return 0;

    int offered = state_of(pool) == RUNNING ? queue_offer(base->queue, task) : -EAGAIN;
    if (offered == 0)
        return state_of(pool) != RUNNING || size_of(pool) == 0 ? repair_after_offer(pool, task) : 0;
    if (offered != -EAGAIN)
        return offered;

    return admit_by_worker(pool, &base->max, task);
}

static int jdk6_execute(struct pool *handle, pool_task_fn fn, void *arg)
{
    struct executor *base = (struct executor *)handle;
    struct pool_task task = {fn, arg};
    return fn ? admission_conclude(base, task, jdk6_admit(base, task)) : -EINVAL;
}

/* Setters */

static void jdk6_set_core(struct executor *base, int core)
{
    struct jdk6 *pool = (struct jdk6 *)base;
    reentrant_acquire(&base->main_lock);
    int raised_by = core - atomic_exchange(&base->core, core);
    if (raised_by > 0) {
        for (int queued = queue_size(base->queue); raised_by > 0 && queued > 0;
             raised_by--, queued--)
            if (size_of(pool) >= core || !add_worker(pool, (struct pool_task){0}))
                break;
    } else if (size_of(pool) > core && queue_remaining_capacity(base->queue) == 0) {
        interrupt_idle_workers(pool, -raised_by);
    }
    reentrant_release(&base->main_lock);
}

/* get_task never reads max, so no worker exits when max is lowered. The interrupts only restart the
 * workers' waits. */
static void jdk6_set_max(struct executor *base, int max)
{
    struct jdk6 *pool = (struct jdk6 *)base;
    reentrant_acquire(&base->main_lock);
    int lowered_by = atomic_exchange(&base->max, max) - max;
    if (size_of(pool) > max)
        interrupt_idle_workers(pool, lowered_by);
    reentrant_release(&base->main_lock);
}

/* The rest of the interface */

static bool jdk6_prestart(struct executor *base)
{
    return add_worker_below((struct jdk6 *)base, &base->core, (struct pool_task){0});
}

static void jdk6_shutdown(struct executor *base)
{
    struct jdk6 *pool = (struct jdk6 *)base;
    reentrant_acquire(&base->main_lock);
    raise_state(pool, SHUTDOWN);
    interrupt_idle_workers(pool, EVERY_WORKER);
    try_terminate(pool);
    reentrant_release(&base->main_lock);
}

static int jdk6_shutdown_now(struct executor *base, queue_sink_fn sink, void *context)
{
    struct jdk6 *pool = (struct jdk6 *)base;
    reentrant_acquire(&base->main_lock);
    raise_state(pool, STOP);
    executor_interrupt_started(base);
    int drained = queue_drain(base->queue, sink, context);
    try_terminate(pool);
    reentrant_release(&base->main_lock);
    return drained;
}

static enum executor_state jdk6_run_state(struct executor *base)
{
    static const enum executor_state states[] = {EXECUTOR_RUNNING, EXECUTOR_SHUTDOWN, EXECUTOR_STOP,
                                                 EXECUTOR_TERMINATED};
    return states[state_of((struct jdk6 *)base)];
}

static int jdk6_pool_size(struct executor *base)
{
    return size_of((struct jdk6 *)base);
}

static bool jdk6_is_active(struct worker *worker)
{
    return lock_is_held(&((struct jdk6_worker *)worker)->run_lock.lock);
}

static struct queue *jdk6_init(struct executor *base)
{
    atomic_init(&((struct jdk6 *)base)->state, RUNNING);
    atomic_init(&((struct jdk6 *)base)->size, 0);
    return queue_create(&base->config, QUEUE_ALLOCATE_LOCKED);
}

static const struct executor_ops jdk6_ops = {
    .size = sizeof(struct jdk6),
    .abort_reads_counters = false,
    .after_hook_sees_errors = false,
    .future = &jdk6_future_ops,
    .init = jdk6_init,
    .execute = jdk6_execute,
    .admit = jdk6_admit,
    .grow = jdk6_grow,
    .interrupt_if_idle = interrupt_if_idle,
    .run_worker = jdk6_run_worker,
    .prestart = jdk6_prestart,
    .shutdown = jdk6_shutdown,
    .shutdown_now = jdk6_shutdown_now,
    .set_core = jdk6_set_core,
    .set_max = jdk6_set_max,
    .waits_shortened = NULL,
    .tasks_removed = NULL,
    .run_state = jdk6_run_state,
    .pool_size = jdk6_pool_size,
    .is_active = jdk6_is_active,
};

static int jdk6_create(const struct pool_design *design, const struct pool_config *config,
                       struct pool **created)
{
    return executor_create(&jdk6_ops, design, config, created);
}

const struct pool_design pool_jdk6 = {
    .name = "jdk6",
    .summary = "ThreadPoolExecutor of JDK 1.6: one lock around every change to the pool",
    .keys = executor_keys,
    .abilities = EXECUTOR_ABILITIES,
    .create = jdk6_create,
    .destroy = executor_destroy,
    .workers = executor_workers,
};
