/* Recycles the linked queue's nodes from consumers to producers.
 *
 * Java allocates a node by bumping a pointer, and never frees one. In C, a malloc on one thread and
 * a free on another would cost more than all the rest of the queue, and would distort the
 * comparison. So consumers return used nodes to the producers in batches. The nodes are still
 * linked in order, and each side already holds its own lock, so recycling needs no further lock. */
#ifndef POOLS_QUEUES_FREE_LIST_H
#define POOLS_QUEUES_FREE_LIST_H

#include "pools/queues/task.h"
#include "pools/sync/platform.h"

enum {
    FREE_BATCH = 64,
    /* `returned` holds at most this many nodes, and further nodes are freed. `ready` may hold as
     * many again. */
    MOST_FREE_NODES = 8192,
};

struct node {
    struct pool_task task;
    struct node *next;
    /* This pointer is only compared, because its thread may have exited. */
    const struct parker *offerer;
};

/* A zeroed struct is an empty list. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct free_list {
    /* The nodes that producers use next. Written under the put lock. Relaxed: without the lock, the
     * pointer is read only as a hint. */
    alignas(CACHE_LINE) _Atomic(struct node *) ready;

    /* The batches that consumers have returned. One consumer at a time pushes, and one producer at
     * a time takes the whole list, so there is no ABA problem. */
    alignas(CACHE_LINE) _Atomic(struct node *) returned;

    /* The take lock guards `batch` and the next two fields. */
    alignas(CACHE_LINE) struct node *batch;
    int batch_size;
    int returned_size;
};

/* Ends the batch at `last`, and returns it to the producers or frees it. */
void free_list_return_batch(struct free_list *free_list, struct node *last);
/* Frees every node. `rest` is the queue's own list of nodes, to which an unfinished batch links. */
void free_list_destroy(struct free_list *free_list, struct node *rest);

/* Returns whether free_list_take is likely to succeed. The caller needs no lock. */
static inline bool free_list_has_nodes(struct free_list *free_list)
{
    return atomic_load_explicit(&free_list->ready, memory_order_relaxed) ||
           atomic_load_explicit(&free_list->returned, memory_order_relaxed);
}

/* Returns a free node, or NULL if there is none. The caller holds the put lock. */
static inline struct node *free_list_take(struct free_list *free_list)
{
    struct node *node = atomic_load_explicit(&free_list->ready, memory_order_relaxed);
    /* Acquire, paired with free_list_return_batch: the consumers have finished with these nodes. */
    if (!node && atomic_load_explicit(&free_list->returned, memory_order_relaxed))
        node = atomic_exchange_explicit(&free_list->returned, NULL, memory_order_acquire);
    if (node) {
        atomic_store_explicit(&free_list->ready, node->next, memory_order_relaxed);
        platform_prefetch_to_write(node->next);
    }
    return node;
}

/* Adds a spent node to the batch. The caller holds the take lock, and retires nodes in the order in
 * which they left the queue. */
static inline void free_list_retire(struct free_list *free_list, struct node *spent)
{
    if (free_list->batch_size++ == 0)
        free_list->batch = spent;
    if (free_list->batch_size == FREE_BATCH)
        free_list_return_batch(free_list, spent);
}

#endif
