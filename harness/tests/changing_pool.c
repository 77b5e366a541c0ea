/* The example pool with a habit that shows only after a while, chosen by defining HABIT. */
// NOLINTBEGIN(bugprone-suspicious-include): the example's own functions are wrapped, not copied.
#define poolbench_execute example_execute
#include "pools/examples/mutex_pool.c"
#undef poolbench_execute
// NOLINTEND(bugprone-suspicious-include)

#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

int poolbench_execute(void *pool, void (*task)(void *), void *arg);

enum {
    AGES,          /* After its first YOUNG_TASKS, the worker sleeps for 15 ms before each. */
    CRASHES_LATER, /* In every process but the first. */
};
static const int habit = HABIT;

enum { YOUNG_TASKS = 100 };

static atomic_long submitted;

static void rest(void *unused)
{
    (void)unused;
    usleep(15000);
}

int poolbench_execute(void *pool, void (*task)(void *), void *arg)
{
    long serial = ++submitted;
    if (habit == AGES && serial > YOUNG_TASKS)
        example_execute(pool, rest, NULL);
    if (habit == CRASHES_LATER && serial == 500 && mkdir("crash-next-time", 0700) != 0)
        abort();
    return example_execute(pool, task, arg);
}
