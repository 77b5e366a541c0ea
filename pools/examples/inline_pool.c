/* The `inline` pool as a plug-in. Comparing the two on `flood` shows what a plug-in call costs. */
#include "pools/plugin.h"

void *poolbench_create(int workers)
{
    (void)workers;
    static char nothing;
    return &nothing;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    (void)handle;
    task(arg);
    return 0;
}

void poolbench_destroy(void *handle)
{
    (void)handle;
}
