/* ThreadPoolExecutor as designed in JDK 8: the run state and the worker count in one atomic word.
 * jdk6.c has the same sections in the same order.
 *
 * Invariants
 * - ctl changes atomically, mostly with no lock. The state in it only rises.
 * - The worker count rises before a thread exists and falls before the thread ends, so the count
 *   can differ from the size of the worker set. A thread is made and started outside the lock.
 * - A worker retires by a CAS from the ctl value on which it based the decision. So workers retire
 *   one at a time, and stop at core.
 * - An exiting worker starts a replacement if too few workers remain or if its task failed. No
 *   replacement starts once the state is STOP.
 * - A worker holds its run lock around each task. Only shutdown_now and cancel interrupt a worker
 *   that holds its run lock.
 *
 * Lock order: a worker's own run lock (a task may call the pool), main_lock, the queue's locks.
 * Under main_lock, other workers' run locks are only tried, never waited for.
 *
 * ctl is sequentially consistent: execute queues a task and then reads ctl, while shutdown and a
 * leaving worker write ctl and then inspect the queue. At least one side must see the other. */
#include "pools/designs/designs.h"
#include "pools/executor/admission.h"
#include "pools/executor/future_base.h"

#include <errno.h>

/* State */

/* The state is in the top three bits, so a whole ctl can be compared with these constants. */
enum {
    COUNT_SPAN = 1 << 29,
    RUNNING = -COUNT_SPAN,
    SHUTDOWN = 0,
    STOP = COUNT_SPAN,
    TIDYING = 2 * COUNT_SPAN,
    TERMINATED = 3 * COUNT_SPAN,
};

struct jdk8 {
    struct executor base;
    atomic_int ctl;
};

struct jdk8_worker {
    struct worker base;
    /* The lock is created held, so that a worker does not look idle before it has started. */
    struct lock run_lock;
};

static void try_terminate(struct jdk8 *pool);

static int ctl_of(struct jdk8 *pool)
{
    return atomic_load(&pool->ctl);
}

static int state_in(int ctl)
{
    return ctl & -COUNT_SPAN;
}

static int count_in(int ctl)
{
    return ctl & (COUNT_SPAN - 1);
}

static bool change_ctl(struct jdk8 *pool, int seen, int wanted)
{
    return atomic_compare_exchange_strong(&pool->ctl, &seen, wanted);
}

static void raise_state(struct jdk8 *pool, int state)
{
    int ctl;
    do
        ctl = ctl_of(pool);
    while (ctl < state && !change_ctl(pool, ctl, state | count_in(ctl)));
}

/* Adding a worker */

static bool admits_worker(int ctl, struct pool_task first_task)
{
    return state_in(ctl) == RUNNING || (state_in(ctl) == SHUTDOWN && !first_task.fn);
}

static bool reserve_count(struct jdk8 *pool, atomic_int *bound, struct pool_task first_task)
{
    for (;;) {
        int ctl = ctl_of(pool), state = state_in(ctl);
        if (!admits_worker(ctl, first_task) ||
            (state == SHUTDOWN && queue_is_empty(pool->base.queue)))
            return false;
        for (; state_in(ctl) == state; ctl = ctl_of(pool)) {
            if (count_in(ctl) >= atomic_load(bound))
                return false;
            if (change_ctl(pool, ctl, ctl + 1))
                return true;
        }
    }
}

static bool enter_set(struct jdk8 *pool, struct worker *worker)
{
    reentrant_acquire(&pool->base.main_lock);
    bool admitted = admits_worker(ctl_of(pool), worker->first_task);
    if (admitted) {
        executor_enter_set(&pool->base, worker);
        executor_note_size(&pool->base, pool->base.set_size);
    }
    reentrant_release(&pool->base.main_lock);
    return admitted;
}

/* The caller has already counted the new worker in ctl. On failure, this decrements the count
 * again. */
static bool start_worker(struct jdk8 *pool, struct pool_task first_task)
{
    struct jdk8_worker *worker = platform_alloc_lines(sizeof *worker);
    if (worker)
        *worker = (struct jdk8_worker){
            .base = {.executor = &pool->base, .first_task = first_task},
            .run_lock.word = LOCK_HELD,
        };
    bool in_set = worker && worker_make_thread(&worker->base) && enter_set(pool, &worker->base);
    if (in_set && worker_start_thread(&worker->base))
        return true;

    reentrant_acquire(&pool->base.main_lock);
    if (in_set)
        executor_leave_set(&pool->base, &worker->base);
    atomic_fetch_sub(&pool->ctl, 1);
    try_terminate(pool);
    reentrant_release(&pool->base.main_lock);
    if (worker)
        worker_abandon(&worker->base);
    notifier_notify(&pool->base.queue->room);
    return false;
}

