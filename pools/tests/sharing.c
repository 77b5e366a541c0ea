/* How many cache lines steal moves between threads for each task, as the threads grow from 2 to 64.
 * The counting build's model gives every thread a core of its own. The tasks sleep, so that all the
 * threads are at work together on a machine of any size. */
#include "pools/counting/events.h"
#include "pools/tests/support.h"

enum { SLEEP_US = 500, TASKS_PER_WORKER = 256 };

/* The limit for each task. If every task wrote to a line that all workers read, 64 workers would
 * far exceed it. */
enum { MOST_TRANSFERS = 10 };

static struct pool *pool;
static atomic_int unfinished;

static void sleep_and_finish(void *unused)
{
    (void)unused;
    g_usleep(SLEEP_US);
    unfinished--;
}

static void flood(int tasks)
{
    for (int i = 0; i < tasks; i++)
        submit(pool, sleep_and_finish, NULL);
}

static void submit_halves(void *tasks)
{
    int count = GPOINTER_TO_INT(tasks);
    for (int i = 0; i < 2 && count > 1; i++)
        submit(pool, submit_halves, GINT_TO_POINTER(count / 2));
    if (count == 1)
        sleep_and_finish(NULL);
}

static void fan_out(int tasks)
{
    submit(pool, submit_halves, GINT_TO_POINTER(tasks));
}

static double transfers_per_task(void (*load)(int tasks), int workers)
{
    const struct pool_design *design = pool_counting_design("steal");
    struct pool_config config = pool_config_default(workers);
    config.prestart = true;
    g_assert_cmpint(design->create(design, &config, &pool), ==, 0);
    int tasks = workers * TASKS_PER_WORKER;
    int64_t before = pool_counting_line_transfers();
    unfinished = tasks;
    load(tasks);
    WAIT_UNTIL(unfinished == 0);
    double per_task = (double)(pool_counting_line_transfers() - before) / tasks;
    design->destroy(pool);
    return per_task;
}

static void test_sharing(const void *name)
{
    for (int workers = 2; workers <= 64; workers *= 2) {
        double per_task = transfers_per_task(g_str_equal(name, "flood") ? flood : fan_out, workers);
        g_test_message("%s, %d workers: %.2f transfers for each task", (const char *)name, workers,
                       per_task);
        g_assert_cmpfloat(per_task, >, 0);
        g_assert_cmpfloat(per_task, <, MOST_TRANSFERS);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    pool_counting_follow_lines();
    add_case("sharing", "flood", "flood", test_sharing);
    add_case("sharing", "fan-out", "fan-out", test_sharing);
    return g_test_run();
}
