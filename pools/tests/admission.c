/* Tests reject=block and grow=threads-first on real threads. explore/cases/admission.c tests their
 * races. */
#include "pools/designs/designs.h"
#include "pools/executor/executor_base.h"
#include "pools/tests/probe.h"

struct submitter {
    struct executor *executor;
    struct probe probe;
    int status;
    pthread_t thread;
};

static void *submit_probe(void *arg)
{
    struct submitter *self = arg;
    self->status = probe_execute(self->executor, &self->probe);
    return NULL;
}

/* Creates a pool whose only worker is blocked in probes[0], and whose queue is full. */
static struct executor *create_full(const void *design, enum pool_queue queue, struct probe *probes)
{
    struct pool_config config = pool_config_default(1);
    config.reject = POOL_BLOCK;
    config.queue = queue;
    config.capacity = queue == POOL_QUEUE_HANDOFF ? POOL_UNBOUNDED : 1;
    struct executor *executor = probe_executor(design, config);
    probe_occupy(executor, &probes[0]);
    if (queue != POOL_QUEUE_HANDOFF)
        g_assert_cmpint(probe_execute(executor, &probes[1]), ==, 0);
    return executor;
}

static void start_blocked(struct submitter *submitter)
{
    submitter->thread = start_thread(submit_probe, submitter);
    WAIT_UNTIL(submitter->executor->queue->room.word & NOTIFIER_ASLEEP);
}

static void test_wait_ends(const void *design)
{
    enum { ROOM, SHUTDOWN, SHUTDOWN_NOW, ENDINGS };
    for (int i = 0; i < 3 * ENDINGS; i++) {
        struct probe probes[2] = {0};
        struct submitter blocked = {.executor = create_full(design, i / ENDINGS, probes)};
        start_blocked(&blocked);
        int ending = i % ENDINGS;
        if (ending == ROOM)
            probes[0].open = true;
        else if (ending == SHUTDOWN)
            executor_shutdown(blocked.executor);
        else
            executor_shutdown_now(blocked.executor, NULL, NULL);
        pthread_join(blocked.thread, NULL);
        probes[0].open = true;
        probe_destroy(blocked.executor);
        g_assert_cmpint(blocked.status, ==, ending == ROOM ? 0 : -EAGAIN);
        g_assert_cmpint(blocked.probe.fate, ==, ending == ROOM ? RAN : 0);
    }
}

/* The blocked submitter is a task of a second pool, because only a pool's thread can be
 * interrupted. */
static void test_interrupt(const void *design)
{
    struct probe probes[2] = {0};
    struct submitter blocked = {.executor = create_full(design, POOL_QUEUE_LINKED, probes)};
    struct executor *other = probe_executor(design, pool_config_default(1));
    struct future *future;
    g_assert_cmpint(executor_submit(other, submit_probe, &blocked, &future), ==, 0);
    WAIT_UNTIL(blocked.executor->queue->room.word & NOTIFIER_ASLEEP);
    g_assert_true(future_cancel(future, true));
    future_unref(future);
    probe_destroy(other);
    probes[0].open = true;
    probe_destroy(blocked.executor);
    g_assert_cmpint(blocked.status, ==, -EINTR);
    g_assert_cmpint(blocked.probe.fate, ==, 0);
}

static void submit_and_look(void *arg)
{
    struct submitter *self = arg;
    g_assert_cmpint(probe_execute(self->executor, &self->probe), ==, 0);
    g_assert_cmpint(self->probe.fate, ==, RAN);
}

static void test_own_worker_runs_task(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.queue = POOL_QUEUE_HANDOFF;
    struct submitter task = {.executor = probe_executor(design, config)};
    g_assert_cmpint(executor_set_policy(task.executor, POOL_BLOCK), ==, 0);
    submit(executor_pool(task.executor), submit_and_look, &task);
    WAIT_UNTIL(task.probe.fate == RAN);
    probe_destroy(task.executor);
}

static bool refuse_thread(void *context, struct executor_thread *thread)
{
    (void)context, (void)thread;
    return false;
}

static void test_no_thread(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.queue = POOL_QUEUE_HANDOFF;
    config.reject = POOL_BLOCK;
    config.hooks = &(struct executor_hooks){.factory = refuse_thread};
    struct executor *executor = probe_executor(design, config);
    g_assert_cmpint(probe_execute(executor, &(struct probe){0}), ==, -EAGAIN);
    probe_destroy(executor);
}

static void test_threads_first(const void *design)
{
    struct pool_config config = pool_config_default(3);
    config.core = 1;
    config.grow = POOL_THREADS_FIRST;
    struct executor *executor = probe_executor(design, config);
    struct probe quick = {0}, held[4] = {[3].blocks = true};
    for (int done = 1; done <= 5; done++) {
        g_assert_cmpint(probe_execute(executor, &quick), ==, 0);
        WAIT_UNTIL(executor_read_counters(executor).completed == done);
    }
    for (int busy = 1; busy <= 3; busy++) {
        probe_occupy(executor, &held[busy - 1]);
        g_assert_cmpint(executor_pool_size(executor), ==, busy);
    }
    g_assert_cmpint(probe_execute(executor, &held[3]), ==, 0);
    g_assert_cmpint(executor_queue_size(executor), ==, 1);

    g_assert_cmpint(executor_set_max(executor, 8), ==, 0);
    WAIT_UNTIL(held[3].fate == RAN);
    g_assert_cmpint(executor_pool_size(executor), ==, 4);
    executor_shutdown_now(executor, NULL, NULL);
    probe_destroy(executor);
}

static void test_other_designs_refuse(void)
{
    struct pool_config blocking = pool_config_default(1), growing = blocking;
    blocking.reject = POOL_BLOCK;
    growing.grow = POOL_THREADS_FIRST;
    for (const struct pool_design *const *design = pool_designs; *design; design++) {
        bool port = g_str_has_prefix((*design)->name, "jdk");
        g_assert_cmpint(pool_design_problem(*design, &blocking) == NULL, ==,
                        port || *design == &pool_steal);
        g_assert_cmpint(pool_design_problem(*design, &growing) == NULL, ==, port);
    }
    struct executor *steal = probe_executor(&pool_steal, pool_config_default(1));
    g_assert_cmpint(executor_set_policy(steal, POOL_DISCARD_OLDEST), ==, -EINVAL);
    g_assert_cmpint(executor_apply_policy(steal, POOL_DISCARD_OLDEST, probe_task, NULL), ==,
                    -EINVAL);
    probe_destroy(steal);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("wait-ends", test_wait_ends);
    add_for_both("interrupt", test_interrupt);
    add_case("steal", "interrupt", &pool_steal, test_interrupt);
    add_for_both("own-worker-runs-task", test_own_worker_runs_task);
    add_for_both("no-thread", test_no_thread);
    add_for_both("threads-first", test_threads_first);
    g_test_add_func("/other-designs-refuse", test_other_designs_refuse);
    return g_test_run();
}
