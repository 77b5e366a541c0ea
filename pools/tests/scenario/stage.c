/* No lock guards the tasks. The main thread reads them only while the pool is at rest, and a worker
 * touches only the task that it runs or releases. */
#include "pools/tests/scenario/stage.h"

#include "pools/future.h"
#include "pools/hooks.h"
#include "pools/sync/parker.h"
#include "pools/tests/scenario/rest.h"

#include <errno.h>

struct task {
    char state; /* The letter that the output shows for this task. */
    bool must_fail;
    bool released;
    struct parker *runner;
    struct future *future;
};

struct stage {
    struct executor *executor;
    enum pool_reject policy;
    int core; /* The core size that the script asked for, before `fit` reduces it. */
    int rejected;
    atomic_int before, after, terminated; /* Workers count these side by side. */
    atomic_bool start_failed;
    GString *result; /* The result of the current op. */
    int task_count;
    struct task tasks[SCRIPT_MAX_TASKS];
};

static _Thread_local bool is_submitter;

/* What the pool calls */

static void run_task(void *arg)
{
    struct task *task = arg;
    if (is_submitter) {
        task->state = 'C';
        return;
    }
    task->state = 'R';
    task->runner = parker_self();
    if (parker_park_until(task->runner, FOREVER) == WAIT_INTERRUPTED) {
        executor_task_take_interrupt();
        task->state = 'I';
    } else if (task->must_fail) {
        executor_task_fail(EXECUTOR_EXCEPTION, 0);
        task->state = 'F';
    } else {
        task->state = 'D';
    }
}

static void note_released(void *stage, pool_task_fn fn, void *task)
{
    (void)stage, (void)fn;
    ((struct task *)task)->released = true;
}

static void count_before(void *stage, pool_task_fn fn, void *arg)
{
    (void)fn, (void)arg;
    ((struct stage *)stage)->before++;
}

static void count_after(void *stage, pool_task_fn fn, void *arg, struct executor_failure failure)
{
    (void)fn, (void)arg, (void)failure;
    ((struct stage *)stage)->after++;
}

static void count_terminated(void *stage, struct executor *executor)
{
    (void)executor;
    ((struct stage *)stage)->terminated++;
}

static int count_rejection(void *context, struct executor *executor, pool_task_fn fn, void *arg)
{
    struct stage *stage = context;
    stage->rejected++;
    return executor_apply_policy(executor, stage->policy, fn, arg);
}

static void note_failed_start(void *stage)
{
    ((struct stage *)stage)->start_failed = true;
}

static bool watch_thread(void *stage, struct executor_thread *thread)
{
    thread->data = stage;
    thread->abandon = note_failed_start;
    return true;
}

static void list_drained(void *context, pool_task_fn fn, void *arg)
{
    struct stage *stage = context;
    struct future *future = future_of(fn, arg);
    struct task *task = future ? future_arg(future) : arg;
    g_string_append_printf(stage->result, "%s%td", stage->result->len > 1 ? "," : "",
                           task - stage->tasks);
    if (future)
        future_drop(future);
}

/* Java accepts any pool size, but the ports accept at most POOL_MAX_THREADS. No pool here grows to
 * half of that limit. Larger sizes can therefore be reduced, as long as they keep their order and
 * the amount by which core is raised. */

_Static_assert(STAGE_MAX_THREADS < POOL_MAX_THREADS / 2, "a fitted size must be out of reach");

static int fit(int size)
{
    return MIN(size, POOL_MAX_THREADS);
}

static int fit_max(const struct stage *stage, int max)
{
    return max < stage->core ? MIN(max, POOL_MAX_THREADS - 1) : fit(max);
}

static int set_core(struct stage *stage, int core)
{
    if (core > POOL_MAX_THREADS && core > stage->core && stage->core > POOL_MAX_THREADS / 2)
        executor_set_core(stage->executor,
                          MAX(POOL_MAX_THREADS - (core - stage->core), POOL_MAX_THREADS / 2));
    int status = executor_set_core(stage->executor, fit(core));
    if (status == 0)
        stage->core = core;
    return status;
}

/* Ops */

static bool create_pool(struct stage *stage, const struct pool_design *design,
                        struct pool_config config, GError **error)
{
    static const struct executor_hooks hooks = {count_before, count_after, count_terminated,
                                                watch_thread, count_rejection};
    stage->policy = config.reject;
    stage->core = config.core;
    config.core = fit(config.core);
    config.max = fit_max(stage, config.max);
    if (config.queue == POOL_QUEUE_ARRAY)
        /* A queue of this size can never fill, like any larger one. */
        config.capacity = MIN(config.capacity, SCRIPT_MAX_TASKS + 1);
    config.hooks = &hooks;
    config.release = note_released;
    config.context = stage;

    struct pool *pool;
    int status = pool_create(design, &config, &pool);
    if (status == -EINVAL)
        return script_error(error, "the pool refused these arguments; use 0 <= CORE <= MAX, "
                                   "and at least 1 for MAX and for a capacity");
    if (status != 0)
        g_error("cannot create a pool: %s", g_strerror(-status));
    stage->executor = executor_of(pool);
    return true;
}

static const char *add_task(struct stage *stage, bool with_future)
{
    struct task *task = &stage->tasks[stage->task_count++];
    *task = (struct task){.state = '-'};
    int status = with_future ? executor_submit_task(stage->executor, run_task, task, &task->future)
                             : pool_execute(executor_pool(stage->executor), run_task, task);
    if (status != 0 && status != -EAGAIN)
        g_error("cannot execute a task: status %d", status);
    return status == 0 ? "ok" : "rejected";
}

