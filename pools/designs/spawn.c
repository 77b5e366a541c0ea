/* Starts a new thread for each task, to show the cost that a pool exists to avoid. */
#include "pools/designs/designs.h"
#include "pools/queues/task.h"
#include "pools/sync/thread_group.h"

#include <errno.h>

struct spawn {
    struct pool pool;
    struct thread_group threads;
};

struct spawn_thread {
    struct group_thread thread;
    struct pool_task task;
};

static void run_task(struct group_thread *thread)
{
    struct pool_task task = ((struct spawn_thread *)thread)->task;
    task.fn(task.arg);
}

static int spawn_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    if (!task)
        return -EINVAL;
    struct spawn_thread *spawned = platform_alloc(sizeof *spawned);
    if (!spawned)
        return -ENOMEM;
    *spawned = (struct spawn_thread){.thread.run = run_task, .task = {task, arg}};
    if (thread_group_start(&((struct spawn *)pool)->threads, &spawned->thread))
        return 0;
    platform_free(spawned);
    return -EAGAIN;
}

static int spawn_create(const struct pool_design *design, const struct pool_config *config,
                        struct pool **created)
{
    struct spawn *spawn = platform_alloc_lines(sizeof *spawn);
    if (!spawn)
        return -ENOMEM;
    *spawn = (struct spawn){.pool = {spawn_execute, design}, .threads.stack = config->stack};
    *created = &spawn->pool;
    return 0;
}

static void spawn_destroy(struct pool *pool)
{
    thread_group_join(&((struct spawn *)pool)->threads);
    platform_free(pool);
}

const struct pool_design pool_spawn = {
    .name = "spawn",
    .summary = "A new thread for each task",
    .keys = (const char *const[]){"stack", NULL},
    .abilities = POOL_THREADS | POOL_GROWS,
    .create = spawn_create,
    .destroy = spawn_destroy,
};
