/* Counts the nodes of a tree of the Unbalanced Tree Search benchmark. A node's state is a SHA-1
 * digest, which decides how many children the node has, so a scheduler cannot predict which
 * subtrees are large. */
#include "workloads/kinds/kernels/kernel.h"

#include <endian.h>
#include <math.h>
#include <nettle/sha1.h>
#include <string.h>

struct tree {
    uint32_t seed;
    int64_t nodes;
    /* Returns a node's number of children, given a random `u` that is uniform in [0, 1). */
    uint32_t (*children)(int depth, double u);
};

static uint32_t geometric(int depth, double u)
{
    return depth < 10 ? (uint32_t)(log(1 - u) / log(0.8)) : 0;
}

static uint32_t binomial(int depth, double u)
{
    return depth == 0 ? 2000 : u < 0.124875 ? 8 : 0;
}

static const struct tree t1 = {19, 4130071, geometric}, t3 = {42, 4112897, binomial};

struct node {
    struct pool *pool;
    const struct tree *tree;
    int depth;
    uint8_t state[SHA1_DIGEST_SIZE];
};

/* The children [begin, end) of one parent. `result` covers those children and all their
 * descendants. */
struct siblings {
    const struct node *parent;
    uint32_t begin, end;
    struct kernel_result result;
};

/* This is not inlined, because the SHA-1 context would then take stack space at every level of the
 * tree. */
__attribute__((noinline)) static void hash(const uint8_t *bytes, size_t size, uint32_t number,
                                           uint8_t *digest)
{
    struct sha1_ctx context;
    uint32_t big_endian = htobe32(number);
    sha1_init(&context);
    sha1_update(&context, size, bytes);
    sha1_update(&context, sizeof big_endian, (const uint8_t *)&big_endian);
    sha1_digest(&context, SHA1_DIGEST_SIZE, digest);
}

static struct siblings children_of(const struct node *node)
{
    uint32_t bits;
    memcpy(&bits, node->state + 16, sizeof bits);
    double u = (be32toh(bits) & INT32_MAX) * 0x1p-31;
    return (struct siblings){.parent = node, .end = node->tree->children(node->depth, u)};
}

static void visit(void *arg)
{
    struct siblings *given = arg;
    const struct node *parent = given->parent;
    if (given->end - given->begin > 1) {
        uint32_t middle = (given->begin + given->end) / 2;
        struct siblings a = {parent, given->begin, middle, {0}};
        struct siblings b = {parent, middle, given->end, {0}};
        pool_join(parent->pool, visit, &a, visit, &b);
        kernel_add_join(&given->result, a.result, b.result);
        return;
    }
    struct node node = {.pool = parent->pool, .tree = parent->tree, .depth = parent->depth + 1};
    hash(parent->state, sizeof parent->state, given->begin, node.state);
    struct siblings below = children_of(&node);
    if (below.end > 0)
        visit(&below);
    given->result.answer += 1 + below.result.answer;
    given->result.joins += below.result.joins;
}

static int64_t answer(int n)
{
    return n == 1 ? t1.nodes : n == 3 ? t3.nodes : -1;
}

static double guess_ns(int n)
{
    return 150 * (double)answer(n);
}

static struct kernel_result compute(struct pool *pool, int n)
{
    static const uint8_t zeros[16];
    struct node root = {.pool = pool, .tree = n == 1 ? &t1 : &t3};
    hash(zeros, sizeof zeros, root.tree->seed, root.state);
    struct siblings below = children_of(&root);
    visit(&below);
    return (struct kernel_result){1 + below.result.answer, below.result.joins};
}

const struct kernel kernel_uts = {
    .default_n = 1,
    .sizes = "of 1 or 3, for the trees T1 and T3",
    .answer = answer,
    .guess_ns = guess_ns,
    .compute = compute,
};
