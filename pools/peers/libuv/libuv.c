/* libuv's work queue. Only the submitting thread, which also runs the event loop, touches the pool.
 * A worker touches only the request that it runs. */
#include "pools/plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* Finished requests can be reused only after a call of uv_run. That call costs a system call, and
 * makes the next finished task write to an eventfd. So requests are allocated in slabs, and uv_run
 * is called at most once per SLAB_REQUESTS tasks. */
enum { SLAB_REQUESTS = 512, MOST_THREADS = 1024 };

struct request {
    uv_work_t work;
    void (*task)(void *);
    void *arg;
    struct request *next_free;
};

struct slab {
    struct slab *next;
    struct request requests[SLAB_REQUESTS];
};

struct pool {
    uv_loop_t loop;
    struct slab *slabs;
    struct request *free_requests;
    int free_count;
};

static void run_request(uv_work_t *work)
{
    struct request *request = (struct request *)work;
    request->task(request->arg);
}

static void put_back(struct pool *pool, struct request *request)
{
    request->next_free = pool->free_requests;
    pool->free_requests = request;
    pool->free_count++;
}

static void finish_request(uv_work_t *work, int status)
{
    (void)status;
    put_back((struct pool *)work->loop, (struct request *)work);
}

static void restock(struct pool *pool)
{
    uv_run(&pool->loop, UV_RUN_NOWAIT);
    struct slab *slab = pool->free_count < SLAB_REQUESTS ? malloc(sizeof *slab) : NULL;
    if (!slab)
        return;
    slab->next = pool->slabs;
    pool->slabs = slab;
    for (int i = 0; i < SLAB_REQUESTS; i++)
        put_back(pool, &slab->requests[i]);
}

void *poolbench_create(int workers)
{
    /* libuv reads UV_THREADPOOL_SIZE once, when the first task is queued. */
    char size[16];
    snprintf(size, sizeof size, "%d", workers);
    struct pool *pool = calloc(1, sizeof *pool);
    if (pool && setenv("UV_THREADPOOL_SIZE", size, 1) == 0 && uv_loop_init(&pool->loop) == 0)
        return pool;
    free(pool);
    return NULL;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct pool *pool = handle;
    if (!pool->free_requests)
        restock(pool);
    struct request *request = pool->free_requests;
    if (!request)
        return UV_ENOMEM;
    pool->free_requests = request->next_free;
    pool->free_count--;
    request->task = task;
    request->arg = arg;
    return uv_queue_work(&pool->loop, &request->work, run_request, finish_request);
}

void poolbench_destroy(void *handle)
{
    struct pool *pool = handle;
    uv_run(&pool->loop, UV_RUN_DEFAULT);
    uv_loop_close(&pool->loop);
    for (struct slab *slab = pool->slabs, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
    free(pool);
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static char library[64];
    snprintf(library, sizeof library, "libuv %s", uv_version_string());
    static const struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .summary = "libuv's work queue, fed by one loop",
        .traits = POOLBENCH_ONE_SUBMITTER | POOLBENCH_ONE_PER_PROCESS,
        .max_workers = MOST_THREADS,
        .library = library,
    };
    return &description;
}
