/* The example pool with a habit that a sliced trial must cope with, chosen by defining HABIT. */
// NOLINTBEGIN(bugprone-suspicious-include): the example's own functions are wrapped, not copied.
#define poolbench_create example_create
#define poolbench_execute example_execute
#define poolbench_destroy example_destroy
#include "pools/examples/mutex_pool.c"
#undef poolbench_create
#undef poolbench_execute
#undef poolbench_destroy
// NOLINTEND(bugprone-suspicious-include)

#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void *poolbench_create(int workers);
int poolbench_execute(void *pool, void (*task)(void *), void *arg);
void poolbench_destroy(void *pool);

enum {
    SPINS,  /* A thread never rests. It crashes if another process's runs while it has a task. */
    STALLS, /* One task in 50 waits for 1 ms. */
    PAUSES, /* One task in 600 waits for 100 ms: mid-slice, and far past any noise. */
    CRASHES_LATER, /* In every process but the first. */
};
static const int habit = HABIT;

static atomic_int *last_to_run; /* Shared by every process, through a file. */
static atomic_bool stopping;
static atomic_long submitted;
static pthread_t spinner;
static int own_pid;

static void *spin(void *unused)
{
    while (!stopping) {
        *last_to_run = own_pid;
        sched_yield();
    }
    return unused;
}

void *poolbench_create(int workers)
{
    if (habit == SPINS) {
        int fd = open("last-to-run", O_RDWR | O_CREAT, 0600);
        if (fd < 0 || ftruncate(fd, sizeof *last_to_run) != 0)
            return NULL;
        last_to_run = mmap(NULL, sizeof *last_to_run, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        close(fd);
        own_pid = getpid();
        pthread_create(&spinner, NULL, spin, NULL);
    }
    return example_create(workers);
}

static void stall(void *unused)
{
    (void)unused;
    usleep(habit == PAUSES ? 100000 : 1000);
}

int poolbench_execute(void *pool, void (*task)(void *), void *arg)
{
    if ((habit == STALLS && ++submitted % 50 == 0) || (habit == PAUSES && ++submitted % 600 == 100))
        example_execute(pool, stall, NULL);
    if (habit == SPINS) {
        *last_to_run = own_pid;
        sched_yield();
        if (*last_to_run != own_pid)
            abort();
    }
    if (habit == CRASHES_LATER && ++submitted == 500 && mkdir("crash-next-time", 0700) != 0)
        abort();
    return example_execute(pool, task, arg);
}

void poolbench_destroy(void *pool)
{
    stopping = true;
    if (habit == SPINS)
        pthread_join(spinner, NULL);
    example_destroy(pool);
}
