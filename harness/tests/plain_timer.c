/* Times a pool as an ordinary program would meet it: one process, the public library, no pinning
 * and no warm-up, for seconds. It prints the nanoseconds for each task or loop.
 *
 *   plain-timer POOL WORKERS flood|loop WORK_NS SECONDS */
#include "pools/pool.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BACKLOG = 4096, BATCH = 1024, ITEMS = 1000, GRAIN = 10 };

static long steps; /* Set before any task exists. */
/* One task in each batch adds to it. Relaxed, since it only paces the submitter. */
static alignas(128) atomic_long batches_done;

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void compute(long count)
{
    /* One chain for each thread, or the CPU would overlap the end of a task with the next. */
    static _Thread_local unsigned long chain = 1;
    unsigned long value = chain;
    for (long i = 0; i < count; i++) {
        value = value * value + 3;
        __asm__ volatile("" : "+r"(value));
    }
    chain = value;
}

static void task(void *ends_batch)
{
    compute(steps);
    if (ends_batch)
        atomic_fetch_add_explicit(&batches_done, 1, memory_order_relaxed);
}

static void piece(void *unused, uint64_t begin, uint64_t end)
{
    (void)unused;
    for (; begin < end; begin++)
        compute(steps);
}

static long flood(struct pool *pool, double end)
{
    long batches = 0;
    for (; seconds() < end; batches++) {
        while (batches - atomic_load_explicit(&batches_done, memory_order_relaxed) >=
               BACKLOG / BATCH)
            if (steps > 0)
                nanosleep(&(struct timespec){0, 100000}, NULL);
        for (int i = 1; i <= BATCH; i++)
            if (pool_execute(pool, task, i == BATCH ? &batches_done : NULL) != 0)
                abort();
    }
    return batches * BATCH;
}

static long loop(struct pool *pool, double end)
{
    long loops = 0;
    for (; seconds() < end; loops++)
        pool_for(pool, ITEMS, GRAIN, piece, NULL);
    return loops;
}

int main(int argc, char **argv)
{
    enum { SAMPLE_STEPS = 100000000 };
    const struct pool_design *design = argc == 6 ? pool_design_find(argv[1]) : NULL;
    if (!design) {
        fputs("usage: plain-timer POOL WORKERS flood|loop WORK_NS SECONDS\n", stderr);
        return 2;
    }
    double start = seconds();
    compute(SAMPLE_STEPS);
    steps = (long)(strtod(argv[4], NULL) * 1e-9 * SAMPLE_STEPS / (seconds() - start));

    struct pool_config config = pool_config_default((int)strtol(argv[2], NULL, 10));
    struct pool *pool;
    if (pool_create(design, &config, &pool) != 0)
        return 1;
    start = seconds();
    long done = (strcmp(argv[3], "loop") == 0 ? loop : flood)(pool, start + strtod(argv[5], NULL));
    pool_destroy(pool);
    printf("%.1f\n", (seconds() - start) * 1e9 / (double)done);
    return 0;
}
