/* A kernel is a computation that divides itself with pool_join. Each half of a join returns its
 * results in its own argument, so no two threads write the same data. */
#ifndef WORKLOADS_KINDS_KERNELS_KERNEL_H
#define WORKLOADS_KINDS_KERNELS_KERNEL_H

#include "pools/pool.h"

struct kernel_result {
    int64_t answer, joins;
};

/* The input of a kernel whose leaves each do one task's work and sleep. */
struct kernel_leaves {
    uint64_t first_id; /* The first leaf's id. The ids keep counting up across computations. */
    char *sets;        /* A working set for each leaf of a computation, or NULL. */
    size_t set_bytes;
};

struct kernel {
    int default_n;
    const char *sizes; /* Describes the valid values of n, for error messages. */
    /* Returns the right answer, or -1 if n is not valid. */
    int64_t (*answer)(int n);
    /* Estimates the time of one computation on one thread. */
    double (*guess_ns)(int n);
    /* Runs one computation. The caller is a task of the pool, and only one computation runs at a
     * time. */
    struct kernel_result (*compute)(struct pool *pool, int n);

    /* A kernel that works on input data sets all four functions below; other kernels leave them
     * NULL. They are not timed. */
    void (*open)(int n, uint64_t seed);
    void (*reset)(int n);
    int64_t (*read_answer)(int n); /* Its result replaces the answer that `compute` returned. */
    void (*close)(void);

    /* This is NULL unless each of the kernel's leaves does one task's work and sleep. The answer of
     * such a kernel is its number of leaves. The function is called between computations. */
    void (*set_leaves)(struct kernel_leaves leaves);
};

extern const struct kernel kernel_fib, kernel_nqueens, kernel_uts, kernel_sort, kernel_tree;

/* Adds the results of a join's two halves to `sum`. Using += makes the answer wrong if a half ran
 * twice, which exposes the bug. */
static inline void kernel_add_join(struct kernel_result *sum, struct kernel_result a,
                                   struct kernel_result b)
{
    sum->answer += a.answer + b.answer;
    sum->joins += a.joins + b.joins + 1;
}

#endif
