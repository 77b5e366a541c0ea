/* This header is included before each source file of the counting build. It wraps the operations of
 * platform.h so that they are counted. */
#ifndef POOLS_COUNTING_INSTRUMENTS_H
#define POOLS_COUNTING_INSTRUMENTS_H

#include "pools/counting/events.h"
#include "pools/sync/platform.h"

void count_event(enum pool_event event);
void count_lock(int role, int step);
void count_park(atomic_uint *word, unsigned expected, int64_t deadline);

static inline bool count_if_failed(bool exchanged)
{
    if (!exchanged)
        count_event(POOL_CAS_RETRY);
    return exchanged;
}

#define LOCK_NOTE(lock, step) count_lock((lock)->role, (step))
#define STEAL_NOTE() count_event(POOL_STEAL)
#define platform_futex_wait(...) count_park(__VA_ARGS__)
#define platform_futex_wake(word) (count_event(POOL_WAKEUP), platform_futex_wake(word))
#define platform_alloc(size) (count_event(POOL_ALLOCATION), platform_alloc(size))
#define platform_alloc_lines(size) (count_event(POOL_ALLOCATION), platform_alloc_lines(size))

/* Use the compilers' builtins, since a redefined standard macro cannot call the original. */
#ifdef __clang__
#define COUNTED_EXCHANGE(object, expected, wanted, success, failure) \
    count_if_failed(                                                 \
        __c11_atomic_compare_exchange_strong(object, expected, wanted, success, failure))
#else
#define COUNTED_EXCHANGE(object, expected, wanted, success, failure) \
    count_if_failed(__atomic_compare_exchange_n(object, expected, wanted, false, success, failure))
#endif

#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak_explicit
#define atomic_compare_exchange_strong(object, expected, wanted) \
    COUNTED_EXCHANGE(object, expected, wanted, memory_order_seq_cst, memory_order_seq_cst)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define atomic_compare_exchange_strong_explicit COUNTED_EXCHANGE
#define atomic_compare_exchange_weak_explicit COUNTED_EXCHANGE

#endif
