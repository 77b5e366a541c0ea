/* Finds data races: two accesses to one byte, at least one a plain write, with neither happening
 * before the other. Plain memory always holds its latest value, so this check is what exposes a
 * missing release or acquire that guards only plain data. */
#include "pools/tests/explore/sim/address_map.h"
#include "pools/tests/explore/sim/order.h"

enum { WORD_BYTES = 8, KEPT_ACCESSES = 7 };

struct access {
    uint32_t epoch;
    uint8_t thread;
    uint8_t bytes; /* A bit for each byte of the word. */
    bool writes;
};

/* The accesses to one word that may still race with a later access. */
struct word {
    int count;
    struct access accesses[KEPT_ACCESSES];
};

static struct address_map addresses;
static struct word words[MAP_ADDRESSES];

void races_reset(void)
{
    addresses.count = 0;
}

static _Noreturn void report(uintptr_t address, struct access earlier, struct access later)
{
    char place[160];
    memory_describe((const void *)address, place, sizeof place);
    sim_fail("data race: thread %d %s what thread %d %s, %s", later.thread,
             later.writes ? "writes" : "reads", earlier.thread, earlier.writes ? "wrote" : "read",
             place);
}

static void access_word(uintptr_t address, struct access access, const struct view *view)
{
    bool is_new;
    struct word *word = &words[address_map_number(&addresses, address, &is_new)];
    int count = is_new ? 0 : word->count, kept = 0;
    for (int i = 0; i < count; i++) {
        struct access earlier = word->accesses[i];
        bool ordered = earlier.epoch <= view->epochs[earlier.thread];
        if (!ordered && (earlier.bytes & access.bytes) && (earlier.writes || access.writes))
            report(address, earlier, access);
        /* Whatever would race with the earlier access to these bytes also races with this one. */
        if (ordered && (access.writes || !earlier.writes))
            earlier.bytes &= ~access.bytes;
        if (earlier.bytes)
            word->accesses[kept++] = earlier;
    }
    /* Forgetting an access can hide a race, but cannot invent one. */
    kept -= kept == KEPT_ACCESSES;
    word->accesses[kept] = access;
    word->count = kept + 1;
}

static void access_range(const void *memory, size_t size, bool writes)
{
    if (!scheduler_is_running() || fiber_is_local(memory))
        return;
    const struct view *view = order_view();
    uint8_t id = (uint8_t)sim_thread_self();
    for (uintptr_t at = (uintptr_t)memory, end = at + size; at < end;) {
        size_t offset = at % WORD_BYTES;
        size_t length = end - at < WORD_BYTES - offset ? end - at : WORD_BYTES - offset;
        uint8_t bytes = (uint8_t)(((1U << length) - 1) << offset);
        access_word(at - offset, (struct access){view->epochs[id], id, bytes, writes}, view);
        at += length;
    }
}

void sim_plain_read(const void *memory, size_t size)
{
    access_range(memory, size, false);
}

void sim_plain_write(const void *memory, size_t size)
{
    access_range(memory, size, true);
}
