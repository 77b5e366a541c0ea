#include "pools/designs/steal/ring.h"

static size_t slot_bytes(int64_t slots)
{
    return (size_t)slots * sizeof(struct ring_slot);
}

static struct ring_slot *slot_of(struct ring_array *array, int64_t index)
{
    return &array->slots[index & array->mask];
}

static void use_array(struct ring *ring, struct ring_array *array)
{
    ring->own_array = array;
    ring->own_mask = array->mask;
    /* Release, paired with array_of. The tail's release is not enough, because a taker may load
     * this array after reading an earlier tail. */
    atomic_store_explicit(&ring->array, array, memory_order_release);
}

static bool grow(struct ring *ring, int64_t head)
{
    struct ring_array *old = ring->own_array, **next = old ? &old->larger : &ring->smallest;
    if (!*next) {
        int64_t slots = old ? 2 * (old->mask + 1) : FIRST_SLOTS;
        *next = platform_alloc_lines(sizeof **next + slot_bytes(slots));
        if (!*next)
            return false;
        (*next)->mask = slots - 1;
        (*next)->larger = NULL;
    }
    for (int64_t index = head; old && index < ring->own_tail; index++)
        ring_write(slot_of(*next, index), ring_read(slot_of(old, index)));
    use_array(ring, *next);
    return true;
}

static bool find_free_slots(struct ring *ring)
{
    /* Acquire, paired with the takers' CAS: they have finished reading the slots before head. */
    int64_t head = atomic_load_explicit(&ring->head, memory_order_acquire);
    if ((!ring->own_array || ring->own_tail - head > ring->own_mask) && !grow(ring, head))
        return false;
    ring->free_until = head + ring->own_mask + 1;
    return true;
}

/* Also writes to the next WARM_SLOTS slots, to pull their cache lines back from the takers. Opening
 * a ring waits for all earlier stores, so each push to a cold line would stall the next push.
 * Writing many lines at once overlaps those misses. A prefetch does not do so on AMD EPYC. */
bool ring_make_room(struct ring *ring)
{
    if (ring->own_tail >= ring->free_until && !find_free_slots(ring))
        return false;
    int64_t wanted = ring->own_tail + WARM_SLOTS;
    ring->room_until = wanted < ring->free_until ? wanted : ring->free_until;
    for (int64_t index = ring->own_tail; index < ring->room_until; index += SLOTS_PER_LINE)
        ring_write(ring_own_slot(ring, index), (struct pool_task){0});
    return true;
}

/* Always pushes an odd number of tasks. The last task's copy then goes to the entry of `newest`
 * that a single push would use, and not to the entry that ring_take_lone may be reading. */
int ring_push_series(struct ring *ring, struct task_series series)
{
    int64_t room = ring->room_until - ring->own_tail;
    int most = series.count < room ? series.count : (int)room, count = most - (most % 2 == 0);
    for (int i = 1; i < count; i++, series.first += series.stride)
        ring_write(ring_own_slot(ring, ring->own_tail++),
                   (struct pool_task){series.fn, series.first});
    ring_push_to_lane(ring, (struct pool_task){series.fn, series.first});
    return count;
}

/* Call this after reading the tail, so that the array holds every untaken task below that tail. */
static struct ring_array *array_of(struct ring *ring)
{
    return atomic_load_explicit(&ring->array, memory_order_acquire);
}

/* The bias must be read after the head. If the owner takes the bias after our check, it also sees
 * the head that we read. It then needs a CAS to pop the task that we are taking. */
bool ring_take(struct ring *ring, struct pool_task *task)
{
    for (;;) {
        int64_t head = atomic_load(&ring->head);
        if (!bias_is_off(&ring->bias)) {
            bias_revoke(&ring->bias);
            continue;
        }
        if (head >= atomic_load(&ring->tail))
            return false;
        *task = ring_read(slot_of(array_of(ring), head));
        if (atomic_compare_exchange_strong(&ring->head, &head, head + 1))
            return true;
    }
}

bool ring_take_lone(struct ring *ring, struct pool_task *task)
{
    int64_t head = atomic_load(&ring->head);
    if (atomic_load(&ring->tail) != head + 1)
        return false;
    /* The second push after this task overwrites its copy. Acquire, paired with ring_push_to_lane:
     * if we read either word of that push, the next load shows that the tail has moved. */
    struct ring_slot *copy = &ring->newest[head & 1];
    task->fn = atomic_load_explicit(&copy->fn, memory_order_acquire);
    task->arg = atomic_load_explicit(&copy->arg, memory_order_acquire);
    return atomic_load(&ring->tail) == head + 1 &&
           atomic_compare_exchange_strong(&ring->head, &head, head + 1);
}

int ring_claim(struct ring *from, int most, struct pool_task *first, struct ring *own)
{
    int64_t head = atomic_load(&from->head), count;
    /* Acquire, as in find_free_slots: thieves have finished with the slots that are reused here. */
    own->room_until = own->free_until =
        atomic_load_explicit(&own->head, memory_order_acquire) + own->own_mask + 1;
    int64_t fitting = 1 + own->free_until - own->own_tail;
    most = fitting < most ? (int)fitting : most;
    do {
        count = atomic_load(&from->tail) - head;
        if (count <= 0)
            return 0;
        count = count < most ? count : most;
        struct ring_array *array = array_of(from);
        /* Copy backwards. In a forward copy the CPU would prefetch the slots past the tail, and so
         * take their cache lines from the lane's writer. */
        for (int64_t i = count - 1; i > 0; i--)
            ring_write(ring_own_slot(own, own->own_tail + count - 1 - i),
                       ring_read(slot_of(array, head + i)));
        *first = ring_read(slot_of(array, head));
    } while (!atomic_compare_exchange_strong(&from->head, &head, head + count));
    ring_publish(own, own->own_tail + count - 1);
    return (int)count;
}

/* A deque's owner pops without a CAS, so one CAS on the head cannot safely claim several tasks.
 * This function therefore takes the tasks one by one. */
void ring_move(struct ring *from, int64_t most, struct ring *own)
{
    int64_t first = own->own_tail, end = first;
    if (!ring_make_room(own))
        return;
    for (struct pool_task task;
         end - first < most && end < own->room_until && ring_take(from, &task);)
        ring_write(ring_own_slot(own, end++), task);
    /* Reverse the tasks so that the oldest pops first, because later tasks may wait for it. */
    for (int64_t low = first, high = end - 1; low < high; low++, high--) {
        struct pool_task older = ring_read(ring_own_slot(own, low));
        ring_write(ring_own_slot(own, low), ring_read(ring_own_slot(own, high)));
        ring_write(ring_own_slot(own, high), older);
    }
    ring_publish(own, end);
}

bool ring_has_grown(struct ring *ring)
{
    struct ring_array *array = array_of(ring);
    return array && array->mask >= FIRST_SLOTS;
}

/* Discarding the pages is safe because the ring is empty. A slow taker that still reads an old
 * array has a stale head, so its CAS fails. */
void ring_shrink(struct ring *ring)
{
    if (!ring_has_grown(ring) || ring_size(ring) > 0)
        return;
    for (struct ring_array *array = ring->smallest; array != ring->own_array;) {
        array = array->larger;
        platform_discard(array->slots, slot_bytes(array->mask + 1));
    }
    use_array(ring, ring->smallest);
    ring->room_until = ring->free_until = ring->own_tail;
}

void ring_free(struct ring *ring)
{
    for (struct ring_array *array = ring->smallest, *larger; array; array = larger) {
        larger = array->larger;
        platform_free(array);
    }
}
