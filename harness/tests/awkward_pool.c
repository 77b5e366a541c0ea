/* The example pool with one awkward habit, which the build chooses by defining HABIT. */
// NOLINTBEGIN(bugprone-suspicious-include): the example's own functions are wrapped, not copied.
#define poolbench_create example_create
#define poolbench_execute example_execute
#include "pools/examples/mutex_pool.c"
#undef poolbench_create
#undef poolbench_execute
// NOLINTEND(bugprone-suspicious-include)

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

void *poolbench_create(int workers);
int poolbench_execute(void *pool, void (*task)(void *), void *arg);

enum {
    REJECTS_HALF,
    REJECTS_HALF_LATER,
    RUNS_HALF_IN_CALLER,
    FORKS_A_HELPER,
    STARTS_A_DAEMON,
    COUNTS_CPUS,
    CRASHES
};
static const int habit = HABIT;

static atomic_long submitted;

/* Adds a line to a file in the working directory, for the test to read. */
static void note(const char *path, int number)
{
    FILE *file = fopen(path, "a");
    fprintf(file, "%d\n", number);
    fclose(file);
}

static void fork_helper(void)
{
    pid_t helper = fork();
    if (helper == 0 && habit == STARTS_A_DAEMON && setsid() > 0)
        execle("/bin/sleep", "sleep", "60", (char *)NULL, (char *[]){NULL});
    if (helper == 0) {
        sleep(60);
        _exit(0);
    }
    while (habit == STARTS_A_DAEMON && getsid(helper) != helper)
        sched_yield();
    note("helpers", helper);
}

void *poolbench_create(int workers)
{
    if (habit == FORKS_A_HELPER || habit == STARTS_A_DAEMON)
        fork_helper();
    cpu_set_t mask;
    if (habit == COUNTS_CPUS && sched_getaffinity(0, sizeof mask, &mask) == 0)
        note("cpus", CPU_COUNT(&mask));
    return example_create(workers);
}

int poolbench_execute(void *pool, void (*task)(void *), void *arg)
{
    long serial = ++submitted;
    if (habit == CRASHES && serial == 500)
        abort();
    if (serial % 2 == 0 && (habit == REJECTS_HALF || (habit == REJECTS_HALF_LATER && serial > 200)))
        return -1;
    if (serial % 2 == 0 && habit == RUNS_HALF_IN_CALLER) {
        task(arg);
        return 0;
    }
    return example_execute(pool, task, arg);
}
