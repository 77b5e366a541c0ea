/* Counts the ways to place n queens. If a row has several free squares, the search forks: one half
 * of the join tries the first square, and the other half tries the rest. */
#include "workloads/kinds/kernels/kernel.h"

#include <math.h>

static const int solutions[] = {1,  1,   0,   0,    2,     10,    4,      40,
                                92, 352, 724, 2680, 14200, 73712, 365596, 2279184};

/* Each mask has a bit for each square of the current row. */
struct board {
    struct pool *pool;
    uint32_t free_columns, left_attacks, right_attacks;
    uint32_t choices;
    struct kernel_result result;
};

static void search(void *arg)
{
    struct board *given = arg;
    struct board a = *given;
    a.result = (struct kernel_result){0};
    while (a.choices && !(a.choices & (a.choices - 1))) {
        a.free_columns ^= a.choices;
        a.left_attacks = (a.left_attacks | a.choices) << 1;
        a.right_attacks = (a.right_attacks | a.choices) >> 1;
        a.choices = a.free_columns & ~(a.left_attacks | a.right_attacks);
    }
    if (!a.choices) {
        given->result.answer += !a.free_columns;
        return;
    }
    struct board b = a;
    b.choices &= b.choices - 1;
    a.choices ^= b.choices;
    pool_join(a.pool, search, &a, search, &b);
    kernel_add_join(&given->result, a.result, b.result);
}

static int64_t answer(int n)
{
    return n < (int)(sizeof solutions / sizeof *solutions) ? solutions[n] : -1;
}

static double guess_ns(int n)
{
    return 20e6 * pow(5.5, n - 12);
}

static struct kernel_result compute(struct pool *pool, int n)
{
    uint32_t row = (1U << n) - 1;
    struct board empty = {.pool = pool, .free_columns = row, .choices = row};
    search(&empty);
    return empty.result;
}

const struct kernel kernel_nqueens = {
    .default_n = 11,
    .sizes = "from 1 to 15",
    .answer = answer,
    .guess_ns = guess_ns,
    .compute = compute,
};
