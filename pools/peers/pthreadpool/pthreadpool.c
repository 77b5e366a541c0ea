/* pthreadpool runs only loops. The thread that calls a loop is one of the pool's threads. */
#include "pools/peers/pieces.h"
#include "pools/plugin.h"

#include <pthreadpool.h>

void *poolbench_create(int workers)
{
    return pthreadpool_create((size_t)workers);
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    (void)handle, (void)task, (void)arg;
    return -1;
}

static void run_piece(void *loop, size_t index)
{
    pieces_run(loop, index);
}

/* Pass no flags, so that the workers spin between loops as they do by default. */
void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *arg, uint64_t begin, uint64_t end), void *arg)
{
    struct pieces loop = {count, grain, body, arg};
    pthreadpool_parallelize_1d(handle, run_piece, &loop, pieces_count(&loop), 0);
}

void poolbench_destroy(void *handle)
{
    pthreadpool_destroy(handle);
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static const struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .summary = "pthreadpool, the pool of XNNPACK: loops only",
        .traits = POOLBENCH_LOOPS_ONLY,
        .library = "pthreadpool " VERSION,
    };
    return &description;
}
