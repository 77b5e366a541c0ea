/* A task of the user's whose every 500th input takes 20 ms, and whose others take no time. */
#include <stdint.h>
#include <unistd.h>

void *poolbench_task_create(const char *argument);
void poolbench_task_run(void *state, uint64_t index);
int poolbench_task_destroy(void *state);

void *poolbench_task_create(const char *argument)
{
    return (void *)argument;
}

void poolbench_task_run(void *state, uint64_t index)
{
    (void)state;
    if (index % 500 == 499)
        usleep(20000);
}

int poolbench_task_destroy(void *state)
{
    (void)state;
    return 0;
}
