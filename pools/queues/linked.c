/* A list with a dummy head and a lock for each end, so producers and consumers meet only at the
 * count. Lock order: put_lock, then take_lock. */
#include "pools/queues/free_list.h"
#include "pools/queues/queue.h"

#include <errno.h>

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct linked {
    struct queue queue;
    int capacity;
    enum queue_allocation allocation;

    /* An offer raises the count after linking its node, which publishes the node to consumers.
     * Sequentially consistent: a pool offers and then reads its run state, while a shutdown writes
     * the state and then reads the count. */
    alignas(CACHE_LINE) atomic_int count;

    alignas(CACHE_LINE) struct lock put_lock;
    struct node *last; /* Guarded by put_lock. */
    /* at_most is the count just after the last offer, so it is an upper bound on `count`. While it
     * is below the capacity, an offer need not read `count` before raising it, which would fetch
     * that cache line twice. It is written under put_lock. Relaxed: without the lock, the value
     * only decides whether to read `count`. */
    atomic_int at_most;

    alignas(CACHE_LINE) struct lock take_lock;
    struct node *head; /* Points to the dummy node. Guarded by take_lock. */
    int at_least;      /* A lower bound on count, for takes. Guarded by take_lock. */
    struct condition not_empty;

    struct free_list free_list;
};

static void signal_not_empty(struct linked *linked)
{
    lock_acquire(&linked->take_lock);
    condition_signal(&linked->not_empty, &linked->take_lock);
    lock_release(&linked->take_lock);
}

/* Whenever a full queue gains room, the JDK takes the put lock to signal waiting producers. The
 * notifier needs no lock, but this port still takes it, so that a bounded queue costs the same. */
static void signal_not_full(struct linked *linked)
{
    lock_acquire(&linked->put_lock);
    lock_release(&linked->put_lock);
    notifier_notify(&linked->queue.room);
}

static bool is_full(struct linked *linked)
{
    return atomic_load_explicit(&linked->at_most, memory_order_relaxed) == linked->capacity &&
           atomic_load(&linked->count) == linked->capacity;
}

/* Takes put_lock and gets a node. Returns 0, -EAGAIN or -ENOMEM, and holds the lock only after
 * returning 0. If no free node is left, jdk6 allocates one inside the lock, and jdk8 before it. */
static int lock_with_node(struct linked *linked, struct node **node)
{
    bool first = linked->allocation == QUEUE_ALLOCATE_FIRST;
    for (bool has_nodes = !first || free_list_has_nodes(&linked->free_list);; has_nodes = false) {
        *node = has_nodes ? NULL : platform_alloc(sizeof **node);
        if (!has_nodes && !*node)
            return -ENOMEM;
        lock_acquire(&linked->put_lock);
        bool full = is_full(linked);
        if (!full && (*node || (*node = free_list_take(&linked->free_list)) ||
                      (!first && (*node = platform_alloc(sizeof **node)))))
            return 0;
        lock_release(&linked->put_lock);
        platform_free(*node);
        if (full || !first)
            return full ? -EAGAIN : -ENOMEM;
        /* Another producer took the last free node. */
    }
}

static int linked_offer(struct queue *queue, struct pool_task task)
{
    struct linked *linked = (struct linked *)queue;
    struct node *node;
    int error = is_full(linked) ? -EAGAIN : lock_with_node(linked, &node);
    if (error)
        return error;
    *node = (struct node){task, NULL, parker_self()};
    linked->last->next = node;
    linked->last = node;
    int before = atomic_fetch_add(&linked->count, 1);
    atomic_store_explicit(&linked->at_most, before + 1, memory_order_relaxed);
    lock_release(&linked->put_lock);

    if (before == 0)
        signal_not_empty(linked);
    return 0;
}

/* The caller holds take_lock, and has checked that the queue holds a task. */
static void unlink_first(struct linked *linked, struct pool_task *task)
{
    struct node *dummy = linked->head;
    linked->head = dummy->next;
    *task = linked->head->task;
    free_list_retire(&linked->free_list, dummy);
}

static enum wait_result dequeue(struct linked *linked, struct pool_task *task, int64_t timeout_ns)
{
    lock_acquire(&linked->take_lock);
    enum wait_result result =
        linked->at_least > 0
            ? WAIT_DONE
            : queue_await_task(&linked->count, &linked->not_empty, &linked->take_lock, timeout_ns);
    if (result != WAIT_DONE) {
        lock_release(&linked->take_lock);
        return result;
    }
    unlink_first(linked, task);
    int before = atomic_fetch_sub(&linked->count, 1);
    linked->at_least = before - 1;
    if (before > 1)
        condition_signal(&linked->not_empty, &linked->take_lock);
    lock_release(&linked->take_lock);

