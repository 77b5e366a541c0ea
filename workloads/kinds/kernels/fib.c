/* Computes Fibonacci numbers with no serial cut-off, so nearly all of the time goes to joins. */
#include "workloads/kinds/kernels/kernel.h"

enum { LARGEST_N = 42 };

struct call {
    struct pool *pool;
    int n, sum;
};

/* The alignment keeps the cost of a join independent of the code that is linked before it. */
__attribute__((aligned(64))) static void fib(void *arg)
{
    struct call *call = arg;
    if (call->n < 2) {
        call->sum += call->n;
        return;
    }
    struct call a = {call->pool, call->n - 1, 0}, b = {call->pool, call->n - 2, 0};
    pool_join(call->pool, fib, &a, fib, &b);
    call->sum += a.sum + b.sum;
}

static int64_t fibonacci(int n)
{
    int64_t current = 0, next = 1;
    for (int i = 0; i < n; i++) {
        next += current;
        current = next - current;
    }
    return current;
}

/* The call tree has fibonacci(n + 1) leaves and one join fewer. The count is computed, because
 * counting the joins as they run would slow them. */
static int64_t joins(int n)
{
    return fibonacci(n + 1) - 1;
}

static int64_t answer(int n)
{
    return n <= LARGEST_N ? fibonacci(n) : -1;
}

static double guess_ns(int n)
{
    return 50 * (double)joins(n);
}

static struct kernel_result compute(struct pool *pool, int n)
{
    struct call root = {pool, n, 0};
    fib(&root);
    return (struct kernel_result){root.sum, joins(n)};
}

const struct kernel kernel_fib = {
    .default_n = 25,
    .sizes = "from 1 to 42",
    .answer = answer,
    .guess_ns = guess_ns,
    .compute = compute,
};
