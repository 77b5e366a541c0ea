/* A model of the caches, in which every thread has a core of its own. It counts the atomic accesses
 * that would have to fetch their cache line from another core, or take it away from one. The count
 * thus says what a large machine would do, even if the threads really share two CPUs. */
#include "pools/counting/instruments.h"

/* Cache lines are hashed into LINES entries. A collision adds a few false transfers. */
enum { LINES = 262139, LINE_BYTES = 64, MOST_THREADS = 128 };

bool count_follows_lines; /* Set before the first counting pool is created. */

/* Each entry has a bit for each thread whose cache holds the line. This file uses the atomic
 * builtins, because the standard macros are redefined to count. The accesses are relaxed, because a
 * race between two updates only miscounts one transfer. */
static uint64_t holders[LINES][MOST_THREADS / 64];
static unsigned threads_seen;
static int64_t transfers;

void pool_counting_follow_lines(void)
{
    count_follows_lines = true;
}

int64_t pool_counting_line_transfers(void)
{
    return __atomic_load_n(&transfers, __ATOMIC_RELAXED);
}

void count_line_access(const volatile void *object, bool writes)
{
    static _Thread_local unsigned number; /* Threads count from 1. */
    if (number == 0)
        number = __atomic_add_fetch(&threads_seen, 1, __ATOMIC_RELAXED);
    uint64_t *words = holders[(uintptr_t)object / LINE_BYTES % LINES];
    bool holds = false, others_hold = false;
    for (unsigned i = 0; i < MOST_THREADS / 64; i++) {
        uint64_t own = i == number % MOST_THREADS / 64 ? UINT64_C(1) << number % 64 : 0;
        uint64_t before = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
        uint64_t after = writes ? own : before | own;
        holds |= (before & own) != 0;
        others_hold |= (before & ~own) != 0;
        if (after != before)
            __atomic_store_n(&words[i], after, __ATOMIC_RELAXED);
    }
    if (others_hold && (writes || !holds))
        __atomic_fetch_add(&transfers, 1, __ATOMIC_RELAXED);
}
