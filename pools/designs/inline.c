/* A baseline with no pool at all: the submitter runs the task. Its time is therefore the overhead
 * of the benchmark itself. */
#include "pools/designs/designs.h"
#include "pools/sync/platform.h"

#include <errno.h>

/* The alignment keeps this baseline's cost from depending on where the linker puts the function. */
__attribute__((aligned(64))) static int inline_execute(struct pool *pool, pool_task_fn task,
                                                       void *arg)
{
    (void)pool;
    if (!task)
        return -EINVAL;
    task(arg);
    return 0;
}

static void inline_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg)
{
    (void)pool;
    a(a_arg);
    b(b_arg);
}

static void inline_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body,
                       void *arg)
{
    (void)pool;
    uint64_t begin = 0;
    for (; count - begin > grain; begin += grain)
        body(arg, begin, begin + grain);
    body(arg, begin, count);
}

static int inline_create(const struct pool_design *design, const struct pool_config *config,
                         struct pool **created)
{
    (void)config;
    struct pool *pool = platform_alloc_lines(sizeof *pool);
    if (!pool)
        return -ENOMEM;
    *pool = (struct pool){inline_execute, design};
    *created = pool;
    return 0;
}

static void inline_destroy(struct pool *pool)
{
    platform_free(pool);
}

const struct pool_design pool_inline = {
    .name = "inline",
    .summary = "The submitter runs the task: the harness's own cost",
    .keys = (const char *const[]){NULL},
    .create = inline_create,
    .destroy = inline_destroy,
    .join = inline_join,
    .loop = inline_for,
};
