/* pool_join and pool_for call the design's own version if it has one, and otherwise the generic one
 * in stand_in.c. */
#include "pools/executor/stand_in.h"

/* The brackets keep the macro of the same name from expanding. */
void(pool_join)(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg)
{
    (pool->design->join ? pool->design->join : stand_in_join)(pool, a, a_arg, b, b_arg);
}

void pool_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg)
{
    if (count > 0)
        (pool->design->loop ? pool->design->loop : stand_in_for)(pool, count, grain ? grain : 1,
                                                                 body, arg);
}

bool pool_design_has_join(const struct pool_design *design)
{
    return design->join != NULL;
}

bool pool_design_has_for(const struct pool_design *design)
{
    return design->loop != NULL;
}
