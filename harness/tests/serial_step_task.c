/* A task of the user's that sleeps for 14 ms, and then for 2 ms more under a lock. Sleepers need no
 * CPU, so on any machine the throughput rises up to 8 workers and no further. */
#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

void *poolbench_task_create(const char *argument);
void poolbench_task_run(void *state, uint64_t index);
int poolbench_task_destroy(void *state);

void *poolbench_task_create(const char *argument)
{
    (void)argument;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    return &lock;
}

void poolbench_task_run(void *state, uint64_t index)
{
    (void)index;
    usleep(14000);
    pthread_mutex_lock(state);
    usleep(2000);
    pthread_mutex_unlock(state);
}

int poolbench_task_destroy(void *state)
{
    (void)state;
    return 0;
}
