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

/* If the cache model of lines.c is on, count_access reports an access to it. count_access returns
 * `object`, so that a macro can wrap the operand of an atomic operation. */
extern bool count_follows_lines;
void count_line_access(const volatile void *object, bool writes);
static inline void *count_access(const volatile void *object, bool writes)
{
    if (count_follows_lines)
        count_line_access(object, writes);
    return (void *)object;
}
#define READ(object) ((__typeof__(object))count_access(object, false))
#define WRITTEN(object) ((__typeof__(object))count_access(object, true))

/* Use the compilers' builtins, since a redefined standard macro cannot call the original. */
#ifdef __clang__
#define BUILTIN(name) __c11_atomic_##name
#define BUILTIN_N(name) __c11_atomic_##name
#define BUILTIN_CAS __c11_atomic_compare_exchange_strong
#else
#define BUILTIN(name) __atomic_##name
#define BUILTIN_N(name) __atomic_##name##_n
#define BUILTIN_CAS(object, expected, wanted, success, failure) \
    __atomic_compare_exchange_n(object, expected, wanted, false, success, failure)
#endif

#undef atomic_load
#undef atomic_load_explicit
#undef atomic_store
#undef atomic_store_explicit
#undef atomic_exchange
#undef atomic_exchange_explicit
#undef atomic_fetch_add
#undef atomic_fetch_add_explicit
#undef atomic_fetch_sub
#undef atomic_fetch_sub_explicit
#undef atomic_fetch_and
#undef atomic_fetch_and_explicit
#undef atomic_fetch_or
#undef atomic_fetch_or_explicit
#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_weak_explicit

#define atomic_load_explicit(object, order) BUILTIN_N(load)(READ(object), order)
#define atomic_store_explicit(object, value, order) BUILTIN_N(store)(WRITTEN(object), value, order)
#define atomic_exchange_explicit(object, value, order) \
    BUILTIN_N(exchange)(WRITTEN(object), value, order)
#define atomic_fetch_add_explicit(object, value, order) \
    BUILTIN(fetch_add)(WRITTEN(object), value, order)
#define atomic_fetch_sub_explicit(object, value, order) \
    BUILTIN(fetch_sub)(WRITTEN(object), value, order)
#define atomic_fetch_and_explicit(object, value, order) \
    BUILTIN(fetch_and)(WRITTEN(object), value, order)
#define atomic_fetch_or_explicit(object, value, order) \
    BUILTIN(fetch_or)(WRITTEN(object), value, order)
#define atomic_compare_exchange_strong_explicit(object, expected, wanted, success, failure) \
    count_if_failed(BUILTIN_CAS(WRITTEN(object), expected, wanted, success, failure))
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit

#define atomic_load(object) atomic_load_explicit(object, memory_order_seq_cst)
#define atomic_store(object, value) atomic_store_explicit(object, value, memory_order_seq_cst)
#define atomic_exchange(object, value) atomic_exchange_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_add(object, value) \
    atomic_fetch_add_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_sub(object, value) \
    atomic_fetch_sub_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_and(object, value) \
    atomic_fetch_and_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_or(object, value) atomic_fetch_or_explicit(object, value, memory_order_seq_cst)
#define atomic_compare_exchange_strong(object, expected, wanted)                            \
    atomic_compare_exchange_strong_explicit(object, expected, wanted, memory_order_seq_cst, \
                                            memory_order_seq_cst)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong

#endif