/* Unlike the JDK, this starts a worker if the pool is shut down with tasks queued and no worker.
 * That happens if a thread failed to start earlier. It also happens in a race: execute sees a new
 * worker counted in ctl and queues a task for it, and then the shutdown stops that worker from
 * starting. */
static void keep_worker_after_shutdown(struct jdk8 *pool)
{
    struct executor *base = &pool->base;
    atomic_int wanted = base->threads_first ? admission_workers_wanted(base) : 1;
    if (state_in(ctl_of(pool)) == SHUTDOWN && reserve_count(pool, &wanted, (struct pool_task){0}))
        start_worker(pool, (struct pool_task){0});
}

/* Returns 0, ADMIT_REFUSED or ADMIT_NO_THREAD. */
static inline int admit_by_worker(struct jdk8 *pool, atomic_int *bound, struct pool_task first_task)
{
    if (!reserve_count(pool, bound, first_task))
        return ADMIT_REFUSED;
    if (start_worker(pool, first_task))
        return 0;
    if (first_task.fn)
        keep_worker_after_shutdown(pool);
    return ADMIT_NO_THREAD;
}

static bool add_worker_below(struct jdk8 *pool, atomic_int *bound, struct pool_task first_task)
{
    return admit_by_worker(pool, bound, first_task) == 0;
}

static bool jdk8_grow(struct executor *base, int wanted, struct pool_task first_task)
{
    struct jdk8 *pool = (struct jdk8 *)base;
    atomic_int bound = wanted;
    return count_in(ctl_of(pool)) < wanted && (first_task.fn || !queue_is_empty(base->queue)) &&
           add_worker_below(pool, &bound, first_task);
}

/* Termination */

/* The caller holds main_lock. The run lock is not reentrant, so a task that calls into the pool
 * does not interrupt its own worker. */
static bool interrupt_if_idle(struct worker *worker)
{
    struct lock *run_lock = &((struct jdk8_worker *)worker)->run_lock;
    if (parker_is_interrupted(&worker->thread.parker) || !lock_try(run_lock))
        return false;
    parker_interrupt(&worker->thread.parker);
    lock_release(run_lock);
    return true;
}

static void interrupt_idle_workers(struct jdk8 *pool, bool first_only)
{
    reentrant_acquire(&pool->base.main_lock);
    for (struct worker *worker = pool->base.workers; worker; worker = worker->next) {
        interrupt_if_idle(worker);
        if (first_only)
            break;
    }
    reentrant_release(&pool->base.main_lock);
}

static void try_terminate(struct jdk8 *pool)
{
    for (bool terminated = false; !terminated;) {
        int ctl = ctl_of(pool);
        if (ctl < SHUTDOWN || ctl >= TIDYING || (ctl < STOP && !queue_is_empty(pool->base.queue)))
            return;
        if (count_in(ctl) != 0) {
            /* Waking one worker is enough, because each exiting worker wakes the next. */
            interrupt_idle_workers(pool, true);
            return;
        }
        reentrant_acquire(&pool->base.main_lock);
        terminated = change_ctl(pool, ctl, TIDYING);
        if (terminated) {
            executor_call_terminated_hook(&pool->base);
            atomic_store(&pool->ctl, TERMINATED);
            condition_signal_all(&pool->base.termination, &pool->base.main_lock.lock);
        }
        reentrant_release(&pool->base.main_lock);
    }
}

/* The worker's life */

/* Returns false if the worker must exit. The worker count in ctl has then already been
 * decremented. */
static bool get_task(struct jdk8 *pool, struct pool_task *task)
{
    struct executor *base = &pool->base;
    bool timed_out = false;
    for (;;) {
        int ctl = ctl_of(pool), count = count_in(ctl);
        if (ctl >= STOP || (ctl >= SHUTDOWN && queue_is_empty(base->queue))) {
            atomic_fetch_sub(&pool->ctl, 1);
            return false;
        }

        bool timed = atomic_load(&base->core_timeout) || count > atomic_load(&base->core);
        bool surplus = count > atomic_load(&base->max) || (timed && timed_out);
        if (surplus && (count > 1 || queue_is_empty(base->queue))) {
            if (change_ctl(pool, ctl, ctl - 1))
                return false;
            continue;
        }

        if (worker_finds_help_wanted(base, task))
            return true;
        enum wait_result result =
            queue_take(base->queue, task, timed ? atomic_load(&base->keepalive_ns) : FOREVER);
        if (result == WAIT_DONE)
            return true;
        timed_out = result == WAIT_TIMED_OUT;
    }
}

