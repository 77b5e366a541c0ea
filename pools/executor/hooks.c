/* Every call into a user's factory, hooks and handler, and the stock rejection policies. */
#include "pools/executor/admission.h"
#include "pools/executor/future_base.h"

#include <errno.h>

/* Thread factory */

void executor_set_factory(struct executor *executor, executor_factory_fn factory)
{
    atomic_store(&executor->factory, factory);
}

executor_factory_fn executor_factory(struct executor *executor)
{
    return atomic_load(&executor->factory);
}

struct executor_failure executor_thread_work(struct executor_work *work)
{
    struct worker *worker = (struct worker *)work;
    failure_redirect(&worker->failure);
    worker->executor->ops->run_worker(worker);
    failure_redirect(NULL);
    return worker->failure;
}

static void run_thread(struct group_thread *thread)
{
    struct worker *worker = (struct worker *)thread;
    if (worker->made.run)
        worker->made.run(worker->made.data, (struct executor_work *)worker);
    else
        executor_thread_work((struct executor_work *)worker);
}

bool worker_make_thread(struct worker *worker)
{
    struct executor *executor = worker->executor;
    executor_factory_fn factory = executor_factory(executor);
    worker->thread.run = run_thread;
    worker->made.stack = executor->config.stack;
    if (!factory || factory(executor->config.context, &worker->made))
        return true;
    worker->made.abandon = NULL; /* The factory refused, so `abandon` must not be called. */
    return false;
}

bool worker_start_thread(struct worker *worker)
{
    const struct executor_thread *made = &worker->made;
    return (!made->start || made->start(made->data)) &&
           thread_group_start_with_stack(&worker->executor->threads, &worker->thread, made->stack);
}

void worker_abandon(struct worker *worker)
{
    if (worker->made.abandon)
        worker->made.abandon(worker->made.data);
    platform_free(worker);
}

/* Hooks */

static void call_after_hook(struct worker *worker, struct pool_task task)
{
    struct executor *executor = worker->executor;
    if (worker->failure.kind != EXECUTOR_ERROR || executor->ops->after_hook_sees_errors)
        executor->hooks.after(executor->config.context, task.fn, task.arg, worker->failure);
}

void worker_run_between_hooks(struct worker *worker, struct pool_task task)
{
    struct executor *executor = worker->executor;
    struct future *future = future_of(task.fn, task.arg);
    if (executor->hooks.before)
        executor->hooks.before(executor->config.context, task.fn, task.arg);
    bool runs = !failure_is_set(worker->failure);
    if (future)
        (runs ? future_run_taken : future_drop_taken)(future);
    else if (runs)
        task.fn(task.arg);
    else
        executor_drop(executor, task.fn, task.arg);
    if (runs && executor->hooks.after)
        call_after_hook(worker, task);
}

void worker_run_wrapped(struct worker *worker, struct pool_task task)
{
    /* Skip a future that a waiting worker has already run. That worker called the hooks. */
    struct future *future = future_of(task.fn, task.arg);
    if (!future || future_take(future))
        worker_run_between_hooks(worker, task);
    future_unref(future);
    admission_note_ended(worker->executor, 1);
}

/* The hook may run inside a task that shut the pool down. Ignore any failure that the hook reports,
 * so that the task does not fail. */
void executor_call_terminated_hook(struct executor *executor)
{
    if (!executor->hooks.terminated)
        return;
    struct executor_failure *outer = failure_redirect(NULL);
    executor->hooks.terminated(executor->config.context, executor);
    failure_redirect(outer);
}

/* Rejection */

void executor_set_handler(struct executor *executor, executor_handler_fn handler)
{
    atomic_store(&executor->handler, handler);
}

executor_handler_fn executor_handler(struct executor *executor)
{
    return atomic_load(&executor->handler);
}

/* JDK 1.8 reads the pool's counters for its exception's message. The port reads them too and
 * discards the result, so that a rejection takes the same locks. */
static int abort_task(struct executor *executor)
{
    if (executor->ops->abort_reads_counters) {
        reentrant_acquire(&executor->main_lock);
        executor_count_workers(executor);
        reentrant_release(&executor->main_lock);
        queue_size(executor->queue);
    }
    return -EAGAIN;
}

static int run_in_caller(struct pool_task task)
{
    return failure_status(failure_catch(task.fn, task.arg));
}

static int replace_oldest(struct executor *executor, struct pool_task task)
{
    struct pool_task oldest;
    if (queue_evict(executor->queue, &oldest)) {
        executor_drop(executor, oldest.fn, oldest.arg);
        executor_note_removal(executor, 1); /* A shutdown may be waiting for an empty queue. */
    }
    return pool_execute(&executor->pool, task.fn, task.arg);
}

/* Applies reject=block. If the submitter is one of the pool's workers, it runs the task itself. If
 * every worker blocked, none would be left to make room. */
static int block(struct executor *executor, struct pool_task task)
{
    if (executor_is_shutdown(executor))
        return -EAGAIN;
    return thread_group_has_caller(&executor->threads) ? run_in_caller(task)
                                                       : admission_block(executor, task);
}

static int apply_policy(struct executor *executor, enum pool_reject policy, struct pool_task task)
{
    if (policy == POOL_ABORT)
        return abort_task(executor);
    if (policy == POOL_BLOCK)
        return block(executor, task);
    if (policy == POOL_DISCARD || executor_is_shutdown(executor)) {
        executor_drop(executor, task.fn, task.arg);
        return 0;
    }
    return policy == POOL_CALLER_RUNS ? run_in_caller(task) : replace_oldest(executor, task);
}

int executor_apply_policy(struct executor *executor, enum pool_reject policy, pool_task_fn task,
                          void *arg)
{
    if (!task || !executor_allows_policy(executor, policy))
        return -EINVAL;
    return apply_policy(executor, policy, (struct pool_task){task, arg});
}

int executor_reject(struct executor *executor, struct pool_task task)
{
    executor_handler_fn handler = executor_handler(executor);
    if (handler)
        return handler(executor->config.context, executor, task.fn, task.arg);
    return apply_policy(executor, (enum pool_reject)atomic_load(&executor->policy), task);
}
