/* A balanced tree of joins. Each leaf does one task's work and sleep. The answer is the number of
 * leaves that ran. */
#include "workloads/kinds/kernels/kernel.h"
#include "workloads/runtime/working_set.h"
#include "workloads/tasks/task.h"

#include <stdalign.h>

enum { DEEPEST = 24, NOMINAL_JOIN_NS = 10 };

/* Every leaf reads this, and nothing writes it during a computation. */
static struct {
    alignas(APART) struct kernel_leaves leaves;
    bool are_empty;
} shared;

/* The root writes this for each computation, so it is kept apart from what the leaves read. */
static struct {
    alignas(APART) uint64_t id;
} next_leaf;

struct subtree {
    struct pool *pool;
    uint64_t first_id;
    int first, leaves; /* `first` counts from the first leaf of this computation. */
    int ran;
};

static void run_leaf(const struct subtree *leaf)
{
    size_t bytes = shared.leaves.set_bytes;
    if (bytes)
        working_set_update(shared.leaves.sets + leaf->first * bytes, bytes);
    task_perform(leaf->first_id + leaf->first);
}

/* The alignment keeps the cost of a join independent of the code that is linked before it. */
__attribute__((aligned(64))) static void run_subtree(void *arg)
{
    struct subtree *tree = arg;
    if (tree->leaves == 1) {
        if (!shared.are_empty)
            run_leaf(tree);
        tree->ran++;
        return;
    }
    int half = tree->leaves / 2;
    struct subtree a = {tree->pool, tree->first_id, tree->first, half, 0};
    struct subtree b = {tree->pool, tree->first_id, tree->first + half, half, 0};
    pool_join(tree->pool, run_subtree, &a, run_subtree, &b);
    tree->ran += a.ran + b.ran;
}

static int64_t answer(int n)
{
    return n <= DEEPEST ? INT64_C(1) << n : -1;
}

static double guess_ns(int n)
{
    return NOMINAL_JOIN_NS * (double)answer(n);
}

static struct kernel_result compute(struct pool *pool, int n)
{
    struct subtree root = {pool, next_leaf.id, 0, 1 << n, 0};
    next_leaf.id += root.leaves;
    run_subtree(&root);
    return (struct kernel_result){root.ran, root.leaves - 1};
}

static void set_leaves(struct kernel_leaves leaves)
{
    shared.leaves = leaves;
    shared.are_empty = task_is_empty();
    next_leaf.id = leaves.first_id;
}

const struct kernel kernel_tree = {
    .default_n = 10,
    .sizes = "from 1 to 24, which is its depth",
    .answer = answer,
    .guess_ns = guess_ns,
    .compute = compute,
    .set_leaves = set_leaves,
};
