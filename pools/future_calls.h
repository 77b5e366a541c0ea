/* A table of the functions that the futures workload times. The table is needed because the
 * counting build of the library has its own copies of them. This header is private to poolbench,
 * and is not installed. */
#ifndef POOLS_FUTURE_CALLS_H
#define POOLS_FUTURE_CALLS_H

#include "pools/invoke.h"

struct future_calls {
    struct executor *(*executor_of)(struct pool *pool);
    int (*submit)(struct executor *executor, future_fn function, void *arg, struct future **future);
    int (*invoke_all)(struct executor *executor, const struct executor_call *calls, int count,
                      struct future **futures);
    int (*get)(struct future *future, void **value);
    void (*unref)(struct future *future);
};

/* Initialises a struct future_calls with the functions of whichever build expands this macro. */
#define FUTURE_CALLS executor_of, executor_submit, executor_invoke_all, future_get, future_unref

#endif
