/* invokeAll and invokeAny: their results, and that every call runs or is released once. */
#include "pools/tests/probe.h"

enum { CALLS = 3 };

struct batch {
    struct executor *executor;
    struct probe probes[CALLS];
    struct executor_call calls[CALLS];
    struct future *futures[CALLS];
    void *value;
};

static void begin_with(struct batch *batch, const void *design, struct pool_config config)
{
    batch->executor = probe_executor(design, config);
    for (int i = 0; i < CALLS; i++)
        batch->calls[i] = (struct executor_call){probe_function, &batch->probes[i]};
}

static void begin(struct batch *batch, const void *design, int workers)
{
    begin_with(batch, design, pool_config_default(workers));
}

/* A call that blocks ends only by an interrupt, so this hangs unless the batch cancelled it. */
static void end(struct batch *batch)
{
    probe_destroy(batch->executor);
    for (int i = 0; i < CALLS; i++) {
        g_assert_true(batch->probes[i].fate == RAN || batch->probes[i].fate == RELEASED);
        future_unref(batch->futures[i]);
    }
}

static int invoke_all(struct batch *batch, int64_t timeout_ns)
{
    return executor_invoke_all_within(batch->executor, batch->calls, CALLS, timeout_ns,
                                      batch->futures);
}

static int invoke_any(struct batch *batch)
{
    return executor_invoke_any(batch->executor, batch->calls, CALLS, &batch->value);
}

static void test_all(const void *design)
{
    struct batch batch = {.probes[1].failure = {EXECUTOR_EXCEPTION, 5}};
    begin(&batch, design, 2);
    g_assert_cmpint(executor_invoke_all(batch.executor, batch.calls, CALLS, batch.futures), ==, 0);
    for (int i = 0; i < CALLS; i++) {
        g_assert_cmpint(future_get_within(batch.futures[i], 0, &batch.value), ==,
                        i == 1 ? EXECUTOR_TASK_FAILED : 0);
        g_assert_true(i == 1 || batch.value == &batch.probes[i]);
    }
    end(&batch);
}

static void test_all_times_out(const void *design)
{
    for (int64_t timeout_ns = 0; timeout_ns <= 5 * MILLISECOND; timeout_ns += 5 * MILLISECOND) {
        struct batch batch = {
            .probes[0].blocks = true, .probes[1].blocks = true, .probes[2].blocks = true};
        begin(&batch, design, CALLS);
        g_assert_cmpint(invoke_all(&batch, timeout_ns), ==, -ETIMEDOUT);
        for (int i = 0; i < CALLS; i++)
            g_assert_true(future_is_cancelled(batch.futures[i]));
        if (timeout_ns == 0)
            g_assert_cmpint(executor_read_counters(batch.executor).largest_pool_size, ==, 1);
        end(&batch);
    }
}

static void test_interrupted(const void *design)
{
    for (int any = 0; any <= 1; any++) {
        struct batch batch = {.probes[0].blocks = true};
        begin(&batch, design, 1);
        executor_task_interrupt();
        g_assert_cmpint(any ? invoke_any(&batch) : invoke_all(&batch, EXECUTOR_FOREVER), ==,
                        -EINTR);
        g_assert_null(batch.futures[0]);
        end(&batch);
    }
}

static void test_rejected(const void *design)
{
    for (int any = 0; any <= 1; any++) {
        struct batch batch = {0};
        begin(&batch, design, 1);
        executor_shutdown(batch.executor);
        g_assert_cmpint(any ? invoke_any(&batch) : invoke_all(&batch, EXECUTOR_FOREVER), ==,
                        -EAGAIN);
        g_assert_null(batch.futures[0]);
        end(&batch);
    }
}

/* The first call blocks and the second fills the queue, so one of the last two is discarded. */
static void test_all_loses_a_call(const void *design)
{
    for (int oldest = 0; oldest <= 1; oldest++) {
        struct batch batch = {.probes[0].blocks = true};
        struct pool_config config = pool_config_default(1);
        config.capacity = 1;
        config.reject = oldest ? POOL_DISCARD_OLDEST : POOL_DISCARD;
        begin_with(&batch, design, config);
        g_assert_cmpint(invoke_all(&batch, EXECUTOR_FOREVER), ==, -ECANCELED);
        g_assert_null(batch.futures[0]);
        end(&batch);
    }
}

static void *stop_pool(void *executor)
{
    executor_shutdown_now(executor, NULL, NULL);
    return NULL;
}

static void *stop_pool_from_another_thread(void *executor)
{
    pthread_join(start_thread(stop_pool, executor), NULL);
    return NULL;
}

