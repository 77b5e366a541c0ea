/* A ring under one lock, which every operation takes. The lock also orders an offer against a
 * shutdown that inspects the queue.
 *
 * The array queue serves the oldest task, from a ring of fixed size. The lifo queue serves the
 * newest. It may have no bound, so its ring grows as needed. */
#include "pools/queues/queue.h"

#include <errno.h>

/* A lifo ring starts with this many slots. Once empty, it keeps at most MOST_KEPT_SLOTS. */
enum { FIRST_SLOTS = 4, MOST_KEPT_SLOTS = 8192 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct array {
    struct queue queue;
    int capacity;
    bool newest_first;
    /* `lock` also guards the next three fields, but they change only when a lifo ring is
     * resized. */
    int slots;
    struct pool_task *ring;
    /* Records which thread offered each task, for queue_take_back. This array is separate from
     * `ring`, so that a take never reads its cache lines. */
    const struct parker **offerers;

    alignas(CACHE_LINE) struct lock lock; /* Guards all that follows, and the tasks. */
    struct condition not_empty;
    int first;
    /* The number of queued tasks. It is atomic only because queue_await_task takes an atomic_int,
     * so its accesses are relaxed. */
    atomic_int count;
};

static int count_of(struct array *array)
{
    return atomic_load_explicit(&array->count, memory_order_relaxed);
}

static void count_add(struct array *array, int change)
{
    atomic_store_explicit(&array->count, count_of(array) + change, memory_order_relaxed);
}

/* Returns the ring index of the task that is `place` positions behind the oldest. */
static int index_of(const struct array *array, int place)
{
    int to_end = array->slots - array->first;
    return place < to_end ? array->first + place : place - to_end;
}

/* Moves the tasks to a ring with `slots` slots. Returns false and changes nothing if memory is
 * short. */
static bool resize(struct array *array, int slots)
{
    struct pool_task *ring =
        platform_alloc_lines(slots * (sizeof *ring + sizeof(const struct parker *)));
    if (!ring)
        return false;
    const struct parker **offerers = (const struct parker **)(ring + slots);
    for (int place = 0; place < count_of(array); place++) {
        ring[place] = array->ring[index_of(array, place)];
        offerers[place] = array->offerers[index_of(array, place)];
    }
    platform_free(array->ring);
    array->slots = slots;
    array->ring = ring;
    array->offerers = offerers;
    array->first = 0;
    return true;
}

/* Ensures that a slot is free. Returns 0, -EAGAIN if the queue is full, or -ENOMEM. */
static int make_room(struct array *array)
{
    if (count_of(array) < array->slots)
        return 0;
    if (array->slots == array->capacity)
        return -EAGAIN;
    return resize(array, array->slots > array->capacity / 2 ? array->capacity : 2 * array->slots)
               ? 0
               : -ENOMEM;
}

static struct pool_task pop_newest(struct array *array)
{
    count_add(array, -1);
    struct pool_task task = array->ring[index_of(array, count_of(array))];
    if (count_of(array) == 0 && array->slots > MOST_KEPT_SLOTS)
        resize(array, MOST_KEPT_SLOTS);
    return task;
}

static struct pool_task pop_oldest(struct array *array)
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
    int error = make_room(array);
    if (!error) {
        int index = index_of(array, count_of(array));
        array->ring[index] = task;
        array->offerers[index] = parker_self();
        count_add(array, 1);
        condition_signal(&array->not_empty, &array->lock);
    }
    lock_release(&array->lock);
    return error;
}

static inline enum wait_result dequeue(struct array *array, struct pool_task *task,
                                       int64_t timeout_ns, bool newest)
{
    lock_acquire(&array->lock);
    enum wait_result result =
        queue_await_task(&array->count, &array->not_empty, &array->lock, timeout_ns);
    if (result == WAIT_DONE)
        *task = newest ? pop_newest(array) : pop_oldest(array);
    lock_release(&array->lock);
    notifier_notify(&array->queue.room);
    return result;
}

static bool array_poll(struct queue *queue, struct pool_task *task)
{
    struct array *array = (struct array *)queue;
    return dequeue(array, task, 0, array->newest_first) == WAIT_DONE;
}

static bool array_evict(struct queue *queue, struct pool_task *task)
{
    return dequeue((struct array *)queue, task, 0, false) == WAIT_DONE;
}

static enum wait_result array_take(struct queue *queue, struct pool_task *task, int64_t timeout_ns)
{
    if (parker_take_interrupt(parker_self()))
        return WAIT_INTERRUPTED;
    struct array *array = (struct array *)queue;
    return dequeue(array, task, timeout_ns, array->newest_first);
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
        struct pool_task task = pop_oldest(array);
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
    platform_free(((struct array *)queue)->ring);
    platform_free(queue);
}

static const struct queue_ops array_ops = {
    .offer = array_offer,
    .poll = array_poll,
    .take = array_take,
    .evict = array_evict,
    .remove = array_remove,
    .remove_if = array_remove_if,
    .drain = array_drain,
    .size = array_size,
    .remaining_capacity = array_remaining_capacity,
    .destroy = array_destroy,
};

static struct queue *create(int capacity, bool fair, bool newest_first)
{
    struct array *array = platform_alloc_lines(sizeof *array);
    if (!array)
        return NULL;
    *array = (struct array){.queue.ops = &array_ops,
                            .capacity = capacity,
                            .newest_first = newest_first,
                            .lock = {.fair = fair, .role = LOCK_OF_QUEUE}};
    if (resize(array, newest_first && capacity > FIRST_SLOTS ? FIRST_SLOTS : capacity))
        return &array->queue;
    platform_free(array);
    return NULL;
}

struct queue *queue_array_create(int capacity, bool fair)
{
    return create(capacity, fair, false);
}

struct queue *queue_lifo_create(int capacity)
{
    return create(capacity, false, true);
}
