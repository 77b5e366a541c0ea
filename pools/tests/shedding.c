/* Tests max-wait and codel through the public interface. explore/cases/shedding.c tests their
 * races. */
#include "pools/tests/probe.h"

/* Queues a call behind a busy worker for at least `wait_ns`. Returns whether it was dropped. */
static bool drops_after(const void *design, struct pool_config config, int64_t wait_ns)
{
    struct probe holder = {0}, waiter = {0};
    struct executor *executor = probe_executor(design, config);
    probe_occupy(executor, &holder);
    struct future *future = probe_submit(executor, &waiter);
    g_usleep((gulong)wait_ns / 1000);
    holder.open = true;
    int status = future_get(future, NULL);
    future_unref(future);
    probe_destroy(executor);
    g_assert_cmpint(waiter.fate, ==, status == 0 ? RAN : RELEASED);
    g_assert_true(status == 0 || status == -ECANCELED);
    return status != 0;
}

static void test_max_wait(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.max_wait_ns = MILLISECOND;
    g_assert_true(drops_after(design, config, 2 * MILLISECOND));
    config.max_wait_ns = POOL_MAX_WAIT_NS;
    g_assert_false(drops_after(design, config, 2 * MILLISECOND));
}

static void test_codel_waits_for_its_interval(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.codel_ns = MILLISECOND;
    g_assert_true(drops_after(design, config, 21 * MILLISECOND));
    /* This wait is over twice the target, and more than a second short of the interval. */
    config.codel_ns = 70 * MILLISECOND;
    g_assert_false(drops_after(design, config, 150 * MILLISECOND));
}

static void test_refusals(void)
{
    struct pool_config config = pool_config_default(1);
    config.max_wait_ns = MILLISECOND;
    g_assert_nonnull(pool_design_problem(pool_design_find("steal"), &config));
    config.queue = POOL_QUEUE_HANDOFF;
    g_assert_nonnull(pool_design_problem(pool_design_find("jdk8"), &config));
    config.queue = POOL_QUEUE_LIFO;
    g_assert_null(pool_design_problem(pool_design_find("jdk8"), &config));
    config.codel_ns = -1;
    g_assert_nonnull(pool_design_problem(pool_design_find("jdk8"), &config));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("max-wait", test_max_wait);
    add_for_both("codel-waits-for-its-interval", test_codel_waits_for_its_interval);
    g_test_add_func("/refusals", test_refusals);
    return g_test_run();
}