/* The first call blocks and the second is queued. The pool drops the second while the caller runs
 * the third. */
static void test_loss_does_not_interrupt_caller(const void *design)
{
    struct batch batch = {.probes[0].blocks = true, .probes[2].fate = RAN};
    struct pool_config config = pool_config_default(1);
    config.capacity = 1;
    config.reject = POOL_CALLER_RUNS;
    begin_with(&batch, design, config);
    batch.calls[2] = (struct executor_call){stop_pool_from_another_thread, batch.executor};
    g_assert_cmpint(invoke_all(&batch, EXECUTOR_FOREVER), ==, -ECANCELED);
    g_assert_false(executor_task_take_interrupt());
    end(&batch);
}

static void test_any_loses_every_call(const void *design)
{
    struct batch batch = {0};
    begin(&batch, design, 1);
    executor_set_policy(batch.executor, POOL_DISCARD);
    executor_shutdown(batch.executor);
    g_assert_cmpint(invoke_any(&batch), ==, -ECANCELED);
    end(&batch);
}

static void test_any_takes_first_success(const void *design)
{
    struct batch batch = {.probes[0].blocks = true, .probes[1].failure.kind = EXECUTOR_EXCEPTION};
    begin(&batch, design, 2);
    g_assert_cmpint(invoke_any(&batch), ==, 0);
    g_assert_true(batch.value == &batch.probes[2]);
    end(&batch);
}

static void test_any_gives_last_failure(const void *design)
{
    struct batch batch = {0};
    begin(&batch, design, 1);
    for (int i = 0; i < CALLS; i++)
        batch.probes[i].failure = (struct executor_failure){EXECUTOR_EXCEPTION, i + 1};
    g_assert_cmpint(invoke_any(&batch), ==, EXECUTOR_TASK_FAILED);
    g_assert_cmpint(executor_last_failure().code, ==, CALLS);
    end(&batch);
}

/* The caller runs the first call, which has therefore finished before the second is due. */
static void test_any_submits_lazily(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.queue = POOL_QUEUE_HANDOFF;
    config.reject = POOL_CALLER_RUNS;
    struct executor *executor = probe_executor(design, config);
    struct probe busy = {0}, first = {0}, second = {0};
    probe_occupy(executor, &busy);
    const struct executor_call calls[] = {{probe_function, &first}, {probe_function, &second}};
    g_assert_cmpint(executor_invoke_any(executor, calls, 2, NULL), ==, 0);
    g_assert_true(first.fate == RAN && second.fate == RELEASED);
    busy.open = true;
    probe_destroy(executor);
}

static void test_any_times_out(const void *design)
{
    struct batch batch = {0};
    struct probe busy = {0};
    begin(&batch, design, 1);
    probe_occupy(batch.executor, &busy);
    g_assert_cmpint(
        executor_invoke_any_within(batch.executor, batch.calls, CALLS, MILLISECOND, NULL), ==,
        -ETIMEDOUT);
    g_assert_cmpint(executor_purge(batch.executor), ==, 0);
    busy.open = true;
    end(&batch);
    g_assert_cmpint(batch.probes[0].fate, ==, RELEASED);
}

static void test_bad_input(const void *design)
{
    struct batch batch = {0};
    begin(&batch, design, 1);
    g_assert_cmpint(executor_invoke_all(batch.executor, NULL, 0, NULL), ==, 0);
    g_assert_cmpint(executor_invoke_all(batch.executor, NULL, -1, NULL), ==, -EINVAL);
    g_assert_cmpint(executor_invoke_any(batch.executor, NULL, 0, NULL), ==, -EINVAL);
    batch.calls[1].function = NULL;
    g_assert_cmpint(invoke_all(&batch, EXECUTOR_FOREVER), ==, -EINVAL);
    g_assert_cmpint(invoke_any(&batch), ==, -EINVAL);
    probe_destroy(batch.executor);
    g_assert_cmpint(batch.probes[0].fate, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("all", test_all);
    add_for_both("all-times-out", test_all_times_out);
    add_for_both("interrupted", test_interrupted);
    add_for_both("rejected", test_rejected);
    add_for_both("all-loses-a-call", test_all_loses_a_call);
    add_for_both("loss-does-not-interrupt-caller", test_loss_does_not_interrupt_caller);
    add_for_both("any-loses-every-call", test_any_loses_every_call);
    add_for_both("any-takes-first-success", test_any_takes_first_success);
    add_for_both("any-gives-last-failure", test_any_gives_last_failure);
    add_for_both("any-submits-lazily", test_any_submits_lazily);
    add_for_both("any-times-out", test_any_times_out);
    add_for_both("bad-input", test_bad_input);
    return g_test_run();
}
