/* The hooks, the thread factory, the rejection handler, and where a failure goes. */
#include "pools/tests/probe.h"

enum { TASK_CODE = 1, BEFORE_CODE, AFTER_CODE };

struct log {
    bool before_fails, after_fails;
    atomic_bool refuses, start_fails;
    atomic_int before, after, terminated, rejected, made, began, ended, abandoned;
    atomic_int after_code, fatal_code, done_futures, state_in_hook;
};

static void before(void *context, pool_task_fn task, void *arg)
{
    (void)task, (void)arg;
    struct log *log = context;
    log->before++;
    if (log->before_fails)
        executor_task_fail(EXECUTOR_EXCEPTION, BEFORE_CODE);
}

static void after(void *context, pool_task_fn task, void *arg, struct executor_failure failure)
{
    struct log *log = context;
    log->after++;
    log->after_code = failure.code;
    log->done_futures += future_of(task, arg) && future_is_done(future_of(task, arg));
    if (log->after_fails)
        executor_task_fail(EXECUTOR_EXCEPTION, AFTER_CODE);
}

static void terminated(void *context, struct executor *executor)
{
    struct log *log = context;
    log->terminated++;
    log->state_in_hook = (int)executor_run_state(executor);
    g_assert_cmpint(executor_read_counters(executor).pool_size, ==, 0);
}

static bool start(void *log)
{
    return !((struct log *)log)->start_fails;
}

static void run(void *data, struct executor_work *work)
{
    struct log *log = data;
    log->began++;
    log->fatal_code += executor_thread_work(work).code;
    log->ended++;
}

static void abandon(void *log)
{
    ((struct log *)log)->abandoned++;
}

static bool factory(void *context, struct executor_thread *thread)
{
    struct log *log = context;
    *thread = (struct executor_thread){thread->stack, log, start, run, abandon};
    log->made += !log->refuses;
    return !log->refuses;
}

static int handler(void *log, struct executor *executor, pool_task_fn task, void *arg)
{
    ((struct log *)log)->rejected++;
    return executor_apply_policy(executor, executor_policy(executor), task, arg);
}

static struct executor *logged(const void *design, struct log *log)
{
    struct pool_config config = pool_config_default(1);
    config.capacity = 1;
    config.context = log;
    config.hooks = &(struct executor_hooks){before, after, terminated, factory, handler};
    return probe_executor(design, config);
}

static void finish(struct executor *executor, struct log *log)
{
    probe_destroy(executor);
    g_assert_cmpint(log->terminated, ==, 1);
    g_assert_cmpint(log->began, ==, log->ended);
    g_assert_cmpint(log->began + log->abandoned, ==, log->made);
}

