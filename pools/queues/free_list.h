/* The linked queue's nodes, and their way back from consumers to producers.
 *
 * Java allocates a node by bumping a pointer and never frees one. malloc on one thread with free on
 * another costs more than all the rest of the queue, and is no part of either design. So spent
 * nodes, which are still linked in order, go back in batches, under the locks that each side holds
 * anyway. */
#ifndef POOLS_QUEUES_SPARES_H
#define POOLS_QUEUES_SPARES_H

#include "pools/executor/task.h"
#include "pools/sync/platform.h"

enum {
    SPARE_BATCH = 64,
    /* Waiting to be collected; as many again may be ready. Past this, nodes are freed. */
    MOST_SPARES = 8192,
};

struct node {
    struct pool_task task;
    struct node *next;
    const struct parker *offerer; /* Only compared: the thread may be gone. */
};

/* All zero is a stock with no nodes. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding keeps the sides apart. */
struct spares {
    /* Written under the put lock. Relaxed: without the lock, it is read only as a hint. */
    alignas(CACHE_LINE) _Atomic(struct node *) ready;

    /* One consumer at a time pushes, and one producer at a time takes all, so there is no ABA. */
    alignas(CACHE_LINE) _Atomic(struct node *) returned;

    alignas(CACHE_LINE) struct node *batch; /* The take lock guards these three. */
    int batch_size;
    int returned_size;
};

/* Ends the batch at `last`, and returns it to the producers or frees it. */
void spares_return_batch(struct spares *spares, struct node *last);
/* `rest` is the queue's own list, which follows on from the batch. */
void spares_free_all(struct spares *spares, struct node *rest);

/* With no lock: whether spares_take is likely to succeed. */
static inline bool spares_in_stock(struct spares *spares)
{
    return atomic_load_explicit(&spares->ready, memory_order_relaxed) ||
           atomic_load_explicit(&spares->returned, memory_order_relaxed);
}

/* With the put lock held. NULL if there is none. */
static inline struct node *spares_take(struct spares *spares)
{
    struct node *node = atomic_load_explicit(&spares->ready, memory_order_relaxed);
    /* Acquire, paired with spares_return_batch: the consumers have finished with these. */
    if (!node && atomic_load_explicit(&spares->returned, memory_order_relaxed))
        node = atomic_exchange_explicit(&spares->returned, NULL, memory_order_acquire);
    if (node) {
        atomic_store_explicit(&spares->ready, node->next, memory_order_relaxed);
        platform_prefetch_to_write(node->next);
    }
    return node;
}

/* With the take lock held, for each node in the order in which it left the queue. */
static inline void spares_retire(struct spares *spares, struct node *spent)
{
    if (spares->batch_size++ == 0)
        spares->batch = spent;
    if (spares->batch_size == SPARE_BATCH)
        spares_return_batch(spares, spent);
}

#endif
