/* A recording covers every task of the timed run. */
#include "workloads/runtime/recorder.h"

static int run_in_caller(struct pool *pool, pool_task_fn task, void *arg)
{
    (void)pool;
    task(arg);
    return 0;
}

/* This acts as a worker that is preempted just after it has told the producer that it is done. */
static void end_the_run_and_linger(void *unused)
{
    (void)unused;
    recorder_end_run();
    g_usleep(1000);
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static void test_ends_with_the_last_timed_task(void)
{
    struct pool pool = {.execute = run_in_caller};
    recorder_open(2);
    recorder_start_thread(true);
    recorder_wrap_pool(&pool);
    recorder_begin_run(false);
    pool_execute(&pool, end_the_run_and_linger, NULL);
    g_usleep(1000);
    pool_execute(&pool, do_nothing, NULL);

    struct recording recording = recorder_read();
    g_assert_cmpint(recording.to, ==, recording.tasks[0].end);
    g_assert_cmpint(recording.to, <, recording.tasks[1].start);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recorder/ends-with-the-last-timed-task", test_ends_with_the_last_timed_task);
    return g_test_run();
}
