/* A fixed ring under one lock, which every operation takes. The lock also orders an offer against
 * a shutdown that inspects the queue. */
#include "pools/queues/queue.h"

#include <errno.h>

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the constants off a hot line. */
struct array {
    struct queue queue;
    int capacity;
    /* The thread that offered each task. Stored after the ring, on lines that takes never read. */
    const struct parker **offerers;

    alignas(CACHE_LINE) struct lock lock; /* Guards all that follows. */
    struct condition not_empty;
    int first;
    atomic_int count; /* Atomic only to suit queue_await_task, so relaxed. */
    struct pool_task ring[];
};

static int count_of(struct array *array)
{
    return atomic_load_explicit(&array->count, memory_order_relaxed);
}

static void count_add(struct array *array, int change)
{
    atomic_store_explicit(&array->count, count_of(array) + change, memory_order_relaxed);
}

/* The index that lies that many places behind the oldest task. */
static int index_of(const struct array *array, int place)
{
    int index = array->first + place;
    return index < array->capacity ? index : index - array->capacity;
}

static struct pool_task pop(struct array *array)
{
    struct pool_task task = array->ring[array->first];
    array->first = index_of(array, 1);
    count_add(array, -1);
    return task;
}

static void move(struct array *array, int from_place, int to_place)
{
    int from = index_of(array, from_place), to = index_of(array, to_place);
    array->ring[to] = array->ring[from];
    array->offerers[to] = array->offerers[from];
}

static int array_offer(struct queue *queue, struct pool_task task)
{
    struct array *array = (struct array *)queue;
    lock_acquire(&array->lock);
    bool has_room = count_of(array) < array->capacity;
    if (has_room) {
        int index = index_of(array, count_of(array));
        array->ring[index] = task;
        array->offerers[index] = parker_self();
        count_add(array, 1);
        condition_signal(&array->not_empty, &array->lock);
    }
    lock_release(&array->lock);
    return has_room ? 0 : -EAGAIN;
}

static inline enum wait_result dequeue(struct array *array, struct pool_task *task,
                                       int64_t timeout_ns)
{
    lock_acquire(&array->lock);
    enum wait_result result =
        queue_await_task(&array->count, &array->not_empty, &array->lock, timeout_ns);
    if (result == WAIT_DONE)
        *task = pop(array);
    lock_release(&array->lock);
    notifier_notify(&array->queue.room);
    return result;
}

static bool array_poll(struct queue *queue, struct pool_task *task)
{
    return dequeue((struct array *)queue, task, 0) == WAIT_DONE;
}

static enum wait_result array_take(struct queue *queue, struct pool_task *task, int64_t timeout_ns)
{
    if (parker_take_interrupt(parker_self()))
        return WAIT_INTERRUPTED;
    return dequeue((struct array *)queue, task, timeout_ns);
}

static bool array_remove(struct queue *queue, struct pool_task task, const struct parker *offerer)
{
    struct array *array = (struct array *)queue;
    bool found = false;
    lock_acquire(&array->lock);
    for (int place = 0; place < count_of(array); place++) {
        int index = index_of(array, place);
        struct pool_task queued = array->ring[index];
        if (found)
            move(array, place, place - 1);
        else
            found = queued.fn == task.fn && queued.arg == task.arg &&
                    (!offerer || array->offerers[index] == offerer);
    }
    if (found)
        count_add(array, -1);
    lock_release(&array->lock);
    return found;
}

static int array_remove_if(struct queue *queue, queue_filter_fn wants, void *context)
{
    struct array *array = (struct array *)queue;
    int removed = 0;
    lock_acquire(&array->lock);
    for (int place = 0; place < count_of(array); place++) {
        struct pool_task queued = array->ring[index_of(array, place)];
        if (wants(context, queued))
            removed++;
        else
            move(array, place, place - removed);
    }
    count_add(array, -removed);
    lock_release(&array->lock);
    return removed;
}

static int array_drain(struct queue *queue, queue_sink_fn sink, void *context)
{
    struct array *array = (struct array *)queue;
    lock_acquire(&array->lock);
    int count = count_of(array);
    for (int i = 0; i < count; i++) {
        struct pool_task task = pop(array);
        sink(context, task.fn, task.arg);
    }
    lock_release(&array->lock);
    return count;
}

static int array_size(struct queue *queue)
{
    struct array *array = (struct array *)queue;
    lock_acquire(&array->lock);
    int count = count_of(array);
    lock_release(&array->lock);
    return count;
}

static int array_remaining_capacity(struct queue *queue)
{
    return ((struct array *)queue)->capacity - array_size(queue);
}

static void array_destroy(struct queue *queue)
{
    platform_free(queue);
}

static const struct queue_ops array_ops = {
    .offer = array_offer,
    .poll = array_poll,
    .take = array_take,
    .remove = array_remove,
    .remove_if = array_remove_if,
    .drain = array_drain,
    .size = array_size,
    .remaining_capacity = array_remaining_capacity,
    .destroy = array_destroy,
};

struct queue *queue_array_create(int capacity, bool fair)
{
    size_t slot_size = sizeof(struct pool_task) + sizeof(const struct parker *);
    struct array *array = platform_alloc_lines(sizeof *array + capacity * slot_size);
    if (!array)
        return NULL;
    *array = (struct array){.queue.ops = &array_ops,
                            .capacity = capacity,
                            .offerers = (const struct parker **)(array->ring + capacity),
                            .lock = {.fair = fair, .role = LOCK_OF_QUEUE}};
    return &array->queue;
}