/* Returns false if the task or a hook failed. A failed task still counts as completed. */
static bool run_task(struct jdk8 *pool, struct jdk8_worker *worker, struct pool_task task)
{
    struct parker *self = &worker->base.thread.parker;
    lock_acquire(&worker->run_lock);
    /* Drop an interrupt that was meant for an idle worker, but never one from shutdown_now. */
    if (ctl_of(pool) >= STOP || (worker_drop_interrupt(&worker->base) && ctl_of(pool) >= STOP))
        parker_interrupt(self);
    bool succeeded = worker_run_task(&worker->base, task);
    if (task.fn != executor_serve_help)
        worker_count_task(&worker->base);
    lock_release(&worker->run_lock);
    return succeeded;
}

static int fewest_workers(struct executor *base)
{
    int fewest = atomic_load(&base->core_timeout) ? 0 : atomic_load(&base->core);
    return fewest == 0 && !queue_is_empty(base->queue) ? 1 : fewest;
}

static void exit_worker(struct jdk8 *pool, struct jdk8_worker *worker, bool abrupt)
{
    struct executor *base = &pool->base;
    if (abrupt)
        atomic_fetch_sub(&pool->ctl, 1);
    reentrant_acquire(&base->main_lock);
    executor_leave_set(base, &worker->base);
    reentrant_release(&base->main_lock);
    try_terminate(pool);

    int ctl = ctl_of(pool);
    if (ctl < STOP && (abrupt || count_in(ctl) < fewest_workers(base)))
        add_worker_below(pool, &base->max, (struct pool_task){0});
    admission_note_change(base);
}

static void jdk8_run_worker(struct worker *base)
{
    struct jdk8_worker *worker = (struct jdk8_worker *)base;
    struct jdk8 *pool = (struct jdk8 *)worker->base.executor;
    atomic_store(&worker->base.started, true);
    lock_release(&worker->run_lock);

    struct pool_task task = worker->base.first_task;
    bool succeeded = !task.fn || run_task(pool, worker, task);
    while (succeeded && get_task(pool, &task))
        succeeded = run_task(pool, worker, task);
    exit_worker(pool, worker, !succeeded);
}

/* Execute */

static bool remove_task(struct jdk8 *pool, struct pool_task task)
{
    bool removed = queue_take_back(pool->base.queue, task);
    try_terminate(pool);
    return removed;
}

/* The pool may have been shut down or lost its last worker while the task was being queued. */
__attribute__((always_inline)) static inline int recheck_after_offer(struct jdk8 *pool,
                                                                     struct pool_task task)
{
    int ctl = ctl_of(pool);
    if (ctl >= SHUTDOWN && remove_task(pool, task))
        return ADMIT_REFUSED;
    if (count_in(ctl) == 0)
        add_worker_below(pool, &pool->base.max, (struct pool_task){0});
    return 0;
}

__attribute__((always_inline)) static inline int jdk8_admit(struct executor *base,
                                                            struct pool_task task)
{
    struct jdk8 *pool = (struct jdk8 *)base;
    int ctl = ctl_of(pool);
    if (count_in(ctl) < atomic_load(&base->core)) {
        if (add_worker_below(pool, &base->core, task))
            return 0;
        ctl = ctl_of(pool);
    }

    int offered = ctl < SHUTDOWN ? queue_offer(base->queue, task) : -EAGAIN;
    if (offered == 0)
        return recheck_after_offer(pool, task);
    if (offered != -EAGAIN)
        return offered;

    return admit_by_worker(pool, &base->max, task);
}

static int jdk8_execute(struct pool *handle, pool_task_fn fn, void *arg)
{
    struct executor *base = (struct executor *)handle;
    struct pool_task task = {fn, arg};
    return fn ? admission_conclude(base, task, jdk8_admit(base, task)) : -EINVAL;
}

/* Setters */

