/* A merge sort whose merges are divided too. The input is a shuffle of 0 to n - 1, so the output is
 * right only if each item equals its index. */
#include "workloads/kinds/kernels/kernel.h"

#include "workloads/tasks/random.h"

#include <glib.h>
#include <string.h>

/* A sort or merge of at most SERIAL_ITEMS items runs serially, without pool_join. */
enum { SERIAL_ITEMS = 2048, LARGEST_N = 100000000 };

/* These pointers change only between computations. Calls that run at the same time use different
 * parts of the arrays. */
static uint32_t *shuffled, *items, *spare;

struct run {
    const uint32_t *items;
    size_t count;
};

struct merge {
    struct pool *pool;
    struct run left, right;
    uint32_t *to;
    int64_t joins;
};

/* `from` and `to` hold the same items at the start. At the end, `to` holds them in sorted order. */
struct sort {
    struct pool *pool;
    uint32_t *from, *to;
    size_t count;
    int64_t joins;
};

/* No branch depends on an item, so repeating an input does not train the branch predictor. */
static void merge_serially(struct run left, struct run right, uint32_t *to)
{
    size_t i = 0, j = 0;
    while (i < left.count && j < right.count) {
        uint32_t a = left.items[i], b = right.items[j];
        *to++ = MIN(a, b);
        i += a <= b;
        j += a > b;
    }
    while (i < left.count)
        *to++ = left.items[i++];
    while (j < right.count)
        *to++ = right.items[j++];
}

static size_t count_below(struct run run, uint32_t item)
{
    size_t low = 0, high = run.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (run.items[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void merge(void *arg)
{
    struct merge *given = arg;
    if (given->left.count + given->right.count <= SERIAL_ITEMS) {
        merge_serially(given->left, given->right, given->to);
        return;
    }
    bool left_is_longer = given->left.count >= given->right.count;
    struct run longer = left_is_longer ? given->left : given->right;
    struct run shorter = left_is_longer ? given->right : given->left;
    size_t i = longer.count / 2, j = count_below(shorter, longer.items[i]);
    struct merge a = {given->pool, {longer.items, i}, {shorter.items, j}, given->to, 0};
    struct merge b = {given->pool,
                      {longer.items + i, longer.count - i},
                      {shorter.items + j, shorter.count - j},
                      given->to + i + j,
                      0};
    pool_join(given->pool, merge, &a, merge, &b);
    given->joins = a.joins + b.joins + 1;
}

static void sort(void *arg)
{
    struct sort *given = arg;
    if (given->count < 2)
        return;
    size_t half = given->count / 2;
    struct sort a = {given->pool, given->to, given->from, half, 0};
    struct sort b = {given->pool, given->to + half, given->from + half, given->count - half, 0};
    bool divided = given->count > SERIAL_ITEMS;
    if (divided) {
        pool_join(given->pool, sort, &a, sort, &b);
    } else {
        sort(&a);
        sort(&b);
    }
    struct merge halves = {given->pool, {a.to, a.count}, {b.to, b.count}, given->to, 0};
    merge(&halves);
    given->joins = a.joins + b.joins + halves.joins + divided;
}

static int64_t answer(int n)
{
    return n <= LARGEST_N ? n : -1;
}

static double guess_ns(int n)
{
    return 6 * log2(n) * n;
}

static struct kernel_result compute(struct pool *pool, int n)
{
    struct sort all = {pool, spare, items, n, 0};
    sort(&all);
    return (struct kernel_result){.joins = all.joins};
}

static void open_items(int n, uint64_t seed)
{
    shuffled = g_new0(uint32_t, 3 * (size_t)n);
    items = shuffled + n;
    spare = items + n;
    for (uint32_t i = 1; i < (uint32_t)n; i++) {
        uint64_t place = random_at(seed, i) % (i + 1);
        shuffled[i] = shuffled[place];
        shuffled[place] = i;
    }
}

static void reset(int n)
{
    memcpy(items, shuffled, n * sizeof *items);
    memcpy(spare, shuffled, n * sizeof *spare);
}

static int64_t count_in_place(int n)
{
    int64_t count = 0;
    for (uint32_t i = 0; i < (uint32_t)n; i++)
        count += items[i] == i;
    return count;
}

static void close_items(void)
{
    g_clear_pointer(&shuffled, g_free);
}

const struct kernel kernel_sort = {
    .default_n = 100000,
    .sizes = "from 1 to 100000000",
    .answer = answer,
    .guess_ns = guess_ns,
    .compute = compute,
    .open = open_items,
    .reset = reset,
    .read_answer = count_in_place,
    .close = close_items,
};
