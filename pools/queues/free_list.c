#include "pools/queues/free_list.h"

static void free_nodes(struct node *node)
{
    for (struct node *next; node; node = next) {
        next = node->next;
        platform_free(node);
    }
}

void free_list_return_batch(struct free_list *free_list, struct node *last)
{
    free_list->batch_size = 0;
    /* Relaxed: we only link to the earlier batches, and never read their nodes. */
    struct node *earlier = atomic_load_explicit(&free_list->returned, memory_order_relaxed);
    if (earlier && free_list->returned_size >= MOST_FREE_NODES) {
        last->next = NULL;
        free_nodes(free_list->batch);
        return;
    }
    /* Release, paired with free_list_take. */
    do
        last->next = earlier;
    while (!atomic_compare_exchange_weak_explicit(&free_list->returned, &earlier, free_list->batch,
                                                  memory_order_release, memory_order_relaxed));
    free_list->returned_size = (earlier ? free_list->returned_size : 0) + FREE_BATCH;
}

void free_list_destroy(struct free_list *free_list, struct node *rest)
{
    free_nodes(free_list->batch_size > 0 ? free_list->batch : rest);
    free_nodes(atomic_load(&free_list->ready));
    free_nodes(atomic_load(&free_list->returned));
}
