#include "pools/queues/spares.h"

static void free_list(struct node *node)
{
    for (struct node *next; node; node = next) {
        next = node->next;
        platform_free(node);
    }
}

void spares_return_batch(struct spares *spares, struct node *last)
{
    spares->batch_size = 0;
    /* Relaxed: the earlier batches are only linked to, not read. */
    struct node *earlier = atomic_load_explicit(&spares->returned, memory_order_relaxed);
    if (earlier && spares->returned_size >= MOST_SPARES) {
        last->next = NULL;
        free_list(spares->batch);
        return;
    }
    /* Release, paired with spares_take. */
    do
        last->next = earlier;
    while (!atomic_compare_exchange_weak_explicit(&spares->returned, &earlier, spares->batch,
                                                  memory_order_release, memory_order_relaxed));
    spares->returned_size = (earlier ? spares->returned_size : 0) + SPARE_BATCH;
}

void spares_free_all(struct spares *spares, struct node *rest)
{
    free_list(spares->batch_size > 0 ? spares->batch : rest);
    free_list(atomic_load(&spares->ready));
    free_list(atomic_load(&spares->returned));
}
