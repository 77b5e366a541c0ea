/* A queue that stores nothing: an offer succeeds only by giving its task to a waiting consumer.
 *
 * Consumers wait in a lock-free list, and an offer serves the first of them. Consumers normally
 * join at the front, as in a stack. In fair mode they join at the back. An offer and a consumer
 * that gives up compete for one CAS, which marks the consumer's node as dead. A dead node's link
 * does not change again, and any thread that meets the node unlinks and recycles it.
 *
 * C has no garbage collector, so a thread may still be reading a node that has been recycled. Nodes
 * are therefore freed only with the queue, and all their fields are atomic. Every write to a link
 * advances a 47-bit version in the link, so a CAS with a stale value fails. All accesses are
 * sequentially consistent, because cursor_find_live validates what it has read by reading a link
 * again. */
#include "pools/queues/queue.h"

#include <errno.h>

enum {
    TIMED_SPINS = 32,
    UNTIMED_SPINS = 512,
    CHUNK_NODES = 32,
    /* The factor of 2 leaves room for dead nodes as well as live ones. */
    CHUNKS = 2 * POOL_MAX_THREADS / CHUNK_NODES,
    NO_NODE = 0, /* Nodes are numbered from 1. */
    MEMORY_RETRY_NS = 1000000,
};

/* A link packs a version, a flag that marks the link's own node as dead, and the next node's
 * number. */
#define LINK_NODE UINT64_C(0xffff)
#define LINK_DEAD (UINT64_C(1) << 16)
#define LINK_VERSION (UINT64_C(1) << 17)

/* This struct lives on the consumer's stack. The offer that marks the consumer's node dead writes
 * the task here and then unparks the consumer. */
struct consumer {
    struct parker *parker;
    struct pool_task task;
};

