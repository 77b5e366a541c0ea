#include "pools/tests/explore/sim/history.h"

#include "pools/tests/explore/sim/address_map.h"

enum { KEPT_STORES = 8, MOST_OBJECTS = 2048, UNORDERED = 0 };
/* How long a replaced value stays readable. It must outlast a few jumps of the clock, which stand
 * for timeouts that pass at an awkward moment. */
#define STALE_NS (4 * SIM_TICK)

struct store {
    uint64_t value;
    int64_t time;
    uint32_t fence;     /* The first fence that follows it in the seq_cst order, or UNORDERED. */
    uint32_t witnesses; /* A bit for each thread that has written or read it. */
    uint32_t epochs[FIBERS]; /* When each witness first did so. */
    struct view released;
};

struct history {
    size_t size;
    unsigned latest; /* Counts the stores. Store 0 is the value that plain code left. */
    struct store stores[KEPT_STORES];
};

static struct address_map objects;
static struct history histories[MOST_OBJECTS];

void history_reset(void)
{
    objects.count = 0;
}

static struct store *store_at(struct history *history, unsigned age)
{
    return &history->stores[(history->latest - age) % KEPT_STORES];
}

static unsigned oldest_age(const struct history *history)
{
    return history->latest < KEPT_STORES ? history->latest : KEPT_STORES - 1;
}

static void begin_store(struct store *store, uint64_t value, const struct view *released)
{
    store->value = value;
    store->time = sim_now();
    store->fence = UNORDERED;
    store->witnesses = 0;
    store->released = *released;
}

static const struct view empty_view;

void history_restart(struct history *history, uint64_t value)
{
    history->latest = 0;
    begin_store(store_at(history, 0), value, &empty_view);
}

/* If a new object starts with the last value of an old object at that address, it keeps the old
 * history. That is harmless: all the old stores happen before the memory is reused, so no load can
 * return an older value. */
struct history *history_of(const void *object, size_t size, uint64_t value)
{
    bool is_new;
    unsigned number = address_map_number(&objects, (uintptr_t)object, &is_new);
    if (number >= MOST_OBJECTS)
        sim_fail("the script uses too many atomic objects; raise MOST_OBJECTS");
    struct history *history = &histories[number];
    if (is_new || history->size != size || store_at(history, 0)->value != value)
        history_restart(history, value);
    history->size = size;
    return history;
}

static bool is_known(const struct store *store, const struct view *view)
{
    for (uint32_t left = store->witnesses; left; left &= left - 1) {
        int id = __builtin_ctz(left);
        if (store->epochs[id] <= view->epochs[id])
            return true;
    }
    return false;
}

static bool binds(const struct store *store, const struct view *view, int order)
{
    if (store->fence != UNORDERED && (order == __ATOMIC_SEQ_CST || store->fence <= view->fence))
        return true;
    return is_known(store, view) || sim_now() - store->time > STALE_NS;
}

/* The latest store is always a candidate, so a spin sees it in the end. */
unsigned history_choose(struct history *history, int order)
{
    const struct view *view = order_view();
    unsigned age = 0;
    while (age < oldest_age(history) && !binds(store_at(history, age), view, order))
        age++;
    return age > 0 && scheduler_allows_stale_load() ? (unsigned)sim_choose((int)age + 1) : 0;
}

uint64_t history_value(struct history *history, unsigned age)
{
    return store_at(history, age)->value;
}

static void enter_seq_cst_order(struct store *store)
{
    if (store->fence == UNORDERED)
        store->fence = order_next_fence();
}

static void witness(struct store *store, int order)
{
    int id = sim_thread_self();
    if (!(store->witnesses >> id & 1)) {
        store->witnesses |= 1U << id;
        store->epochs[id] = order_view()->epochs[id];
    }
    if (order == __ATOMIC_SEQ_CST)
        enter_seq_cst_order(store);
}

void history_read(struct history *history, unsigned age, int order)
{
    witness(store_at(history, age), order);
    order_read(&store_at(history, age)->released, order);
}

void history_write(struct history *history, uint64_t value, int order, bool modifies)
{
    history->latest++;
    struct store *store = store_at(history, 0);
    begin_store(store, value, modifies ? &store_at(history, 1)->released : &empty_view);
    witness(store, order);
    order_write(&store->released, order);
}

void history_fence(void)
{
    const struct view *view = order_view();
    for (struct history *history = histories; history < histories + objects.count; history++) {
        for (unsigned age = 0; age < oldest_age(history); age++) {
            if (is_known(store_at(history, age), view)) {
                enter_seq_cst_order(store_at(history, age));
                break;
            }
        }
    }
}
