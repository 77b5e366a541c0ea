#include "pools/counting/instruments.h"

#include "pools/designs/designs.h"
#include "pools/executor/stand_in.h"
#include "pools/sync/lock.h"

/* Threads count on separate lines, so that counting adds no contention of its own. */
enum { SHARDS = 64 };

/* Relaxed throughout: these are statistics, and order nothing. */
static struct {
    alignas(CACHE_LINE) _Atomic(int64_t) counts[POOL_EVENTS];
} shards[SHARDS];
static atomic_uint threads_seen;

void count_event(enum pool_event event)
{
    static _Thread_local unsigned number; /* Threads are numbered from 1; 0 means not yet. */
    if (number == 0)
        number = atomic_fetch_add_explicit(&threads_seen, 1, memory_order_relaxed) + 1;
    atomic_fetch_add_explicit(&shards[number % SHARDS].counts[event], 1, memory_order_relaxed);
}

void count_lock(int role, bool contended)
{
    if (role == LOCK_OF_POOL)
        count_event(contended ? POOL_MAIN_LOCK_CONTENDED : POOL_MAIN_LOCK);
    else if (role == LOCK_OF_QUEUE)
        count_event(contended ? POOL_QUEUE_LOCK_CONTENDED : POOL_QUEUE_LOCK);
}

/* A design with no join or loop gets this build's stand-in. The library's stand-in would count
 * nothing, and this build would not know how to release its tasks. */
const struct pool_design *pool_counting_design(const char *name)
{
#define ONE(design) 0,
    static struct pool_design copies[sizeof(char[]){POOL_DESIGNS(ONE)}];
    const struct pool_design *design = pool_design_find(name);
    if (!design)
        return NULL;
    struct pool_design *copy = copies;
    while (pool_designs[copy - copies] != design)
        copy++;
    *copy = *design;
    copy->join = design->join ? design->join : stand_in_join;
    copy->loop = design->loop ? design->loop : stand_in_for;
    return copy;
}

int64_t pool_counting_total(enum pool_event event)
{
    int64_t total = 0;
    for (int i = 0; i < SHARDS; i++)
        total += atomic_load_explicit(&shards[i].counts[event], memory_order_relaxed);
    return total;
}
