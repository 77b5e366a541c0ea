/* Tasks and waits that the tests share. The waits have no time limit, because CTest ends a hung
 * test. */
#ifndef POOLS_TESTS_SUPPORT_H
#define POOLS_TESTS_SUPPORT_H

#include "pools/executor.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

#define MILLISECOND INT64_C(1000000)
#define WAIT_UNTIL(condition) \
    while (!(condition))      \
    g_usleep(100)

/* Holds tasks until it is opened. */
struct gate {
    atomic_int entered;
    atomic_bool open;
    atomic_int interrupted;
};

static inline void gate_task(void *arg)
{
    struct gate *gate = arg;
    gate->entered++;
    WAIT_UNTIL(gate->open);
    gate->interrupted += executor_task_interrupted();
}

/* A task's argument is its own counter, so that both outcomes show in one number. */
enum { RAN = 1, RELEASED = 1000 };

static inline void count_task(void *counter)
{
    atomic_fetch_add((atomic_int *)counter, RAN);
}

static inline void count_release(void *context, pool_task_fn task, void *counter)
{
    (void)context;
    g_assert_true(task == count_task);
    atomic_fetch_add((atomic_int *)counter, RELEASED);
}

static inline struct pool *create(const struct pool_design *design, struct pool_config config)
{
    struct pool *pool = NULL;
    config.release = count_release;
    g_assert_cmpint(pool_create(design, &config, &pool), ==, 0);
    return pool;
}

static inline void submit(struct pool *pool, pool_task_fn task, void *arg)
{
    g_assert_cmpint(pool_execute(pool, task, arg), ==, 0);
}

static inline pthread_t start_thread(void *(*run)(void *), void *arg)
{
    pthread_t thread;
    g_assert_cmpint(pthread_create(&thread, NULL, run, arg), ==, 0);
    return thread;
}

static inline void run_threads(int count, void *(*run)(void *), void *arg)
{
    if (count == 0)
        return;
    pthread_t thread = start_thread(run, arg);
    run_threads(count - 1, run, arg);
    pthread_join(thread, NULL);
}

static inline void add_case(const char *group, const char *name, const void *data,
                            GTestDataFunc test)
{
    g_autofree char *path = g_strdup_printf("/%s/%s", group, name);
    g_test_add_data_func(path, data, test);
}

#endif