static void test_failures(const void *design)
{
    const struct {
        enum executor_failure_kind kind;
        bool before_fails, after_fails;
        int fate, afters, fatal_code;
    } cases[] = {
        {EXECUTOR_EXCEPTION, false, false, RAN, 1, TASK_CODE},
        {EXECUTOR_ERROR, false, false, RAN, is_jdk8(design), TASK_CODE},
        {EXECUTOR_NO_FAILURE, true, false, RELEASED, 0, BEFORE_CODE},
        {EXECUTOR_NO_FAILURE, false, true, RAN, 1, AFTER_CODE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct log log = {.before_fails = cases[i].before_fails,
                          .after_fails = cases[i].after_fails};
        struct executor *executor = logged(design, &log);
        struct probe probe = {.failure = {cases[i].kind, TASK_CODE}};
        g_assert_cmpint(probe_execute(executor, &probe), ==, 0);
        WAIT_UNTIL(log.ended == 1);
        g_assert_cmpint(executor_pool_size(executor), ==, is_jdk8(design));
        g_assert_cmpint(executor_read_counters(executor).completed, ==, is_jdk8(design));
        finish(executor, &log);
        g_assert_cmpint(probe.fate, ==, cases[i].fate);
        g_assert_cmpint(log.after, ==, cases[i].afters);
        g_assert_cmpint(log.after_code, ==, log.after && cases[i].kind ? TASK_CODE : 0);
        g_assert_cmpint(log.fatal_code, ==, cases[i].fatal_code);
        g_assert_cmpint(log.state_in_hook, ==,
                        is_jdk8(design) ? EXECUTOR_TIDYING : EXECUTOR_TERMINATED);
    }
}

/* The submitter keeps no reference, so only the pool keeps the futures alive for the hook. */
static void test_hooks_see_futures(const void *design)
{
    struct log log = {0};
    struct executor *executor = logged(design, &log);
    struct probe failing = {.blocks = true, .failure = {EXECUTOR_ERROR, TASK_CODE}},
                 cancelled = {0};
    future_unref(probe_submit(executor, &failing));
    struct future *future = probe_submit(executor, &cancelled);
    future_cancel(future, false);
    future_unref(future);
    failing.open = true;
    finish(executor, &log);
    g_assert_true(log.before == 2 && log.done_futures == 2 && log.fatal_code == 0);
    g_assert_cmpint(cancelled.fate, ==, RELEASED);
}

static void test_no_thread(const void *design)
{
    for (int refuses = 0; refuses <= 1; refuses++) {
        struct log log = {.refuses = refuses, .start_fails = !refuses};
        struct executor *executor = logged(design, &log);
        struct probe queued = {0}, rejected = {0};
        g_assert_cmpint(probe_execute(executor, &queued), ==, 0);
        g_assert_cmpint(probe_execute(executor, &rejected), ==, -EAGAIN);
        g_assert_cmpint(executor_pool_size(executor), ==, 0);
        g_assert_cmpint(log.abandoned > 0, ==, !refuses);

        g_assert_true(executor_factory(executor) == factory);
        executor_set_factory(executor, NULL);
        g_assert_true(executor_prestart(executor));
        finish(executor, &log);
        g_assert_true(queued.fate == RAN && rejected.fate == 0 && log.began == 0);
    }
}

static void test_handler(const void *design)
{
    struct log log = {0};
    struct executor *executor = logged(design, &log);
    struct probe busy = {0}, probes[4] = {0};
    probe_occupy(executor, &busy);
    g_assert_cmpint(probe_execute(executor, &probes[0]), ==, 0);
    g_assert_cmpint(probe_execute(executor, &probes[1]), ==, -EAGAIN);
    g_assert_cmpint(executor_set_policy(executor, POOL_DISCARD_OLDEST), ==, 0);
    g_assert_cmpint(probe_execute(executor, &probes[2]), ==, 0);
    g_assert_true(executor_handler(executor) == handler);
    executor_set_handler(executor, NULL);
    g_assert_cmpint(probe_execute(executor, &probes[3]), ==, 0);
    busy.open = true;
    finish(executor, &log);
    g_assert_cmpint(log.rejected, ==, 2);
    const int fates[] = {RELEASED, 0, RELEASED, RAN};
    for (int i = 0; i < 4; i++)
        g_assert_cmpint(probes[i].fate, ==, fates[i]);
}

/* This runs on the only worker. The first task fills the queue, so the second runs on this
 * thread. */
static void *overfill(void *executor)
{
    static struct probe filler, failing = {.failure = {EXECUTOR_EXCEPTION, TASK_CODE}};
    g_assert_cmpint(probe_execute(executor, &filler), ==, 0);
    g_assert_cmpint(probe_execute(executor, &failing), ==, EXECUTOR_TASK_FAILED);
    g_assert_cmpint(executor_last_failure().code, ==, TASK_CODE);
    return NULL;
}

static void test_caller_run_failure(const void *design)
{
    struct log log = {0};
    struct executor *executor = logged(design, &log);
    g_assert_cmpint(executor_set_policy(executor, POOL_CALLER_RUNS), ==, 0);
    struct future *future;
    g_assert_cmpint(executor_submit(executor, overfill, executor, &future), ==, 0);
    g_assert_cmpint(future_get(future, NULL), ==, 0);
    future_unref(future);
    finish(executor, &log);
    g_assert_true(log.before == 2 && log.fatal_code == 0);
}

static void test_single_after_failure(void)
{
    for (int restart = 0; restart <= 1; restart++) {
        struct pool_config config = pool_config_default(1);
        config.restart = restart;
        config.release = probe_release;
        struct pool *pool;
        g_assert_cmpint(pool_create(pool_design_find("single"), &config, &pool), ==, 0);
        struct probe failing = {.failure.kind = EXECUTOR_EXCEPTION}, next = {0};
        submit(pool, probe_task, &failing);
        submit(pool, probe_task, &next);
        pool_destroy(pool);
        g_assert_cmpint(next.fate, ==, restart ? RAN : RELEASED);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("failures", test_failures);
    add_for_both("hooks-see-futures", test_hooks_see_futures);
    add_for_both("no-thread", test_no_thread);
    add_for_both("handler", test_handler);
    add_for_both("caller-run-failure", test_caller_run_failure);
    g_test_add_func("/single/after-failure", test_single_after_failure);
    return g_test_run();
}
