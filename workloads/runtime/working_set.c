#include "workloads/runtime/working_set.h"

#include "workloads/runtime/ledger.h"

enum { WORDS_PER_LINE = WORKING_SET_LINE / sizeof(uint64_t) };

/* A block travels with its task through the pool, and then returns to the submitter's free list for
 * reuse. */
struct block {
    struct free_list *owner;
    struct block *next;
    pool_task_fn task;
    void *arg;
    size_t bytes;
    alignas(WORKING_SET_LINE) uint64_t words[];
};

/* Each thread has a stack of free blocks, newest first, like an allocator's cache. Any thread may
 * push, but only the owner pops, so there is no ABA. A push is a release and a pop an acquire,
 * which hands over the block. */
static struct free_list {
    alignas(APART) _Atomic(struct block *) top;
} free_lists[MAX_TALLIES];

/* Set before any task exists. */
static struct {
    alignas(APART) struct pool pool;
    struct pool *inner;
    size_t bytes;
} wrapper;

static _Atomic size_t allocated;
static _Thread_local struct block *unread;

bool working_sets_ran_out(void)
{
    return allocated > (size_t)ALL_WORKING_SETS_MIB << 20;
}

static struct block *take_block(void)
{
    struct free_list *own = &free_lists[ledger_own_index()];
    struct block *block = atomic_load_explicit(&own->top, memory_order_acquire);
    while (block && !atomic_compare_exchange_weak_explicit(
                        &own->top, &block, block->next, memory_order_acquire, memory_order_acquire))
        continue;
    if (block)
        return block;
    allocated += wrapper.bytes;
    size_t bytes = working_sets_ran_out() ? 0 : wrapper.bytes;
    block = g_aligned_alloc(1, sizeof *block + bytes + WORKING_SET_LINE, APART);
    *block = (struct block){.owner = own, .bytes = bytes};
    return block;
}

static void give_back(struct block *block)
{
    _Atomic(struct block *) *top = &block->owner->top;
    block->next = atomic_load_explicit(top, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(top, &block->next, block, memory_order_release,
                                                  memory_order_relaxed))
        continue;
}

void working_set_read(void)
{
    struct block *block = g_steal_pointer(&unread);
    if (!block)
        return;
    const volatile uint64_t *words = block->words;
    for (size_t i = 0, bytes = block->bytes; i * sizeof *words < bytes; i += WORDS_PER_LINE)
        (void)words[i];
    give_back(block);
}

static void run_with_block(void *arg)
{
    unread = arg;
    unread->task(unread->arg);
    if (unread) /* A gate task only holds a thread, and never reads its block. */
        give_back(g_steal_pointer(&unread));
}

static int execute(struct pool *pool, pool_task_fn task, void *arg)
{
    (void)pool;
    struct block *block = take_block();
    block->task = task;
    block->arg = arg;
    for (size_t i = 0, bytes = block->bytes; i * sizeof(uint64_t) < bytes; i += WORDS_PER_LINE)
        block->words[i] = (uintptr_t)arg;
    int status = pool_execute(wrapper.inner, run_with_block, block);
    if (status != 0)
        give_back(block);
    return status;
}

static void destroy(struct pool *pool)
{
    (void)pool;
    pool_destroy(wrapper.inner);
}

struct pool *working_set_wrap(struct pool *inner, size_t bytes)
{
    static const struct pool_design design = {.destroy = destroy};
    wrapper.pool = (struct pool){execute, &design};
    wrapper.inner = inner;
    wrapper.bytes = bytes;
    return &wrapper.pool;
}

void *working_set_release(void *arg)
{
    void *submitted = ((struct block *)arg)->arg;
    give_back(arg);
    return submitted;
}

void working_sets_free(void)
{
    for (int i = 0, count = allocated ? ledger_tallies_used() : 0; i < count; i++) {
        for (struct block *block = atomic_exchange(&free_lists[i].top, NULL), *next; block;
             block = next) {
            next = block->next;
            g_aligned_free(block);
        }
    }
    allocated = 0;
}

void working_set_update(void *data, size_t bytes)
{
    uint64_t *words = data;
    for (size_t i = 0; i * sizeof *words < bytes; i += WORDS_PER_LINE)
        words[i]++;
}
