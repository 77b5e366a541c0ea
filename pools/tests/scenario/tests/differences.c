/* Where the two designs can be told apart without a race. Each test states both answers. */
#include "pools/tests/scenario/rest.h"

#include "pools/designs/designs.h"
#include "pools/executor/executor_base.h"
#include "pools/hooks.h"
#include "pools/tests/scenario/stage.h"
#include "pools/tests/support.h"

#include <string.h>

#define EXPECT(design, value, in_jdk6, in_jdk8) \
    g_assert_cmpint(value, ==, (design) == &pool_jdk6 ? (in_jdk6) : (in_jdk8))

/* Differences that a scenario shows */

#define TWO_BUSY "new 2 2 long linked abort\nexec 0\nexec 1\n"

static const struct row {
    const char *name, *ops;
    const char *jdk6, *jdk8; /* Text that each design's last line of output must contain. */
} rows[] = {
    {"failure/running", TWO_BUSY "fail 0", " pool=1 ", " pool=2 "},
    {"failure/shutdown-with-queue", TWO_BUSY "exec 2\nshutdown\nfail 0",
     " pool=1 active=1 queued=1 ", " pool=2 active=2 queued=0 "},
    {"failure/shutdown-without-queue", TWO_BUSY "shutdown\nfail 0", " pool=1 ", " pool=1 "},
    {"failure/last-with-queue", "new 1 1 long linked abort\nexec 0\nexec 1\nfail 0", " tasks=FR ",
     " tasks=FR "},
    {"failure/last-without-queue", "new 1 1 long linked abort\nexec 0\nfail 0", " pool=0 ",
     " pool=1 "},
    {"failure/completed", TWO_BUSY "fail 0", " completed=0 ", " completed=1 "},
    {"max-lowered", "new 1 2 long sync abort\nexec 0\nexec 1\nset max 1\nrelease 0", " pool=2 ",
     " pool=1 "},
    {"core-lowered", "new 2 2 short linked abort\nprestart\nprestart\nset core 1", " pool=2 ",
     " pool=1 "},
    {"keepalive-shortened", "new 0 1 long sync abort\nexec 0\nrelease 0\nset keepalive short",
     " pool=1 ", " pool=0 "},
    {"core-timeout/at-once", "new 1 1 short linked abort\nprestart\nset coretimeout 1", " pool=1 ",
     " pool=0 "},
    {"core-timeout/next-wait",
     "new 1 1 short linked abort\nprestart\nset coretimeout 1\nexec 0\nrelease 0", " pool=0 ",
     " pool=0 "},
};

static void assert_ends_with(const struct pool_design *design, const char *ops, const char *part)
{
    g_autofree char *script = g_strconcat("scenario s\n", ops, NULL);
    g_autofree char *text = NULL;
    size_t length;
    FILE *input = fmemopen(script, strlen(script), "r"), *output = open_memstream(&text, &length);
    g_assert_true(stage_play(design, input, output, NULL));
    fclose(input);
    fclose(output);
    const char *last = strrchr(g_strchomp(text), '\n') + 1;
    if (!strstr(last, part))
        g_test_fail_printf("%s: no '%s' in: %s", design->name, part, last);
}

static void test_row(const void *data)
{
    const struct row *row = data;
    assert_ends_with(&pool_jdk6, row->ops, row->jdk6);
    assert_ends_with(&pool_jdk8, row->ops, row->jdk8);
}

/* Differences that need hooks, a thread factory or the main lock */

/* Written by one thread at a time, and read at rest. */
static struct seen {
    int after_hooks;
    int terminated_in_hook;
    int pool_size;
    struct parker *held;
} seen;

static struct executor *open_pool(const void *design, int core, struct executor_hooks hooks)
{
    struct pool_config config = pool_config_default(1);
    config.core = core;
    config.keepalive_ns = 0;
    config.hooks = &hooks;
    seen = (struct seen){.terminated_in_hook = -1, .pool_size = -1};
    return executor_of(create(design, config));
}

static void close_pool(struct executor *executor)
{
    pool_destroy(executor_pool(executor));
    rest_await();
}

static void execute_to_rest(struct executor *executor, pool_task_fn task, void *arg)
{
    submit(executor_pool(executor), task, arg);
    rest_await();
}

static void hold(void *unused)
{
    (void)unused;
    seen.held = parker_self();
    parker_park(seen.held);
}

static void let_go(void)
{
    parker_unpark(seen.held);
    rest_await();
}

static void fail_as(void *kind)
{
    executor_task_fail(GPOINTER_TO_INT(kind), 0);
}

static void count_after(void *context, pool_task_fn task, void *arg,
                        struct executor_failure failure)
{
    (void)context, (void)task;
    g_assert_cmpint(failure.kind, ==, GPOINTER_TO_INT(arg));
    seen.after_hooks++;
}

static void test_error(const void *design)
{
    struct executor *executor = open_pool(design, 1, (struct executor_hooks){.after = count_after});
    execute_to_rest(executor, fail_as, GINT_TO_POINTER(EXECUTOR_EXCEPTION));
    g_assert_cmpint(seen.after_hooks, ==, 1);
    execute_to_rest(executor, fail_as, GINT_TO_POINTER(EXECUTOR_ERROR));
    EXPECT(design, seen.after_hooks, 1, 2);
    close_pool(executor);
}