static bool let_go(struct task *task, bool must_fail)
{
    if (task->state != 'R')
        return false;
    task->must_fail = must_fail;
    parker_unpark(task->runner);
    return true;
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static const char *validity(int status)
{
    return status == 0 ? "ok" : "invalid";
}

/* Returns the result, or what is left of it to append. */
static const char *perform(struct stage *stage, const struct op *op)
{
    struct executor *executor = stage->executor;
    struct task *task = &stage->tasks[op->task];
    switch (op->kind) {
    case OP_EXEC:
    case OP_SUBMIT:
        return add_task(stage, op->kind == OP_SUBMIT);
    case OP_RELEASE:
    case OP_FAIL:
        return truth(let_go(task, op->kind == OP_FAIL));
    case OP_CANCEL:
        return truth(task->future && future_cancel(task->future, op->value));
    case OP_REMOVE:
        return truth(task->future ? executor_remove_future(executor, task->future)
                                  : executor_remove(executor, run_task, task));
    case OP_PURGE:
        executor_purge(executor);
        return "ok";
    case OP_PRESTART:
        return truth(executor_prestart(executor));
    case OP_SET_CORE:
        return validity(set_core(stage, (int)op->value));
    case OP_SET_MAX:
        return validity(executor_set_max(executor, fit_max(stage, (int)op->value)));
    case OP_SET_KEEPALIVE:
        return validity(executor_set_keepalive(executor, op->value));
    case OP_SET_CORE_TIMEOUT:
        return validity(executor_set_core_timeout(executor, op->value));
    case OP_SHUTDOWN:
        executor_shutdown(executor);
        return "ok";
    case OP_SHUTDOWN_NOW:
        g_string_assign(stage->result, "[");
        executor_shutdown_now(executor, list_drained, stage);
        return "]";
    default:
        return "ok";
    }
}

/* A cancelled future that never ran is released as it leaves the queue. */
static bool has_cancelled_in_queue(const struct stage *stage)
{
    for (const struct task *task = stage->tasks; task < stage->tasks + stage->task_count; task++)
        if (task->future && future_is_cancelled(task->future) && task->state == '-' &&
            !task->released)
            return true;
    return false;
}

/* Output */

static char future_letter(struct future *future)
{
    if (!future)
        return '.';
    if (future_is_cancelled(future))
        return 'x';
    /* A future that the pool gave up has no outcome either. Java leaves it pending. */
    int status = future_get_within(future, 0, NULL);
    return status == 0 ? 'v' : status == EXECUTOR_TASK_FAILED ? 'e' : 'p';
}

static void print_state(struct stage *stage, const struct executor_counters *counters, FILE *output)
{
    const char *state = executor_is_terminated(stage->executor) ? "terminated"
                        : executor_is_shutdown(stage->executor) ? "terminating"
                                                                : "running";
    fprintf(output,
            "state=%s pool=%d active=%d queued=%d completed=%" G_GINT64_FORMAT
            " largest=%d rejected=%d hooks=%d/%d/%d tasks=",
            state, counters->pool_size, counters->active, counters->queued, counters->completed,
            counters->largest_pool_size, stage->rejected, stage->before, stage->after,
            stage->terminated);
    for (int i = 0; i < stage->task_count; i++)
        putc(stage->tasks[i].state, output);
    fputs(" futures=", output);
    for (int i = 0; i < stage->task_count; i++)
        putc(future_letter(stage->tasks[i].future), output);
    putc('\n', output);
}

/* Playing */

static bool play_op(struct stage *stage, const struct op *op, const char *text, FILE *output,
                    GError **error)
{
    if (op->kind == OP_SET_CORE && op->value > stage->core && has_cancelled_in_queue(stage))
        return script_error(error, "raising core with a cancelled future queued is a race; "
                                   "purge first");
    g_string_truncate(stage->result, 0);
    g_string_append(stage->result, perform(stage, op));
    rest_await();

    struct executor_counters counters = executor_read_counters(stage->executor);
    if (counters.largest_pool_size > STAGE_MAX_THREADS)
        return script_error(error, "more than %d threads at once; use a smaller pool",
                            STAGE_MAX_THREADS);
    if (stage->start_failed)
        return script_error(error, "the system refused a thread; raise its limits (see ulimit), "
                                   "or use a smaller pool");
    fprintf(output, "%s -> %s | ", text, stage->result->str);
    print_state(stage, &counters, output);
    return true;
}

static void end_scenario(struct stage *stage)
{
    if (!stage->executor)
        return;
    executor_shutdown_now(stage->executor, NULL, NULL);
    pool_destroy(executor_pool(stage->executor));
    rest_await();
    for (int i = 0; i < stage->task_count; i++)
        future_unref(stage->tasks[i].future);
    stage->executor = NULL;
    stage->task_count = stage->rejected = 0;
    stage->before = 0;
    stage->after = 0;
    stage->terminated = 0;
}

bool stage_play(const struct pool_design *design, FILE *input, FILE *output, GError **error)
{
    g_autofree struct stage *stage = g_new0(struct stage, 1);
    stage->result = g_string_new(NULL);
    struct script script = {.input = input};
    GError *problem = NULL;
    is_submitter = true;

    for (struct op op; !problem && script_next(&script, &op, &problem);) {
        if (op.kind == OP_SCENARIO) {
            end_scenario(stage);
            fprintf(output, "%s\n", script.text);
        } else if (op.kind != OP_NEW || create_pool(stage, design, op.config, &problem)) {
            play_op(stage, &op, script.text, output, &problem);
        }
    }
    end_scenario(stage);
    script_clear(&script);
    g_string_free(stage->result, true);
    if (!problem)
        return true;
    g_propagate_prefixed_error(error, problem, "line %" G_GINT64_FORMAT ": ", script.line);
    return false;
}
