/* Squares four numbers on a pool of two threads. */
#include <pools/future.h>

#include <stdio.h>

enum { COUNT = 4 };

static void *square(void *arg)
{
    int *number = arg;
    *number *= *number;
    return number;
}

int main(void)
{
    struct pool_config config = pool_config_default(2);
    struct pool *pool;
    if (pool_create(pool_design_find("jdk8"), &config, &pool) != 0)
        return 1;

    int numbers[COUNT] = {1, 2, 3, 4}, submitted = 0, printed = 0;
    struct future *futures[COUNT];
    while (submitted < COUNT && executor_submit(executor_of(pool), square, &numbers[submitted],
                                                &futures[submitted]) == 0)
        submitted++;

    for (int i = 0; i < submitted; i++) {
        void *value;
        if (future_get(futures[i], &value) == 0)
            printed += printf("%d squared is %d\n", i + 1, *(int *)value) > 0;
        future_unref(futures[i]);
    }
    pool_destroy(pool);
    return printed == COUNT ? 0 : 1;
}