static void ask_if_terminated(void *context, struct executor *executor)
{
    (void)context;
    seen.terminated_in_hook = executor_is_terminated(executor);
}

static void test_terminated_hook(const void *design)
{
    struct executor *executor =
        open_pool(design, 1, (struct executor_hooks){.terminated = ask_if_terminated});
    executor_shutdown(executor);
    EXPECT(design, seen.terminated_in_hook, true, false);
    g_assert_true(executor_is_terminated(executor));
    close_pool(executor);
}

static bool fail_to_start(void *data)
{
    (void)data;
    return false;
}

static bool make_unstartable(void *context, struct executor_thread *thread)
{
    (void)context;
    thread->start = fail_to_start;
    return true;
}

/* After a failed start, the real JDK 6 still counts the thread and never terminates. jdk6 does not
 * copy that defect. */
static void test_failed_start(const void *design)
{
    atomic_int runs = 0;
    struct executor *executor =
        open_pool(design, 1, (struct executor_hooks){.factory = make_unstartable});
    execute_to_rest(executor, count_task, &runs);
    g_assert_cmpint(executor_pool_size(executor), ==, 0);

    executor_set_factory(executor, NULL);
    execute_to_rest(executor, count_task, &runs);
    g_assert_cmpint(runs, ==, 2 * RAN);
    executor_shutdown(executor);
    rest_await();
    g_assert_true(executor_is_terminated(executor));
    close_pool(executor);
}

static bool refuse_thread(void *context, struct executor_thread *thread)
{
    (void)context, (void)thread;
    return false;
}

/* A pool that is shut down, with one task queued and no worker. */
static struct executor *open_stranded(const void *design, atomic_int *runs)
{
    struct executor *executor =
        open_pool(design, 1, (struct executor_hooks){.factory = refuse_thread});
    execute_to_rest(executor, count_task, runs);
    executor_shutdown(executor);
    executor_set_factory(executor, NULL);
    g_assert_true(executor_is_terminating(executor));
    return executor;
}

static void test_remove_last(const void *design)
{
    atomic_int runs = 0;
    struct executor *executor = open_stranded(design, &runs);
    g_assert_true(executor_remove(executor, count_task, &runs));
    rest_await();
    EXPECT(design, executor_is_terminated(executor), false, true);
    close_pool(executor);
}

static void test_prestart_after_shutdown(const void *design)
{
    atomic_int runs = 0;
    struct executor *executor = open_stranded(design, &runs);
    EXPECT(design, executor_prestart(executor), false, true);
    rest_await();
    EXPECT(design, runs, 0, RAN);
    close_pool(executor);
}

static void *read_pool_size(void *executor)
{
    pthread_detach(pthread_self());
    seen.pool_size = executor_pool_size(executor);
    return NULL;
}

static void test_size_locks(const void *design)
{
    struct executor *executor = open_pool(design, 1, (struct executor_hooks){0});
    reentrant_acquire(&executor->main_lock);
    g_assert_true(rest_thread_create(0, read_pool_size, executor));
    rest_await();
    EXPECT(design, seen.pool_size, 0, -1);
    reentrant_release(&executor->main_lock);
    rest_await();
    g_assert_cmpint(seen.pool_size, ==, 0);
    close_pool(executor);
}

/* The main lock keeps a retiring worker in the set, while its holder executes another task. */
static void test_size_above_max(const void *design)
{
    atomic_int runs = 0;
    struct executor *executor = open_pool(design, 0, (struct executor_hooks){0});
    execute_to_rest(executor, hold, NULL);
    reentrant_acquire(&executor->main_lock);
    let_go();
    execute_to_rest(executor, count_task, &runs);
    g_assert_cmpint(executor_max(executor), ==, 1);
    EXPECT(design, executor_pool_size(executor), 1, 2);
    reentrant_release(&executor->main_lock);
    close_pool(executor);
    g_assert_cmpint(runs, ==, RAN);
}

static void hold_then_work(void *data, struct executor_work *work)
{
    hold(data);
    executor_thread_work(work);
}

static bool make_held(void *context, struct executor_thread *thread)
{
    (void)context;
    thread->run = hold_then_work;
    return true;
}

static void test_not_yet_running(const void *design)
{
    struct executor *executor = open_pool(design, 1, (struct executor_hooks){.factory = make_held});
    g_assert_true(executor_prestart(executor));
    rest_await();
    EXPECT(design, executor_read_counters(executor).active, 0, 1);
    let_go();
    g_assert_cmpint(executor_read_counters(executor).active, ==, 0);
    close_pool(executor);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        add_case("scenario", rows[i].name, &rows[i], test_row);
    const struct pool_design *const designs[] = {&pool_jdk6, &pool_jdk8};
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        const struct pool_design *design = designs[i];
        add_case(design->name, "error-and-after-hook", design, test_error);
        add_case(design->name, "terminated-hook", design, test_terminated_hook);
        add_case(design->name, "failed-start", design, test_failed_start);
        add_case(design->name, "remove-last", design, test_remove_last);
        add_case(design->name, "prestart-after-shutdown", design, test_prestart_after_shutdown);
        add_case(design->name, "size-locks", design, test_size_locks);
        add_case(design->name, "size-above-max", design, test_size_above_max);
        add_case(design->name, "not-yet-running", design, test_not_yet_running);
    }
    return g_test_run();
}