static void jdk8_set_core(struct executor *base, int core)
{
    struct jdk8 *pool = (struct jdk8 *)base;
    int raised_by = core - atomic_exchange(&base->core, core);
    if (count_in(ctl_of(pool)) > core) {
        interrupt_idle_workers(pool, false);
    } else if (raised_by > 0) {
        for (int queued = queue_size(base->queue); raised_by > 0 && queued > 0;
             raised_by--, queued--)
            if (!add_worker_below(pool, &base->core, (struct pool_task){0}) ||
                queue_is_empty(base->queue))
                break;
    }
}

static void jdk8_set_max(struct executor *base, int max)
{
    struct jdk8 *pool = (struct jdk8 *)base;
    atomic_store(&base->max, max);
    if (count_in(ctl_of(pool)) > max)
        interrupt_idle_workers(pool, false);
}

static void jdk8_waits_shortened(struct executor *base)
{
    interrupt_idle_workers((struct jdk8 *)base, false);
}

/* The rest of the interface */

static void jdk8_tasks_removed(struct executor *base)
{
    try_terminate((struct jdk8 *)base);
}

static bool jdk8_prestart(struct executor *base)
{
    return add_worker_below((struct jdk8 *)base, &base->core, (struct pool_task){0});
}

static void jdk8_shutdown(struct executor *base)
{
    struct jdk8 *pool = (struct jdk8 *)base;
    reentrant_acquire(&base->main_lock);
    raise_state(pool, SHUTDOWN);
    interrupt_idle_workers(pool, false);
    reentrant_release(&base->main_lock);
    try_terminate(pool);
    keep_worker_after_shutdown(pool);
}

static int jdk8_shutdown_now(struct executor *base, queue_sink_fn sink, void *context)
{
    struct jdk8 *pool = (struct jdk8 *)base;
    reentrant_acquire(&base->main_lock);
    raise_state(pool, STOP);
    executor_interrupt_started(base);
    int drained = queue_drain(base->queue, sink, context);
    reentrant_release(&base->main_lock);
    try_terminate(pool);
    return drained;
}

static enum executor_state jdk8_run_state(struct executor *base)
{
    return (enum executor_state)(state_in(ctl_of((struct jdk8 *)base)) / COUNT_SPAN + 1);
}

/* Reports 0 once the pool has terminated, although exiting workers may still be in the worker
 * set. */
static int jdk8_pool_size(struct executor *base)
{
    reentrant_acquire(&base->main_lock);
    int size = ctl_of((struct jdk8 *)base) >= TIDYING ? 0 : base->set_size;
    reentrant_release(&base->main_lock);
    return size;
}

static bool jdk8_is_active(struct worker *worker)
{
    return lock_is_held(&((struct jdk8_worker *)worker)->run_lock);
}

static struct queue *jdk8_init(struct executor *base)
{
    atomic_init(&((struct jdk8 *)base)->ctl, RUNNING);
    return queue_create(&base->config, QUEUE_ALLOCATE_FIRST);
}

static const struct executor_ops jdk8_ops = {
    .size = sizeof(struct jdk8),
    .abort_reads_counters = true,
    .after_hook_sees_errors = true,
    .future = &jdk8_future_ops,
    .init = jdk8_init,
    .execute = jdk8_execute,
    .admit = jdk8_admit,
    .grow = jdk8_grow,
    .interrupt_if_idle = interrupt_if_idle,
    .run_worker = jdk8_run_worker,
    .prestart = jdk8_prestart,
    .shutdown = jdk8_shutdown,
    .shutdown_now = jdk8_shutdown_now,
    .set_core = jdk8_set_core,
    .set_max = jdk8_set_max,
    .waits_shortened = jdk8_waits_shortened,
    .tasks_removed = jdk8_tasks_removed,
    .run_state = jdk8_run_state,
    .pool_size = jdk8_pool_size,
    .is_active = jdk8_is_active,
};

static int jdk8_create(const struct pool_design *design, const struct pool_config *config,
                       struct pool **created)
{
    return executor_create(&jdk8_ops, design, config, created);
}

const struct pool_design pool_jdk8 = {
    .name = "jdk8",
    .summary = "ThreadPoolExecutor of JDK 1.8: state and worker count in one atomic word",
    .keys = executor_keys,
    .abilities = EXECUTOR_ABILITIES,
    .create = jdk8_create,
    .destroy = executor_destroy,
    .workers = executor_workers,
};