struct node {
    alignas(CACHE_LINE) _Atomic(uint64_t) link;
    /* `enlist` stores the consumer before it marks the node's link as alive. */
    _Atomic(struct consumer *) consumer;
    atomic_uint next_spare;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct handoff {
    struct queue queue;
    bool fair;
    bool spins;
    _Atomic(struct node *) chunks[CHUNKS]; /* Each chunk pointer is set only once. */

    alignas(CACHE_LINE) _Atomic(uint64_t) head;
    /* In fair mode, the node that joined last, with the version that its link had then. The node is
     * still the last in the list if its link has that version. */
    _Atomic(uint64_t) tail;
    _Atomic(uint64_t) free_list; /* A stack of recycled nodes. */
    atomic_uint nodes_made;
};

/* A place in the list: a link, its value, and the link of the node that it leads to. */
struct cursor {
    _Atomic(uint64_t) *link;
    uint64_t value;
    struct node *node;
    uint64_t node_value;
};

static unsigned link_node(uint64_t link)
{
    return (unsigned)(link & LINK_NODE);
}

/* Returns the next version of `link`, marked alive and pointing to node `number`. */
static uint64_t link_to(uint64_t link, unsigned number)
{
    return ((link & ~(LINK_DEAD | LINK_NODE)) + LINK_VERSION) | number;
}

static struct node *node_at(struct handoff *handoff, unsigned number)
{
    return atomic_load(&handoff->chunks[(number - 1) / CHUNK_NODES]) + (number - 1) % CHUNK_NODES;
}

static bool ensure_chunk(_Atomic(struct node *) *slot)
{
    if (atomic_load(slot))
        return true;
    struct node *chunk = platform_alloc_lines(CHUNK_NODES * sizeof *chunk), *none = NULL;
    if (!chunk)
        return false;
    for (int i = 0; i < CHUNK_NODES; i++)
        chunk[i] = (struct node){.link = LINK_DEAD};
    if (!atomic_compare_exchange_strong(slot, &none, chunk))
        platform_free(chunk);
    return true;
}

/* Returns the number of a recycled or new node, or NO_NODE if memory is short. */
static unsigned node_obtain(struct handoff *handoff)
{
    uint64_t top = atomic_load(&handoff->free_list);
    while (link_node(top) != NO_NODE) {
        unsigned next = atomic_load(&node_at(handoff, link_node(top))->next_spare);
        if (atomic_compare_exchange_weak(&handoff->free_list, &top, link_to(top, next)))
            return link_node(top);
    }
    unsigned made = atomic_load(&handoff->nodes_made);
    while (made < CHUNKS * CHUNK_NODES && ensure_chunk(&handoff->chunks[made / CHUNK_NODES]))
        if (atomic_compare_exchange_weak(&handoff->nodes_made, &made, made + 1))
            return made + 1;
    return NO_NODE;
}

static void node_recycle(struct handoff *handoff, unsigned number)
{
    uint64_t top = atomic_load(&handoff->free_list);
    do
        atomic_store(&node_at(handoff, number)->next_spare, link_node(top));
    while (!atomic_compare_exchange_weak(&handoff->free_list, &top, link_to(top, number)));
}

static bool node_kill(struct node *node, uint64_t seen)
{
    return atomic_compare_exchange_strong(&node->link, &seen, (seen + LINK_VERSION) | LINK_DEAD);
}

static struct cursor cursor_at_head(struct handoff *handoff)
{
    return (struct cursor){.link = &handoff->head, .value = atomic_load(&handoff->head)};
}

/* Takes out the dead node at the cursor. Fails if the list has changed there. */
static bool cursor_unlink(struct handoff *handoff, struct cursor *at)
{
    uint64_t seen = at->value, bypass = link_to(seen, link_node(at->node_value));
    if (!atomic_compare_exchange_strong(at->link, &seen, bypass))
        return false;
    node_recycle(handoff, link_node(seen));
    at->value = bypass;
    return true;
}

/* Moves the cursor to the next live node, unlinking dead nodes on the way. Returns false at the end
 * of the list. Restarts from the head if the list changes under the cursor. */
static bool cursor_find_live(struct handoff *handoff, struct cursor *at)
{
    while (link_node(at->value) != NO_NODE) {
        at->node = node_at(handoff, link_node(at->value));
        at->node_value = atomic_load(&at->node->link);
        bool current = atomic_load(at->link) == at->value;
        if (current && !(at->node_value & LINK_DEAD))
            return true;
        if (!current || !cursor_unlink(handoff, at))
            *at = cursor_at_head(handoff);
    }
    return false;
}

/* Unlinks dead nodes up to the live node `last`, or to the end. Returns where it stopped. */
static struct cursor sweep_to(struct handoff *handoff, unsigned last)
{
    struct cursor at = cursor_at_head(handoff);
    while (cursor_find_live(handoff, &at) && link_node(at.value) != last)
        at = (struct cursor){.link = &at.node->link, .value = at.node_value};
    return at;
}

/* Makes sure that a dead node is unlinked. `link` is the node's last link. In fair mode the sweep
 * can stop at the node's successor, because a recycled successor rejoins at the back. In a stack
 * the successor could rejoin in front of the dead node, so sweep the whole list. */
static void sweep_past(struct handoff *handoff, uint64_t link)
{
    sweep_to(handoff, handoff->fair ? link_node(link) : NO_NODE);
}

static int handoff_offer(struct queue *queue, struct pool_task task)
{
    struct handoff *handoff = (struct handoff *)queue;
    for (;;) {
        struct cursor at = cursor_at_head(handoff);
        if (!cursor_find_live(handoff, &at))
            return -EAGAIN;
        /* Read the consumer before killing the node, because a dead node may be recycled. */
        struct consumer *consumer = atomic_load(&at.node->consumer);
        if (!node_kill(at.node, at.node_value))
            continue;
        consumer->task = task;
        parker_unpark(consumer->parker);
        if (!cursor_unlink(handoff, &at))
            sweep_past(handoff, at.node_value);
        return 0;
    }
}

/* Returns a cursor at the end of the list. The tail hint is valid if its link's version is
 * unchanged; otherwise this walks the list. */
static struct cursor cursor_at_tail(struct handoff *handoff)
{
    uint64_t tail = atomic_load(&handoff->tail);
    if (link_node(tail) != NO_NODE) {
        struct cursor at = {.link = &node_at(handoff, link_node(tail))->link,
                            .value = tail & ~LINK_NODE};
        if (atomic_load(at.link) == at.value)
            return at;
    }
    return sweep_to(handoff, NO_NODE);
}

static void enlist(struct handoff *handoff, unsigned number, struct consumer *consumer)
{
    struct node *node = node_at(handoff, number);
    atomic_store(&node->consumer, consumer);
    struct cursor at;
    uint64_t link;
    do {
        at = handoff->fair ? cursor_at_tail(handoff) : cursor_at_head(handoff);
        link = link_to(atomic_load(&node->link), link_node(at.value));
        atomic_store(&node->link, link);
    } while (!atomic_compare_exchange_strong(at.link, &at.value, link_to(at.value, number)));
    if (handoff->fair)
        atomic_store(&handoff->tail, link | number);
}

/* Removes a consumer that gives up waiting. Returns false if an offer claimed the node first, in
 * which case the node may already belong to another consumer. */
static bool withdraw(struct handoff *handoff, unsigned number, struct consumer *consumer)
{
    struct node *node = node_at(handoff, number);
    uint64_t link;
    do {
        link = atomic_load(&node->link);
        if ((link & LINK_DEAD) || atomic_load(&node->consumer) != consumer)
            return false;
    } while (!node_kill(node, link));
    sweep_past(handoff, link);
    return true;
}

static void spin_while_next(struct handoff *handoff, unsigned number, struct parker *self,
                            int64_t deadline)
{
    for (int spins = deadline == FOREVER ? UNTIMED_SPINS : TIMED_SPINS; spins > 0; spins--) {
        if (parker_is_ready(self) || link_node(atomic_load(&handoff->head)) != number ||
            parker_has_passed(deadline))
            return;
        platform_pause();
    }
}

/* Joins the list and waits for an offer. If memory is short, retries the allocation of a node until
 * the deadline, because a take cannot report -ENOMEM. */
static enum wait_result await_task(struct handoff *handoff, struct consumer *consumer,
                                   int64_t deadline)
{
    unsigned number;
    while ((number = node_obtain(handoff)) == NO_NODE) {
        int64_t retry = parker_deadline(MEMORY_RETRY_NS);
        enum wait_result result =
            parker_park_until(consumer->parker, retry < deadline ? retry : deadline);
        if (result == WAIT_INTERRUPTED || retry >= deadline)
            return result;
    }
    enlist(handoff, number, consumer);
    notifier_notify(&handoff->queue.room);
    if (handoff->spins)
        spin_while_next(handoff, number, consumer->parker, deadline);
    enum wait_result result = parker_park_until(consumer->parker, deadline);
    if (result == WAIT_DONE || withdraw(handoff, number, consumer))
        return result;
    parker_park(consumer->parker);
    return WAIT_DONE;
}

static enum wait_result handoff_take(struct queue *queue, struct pool_task *task,
                                     int64_t timeout_ns)
{
    struct consumer consumer = {.parker = parker_self()};
    enum wait_result result = WAIT_TIMED_OUT;
    if (timeout_ns > 0)
        result = await_task((struct handoff *)queue, &consumer, parker_deadline(timeout_ns));
    if (result != WAIT_DONE)
        return parker_take_interrupt(consumer.parker) ? WAIT_INTERRUPTED : WAIT_TIMED_OUT;
    *task = consumer.task;
    return WAIT_DONE;
}

/* No producer ever waits, so there is nothing to poll, remove, drain or count. */
static bool handoff_poll(struct queue *queue, struct pool_task *task)
{
    (void)queue, (void)task;
    return false;
}

static bool handoff_remove(struct queue *queue, struct pool_task task, const struct parker *offerer)
{
    (void)queue, (void)task, (void)offerer;
    return false;
}

static int handoff_remove_if(struct queue *queue, queue_filter_fn wants, void *context)
{
    (void)queue, (void)wants, (void)context;
    return 0;
}

static int handoff_drain(struct queue *queue, queue_sink_fn sink, void *context)
{
    (void)queue, (void)sink, (void)context;
    return 0;
}

static int handoff_zero(struct queue *queue)
{
    (void)queue;
    return 0;
}

static void handoff_destroy(struct queue *queue)
{
    for (int i = 0; i < CHUNKS; i++)
        platform_free(atomic_load(&((struct handoff *)queue)->chunks[i]));
    platform_free(queue);
}

static const struct queue_ops handoff_ops = {
    .offer = handoff_offer,
    .poll = handoff_poll,
    .take = handoff_take,
    .evict = handoff_poll,
    .remove = handoff_remove,
    .remove_if = handoff_remove_if,
    .drain = handoff_drain,
    .size = handoff_zero,
    .remaining_capacity = handoff_zero,
    .destroy = handoff_destroy,
};

struct queue *queue_handoff_create(bool fair)
{
    struct handoff *handoff = platform_alloc_lines(sizeof *handoff);
    if (!handoff)
        return NULL;
    *handoff = (struct handoff){.queue.ops = &handoff_ops, .fair = fair};
    handoff->spins = platform_cpu_count() > 1;
    return &handoff->queue;
}