    if (before == linked->capacity)
        signal_not_full(linked);
    return WAIT_DONE;
}

static int linked_size(struct queue *queue)
{
    return atomic_load(&((struct linked *)queue)->count);
}

static bool linked_poll(struct queue *queue, struct pool_task *task)
{
    return linked_size(queue) > 0 && dequeue((struct linked *)queue, task, 0) == WAIT_DONE;
}

static enum wait_result linked_take(struct queue *queue, struct pool_task *task, int64_t timeout_ns)
{
    if (parker_take_interrupt(parker_self()))
        return WAIT_INTERRUPTED;
    return dequeue((struct linked *)queue, task, timeout_ns);
}

static void lock_both_ends(struct linked *linked)
{
    lock_acquire(&linked->put_lock);
    lock_acquire(&linked->take_lock);
    linked->at_least = 0; /* Reset the lower bound, because the caller may remove tasks. */
}

static void unlock_both_ends(struct linked *linked)
{
    lock_release(&linked->take_lock);
    lock_release(&linked->put_lock);
}

/* Removes the node that follows `before`. The caller holds both locks. */
static void remove_after(struct linked *linked, struct node *before)
{
    struct node *node = before->next;
    before->next = node->next;
    if (linked->last == node)
        linked->last = before;
    atomic_fetch_sub(&linked->count, 1);
    platform_free(node);
}

static bool linked_remove(struct queue *queue, struct pool_task task, const struct parker *offerer)
{
    struct linked *linked = (struct linked *)queue;
    lock_both_ends(linked);
    struct node *before = linked->head, *node;
    while ((node = before->next) && (node->task.fn != task.fn || node->task.arg != task.arg ||
                                     (offerer && node->offerer != offerer)))
        before = node;
    bool found = node != NULL;
    if (found)
        remove_after(linked, before);
    unlock_both_ends(linked);
    return found;
}

static int linked_remove_if(struct queue *queue, queue_filter_fn wants, void *context)
{
    struct linked *linked = (struct linked *)queue;
    int removed = 0;
    lock_both_ends(linked);
    for (struct node *before = linked->head; before->next;) {
        if (wants(context, before->next->task)) {
            remove_after(linked, before);
            removed++;
        } else {
            before = before->next;
        }
    }
    unlock_both_ends(linked);
    return removed;
}

static int linked_drain(struct queue *queue, queue_sink_fn sink, void *context)
{
    struct linked *linked = (struct linked *)queue;
    lock_both_ends(linked);
    int count = atomic_exchange(&linked->count, 0);
    for (int i = 0; i < count; i++) {
        struct pool_task task;
        unlink_first(linked, &task);
        sink(context, task.fn, task.arg);
    }
    unlock_both_ends(linked);
    return count;
}

static int linked_remaining_capacity(struct queue *queue)
{
    return ((struct linked *)queue)->capacity - linked_size(queue);
}

static void linked_destroy(struct queue *queue)
{
    struct linked *linked = (struct linked *)queue;
    free_list_destroy(&linked->free_list, linked->head);
    platform_free(queue);
}

static const struct queue_ops linked_ops = {
    .offer = linked_offer,
    .poll = linked_poll,
    .take = linked_take,
    .evict = linked_poll,
    .remove = linked_remove,
    .remove_if = linked_remove_if,
    .drain = linked_drain,
    .size = linked_size,
    .remaining_capacity = linked_remaining_capacity,
    .destroy = linked_destroy,
};

struct queue *queue_linked_create(int capacity, enum queue_allocation allocation)
{
    struct linked *linked = platform_alloc_lines(sizeof *linked);
    struct node *dummy = linked ? platform_alloc(sizeof *dummy) : NULL;
    if (!dummy) {
        platform_free(linked);
        return NULL;
    }
    dummy->next = NULL;
    *linked = (struct linked){
        .queue.ops = &linked_ops,
        .capacity = capacity,
        .allocation = allocation,
        .put_lock.role = LOCK_OF_QUEUE,
        .take_lock.role = LOCK_OF_QUEUE,
        .last = dummy,
        .head = dummy,
    };
    return &linked->queue;
}
