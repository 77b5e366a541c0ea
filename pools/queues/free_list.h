/* The linked queue's nodes, and their way back from consumers to producers.
 *
 * Java allocates a node by bumping a pointer and never frees one. malloc on one thread with free on
 * another costs more than all the rest of the queue, and is no part of either design. So spent
 * nodes, which are still linked in order, go back in batches, under the locks that each side holds
 * anyway. */
#ifndef POOLS_QUEUES_FREE_LIST_H
#define POOLS_QUEUES_FREE_LIST_H

#include "pools/queues/task.h"
#include "pools/sync/platform.h"

enum {
    FREE_BATCH = 64,
    /* The most nodes in `returned`; further ones are freed. `ready` may hold as many again. */
    MOST_FREE_NODES = 8192,
};

struct node {
    struct pool_task task;
    struct node *next;
    const struct parker *offerer; /* Only compared: the thread may be gone. */
};

/* All zero is an empty list. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding keeps the sides apart. */
struct free_list {
    /* Written under the put lock. Relaxed: without the lock, it is read only as a hint. */
    alignas(CACHE_LINE) _Atomic(struct node *) ready;

    /* One consumer at a time pushes, and one producer at a time takes all, so there is no ABA. */
    alignas(CACHE_LINE) _Atomic(struct node *) returned;

    alignas(CACHE_LINE) struct node *batch; /* The take lock guards these three. */
    int batch_size;
    int returned_size;
};

/* Ends the batch at `last`, and returns it to the producers or frees it. */
void free_list_return_batch(struct free_list *free_list, struct node *last);
/* `rest` is the queue's own list of nodes, to which an unfinished batch still links. */
void free_list_destroy(struct free_list *free_list, struct node *rest);

/* With no lock: whether free_list_take is likely to succeed. */
static inline bool free_list_has_nodes(struct free_list *free_list)
{
    return atomic_load_explicit(&free_list->ready, memory_order_relaxed) ||
           atomic_load_explicit(&free_list->returned, memory_order_relaxed);
}

/* With the put lock held. NULL if there is none. */
static inline struct node *free_list_take(struct free_list *free_list)
{
    struct node *node = atomic_load_explicit(&free_list->ready, memory_order_relaxed);
    /* Acquire, paired with free_list_return_batch: the consumers have finished with these. */
    if (!node && atomic_load_explicit(&free_list->returned, memory_order_relaxed))
        node = atomic_exchange_explicit(&free_list->returned, NULL, memory_order_acquire);
    if (node) {
        atomic_store_explicit(&free_list->ready, node->next, memory_order_relaxed);
        platform_prefetch_to_write(node->next);
    }
    return node;
}

/* With the take lock held, for each node in the order in which it left the queue. */
static inline void free_list_retire(struct free_list *free_list, struct node *spent)
{
    if (free_list->batch_size++ == 0)
        free_list->batch = spent;
    if (free_list->batch_size == FREE_BATCH)
        free_list_return_batch(free_list, spent);
}

#endif
