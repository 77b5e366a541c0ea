/* A computation that divides itself with pool_join. Each half returns its results in its argument,
 * so a kernel shares nothing that it writes. */
#ifndef WORKLOADS_KINDS_KERNELS_KERNEL_H
#define WORKLOADS_KINDS_KERNELS_KERNEL_H

#include "pools/pool.h"

struct kernel_result {
    int64_t answer, joins;
};

struct kernel {
    int default_n;
    const char *sizes; /* Describes the valid values of n, for error messages. */
    /* Returns the right answer, or -1 if n is not valid. */
    int64_t (*answer)(int n);
    /* Roughly what one computation takes on one thread. */
    double (*guess_ns)(int n);
    /* Called from a task of the pool, for one computation at a time. */
    struct kernel_result (*compute)(struct pool *pool, int n);

    /* A kernel with data has all four of these, and any other has none. They are not timed. */
    void (*open)(int n, uint64_t seed);
    void (*reset)(int n);
    int64_t (*read_answer)(int n); /* Replaces the answer that compute returned. */
    void (*close)(void);
};

extern const struct kernel kernel_fib, kernel_nqueens, kernel_uts, kernel_sort;

/* Adds up the results of a join's halves. With +=, a half that ran twice spoils the answer. */
static inline void kernel_add_join(struct kernel_result *sum, struct kernel_result a,
                                   struct kernel_result b)
{
    sum->answer += a.answer + b.answer;
    sum->joins += a.joins + b.joins + 1;
}

#endif
