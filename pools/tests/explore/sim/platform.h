/* Stands in for pools/sync/platform.h. It is included ahead of every file and takes that header's
 * guard, so the pools' own source runs on the simulated machine. */
#ifndef POOLS_SYNC_PLATFORM_H
#define POOLS_SYNC_PLATFORM_H

#include "pools/tests/explore/sim/sim.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_LINE 128
#define NS_PER_SECOND INT64_C(1000000000)
#define FOREVER INT64_MAX

/* Thread-local variables share a section, whose contents each switch exchanges; they start as zero.
 * Other threads use the address of a thread's record, so that one becomes a pointer. */
#define PLATFORM_THREAD_LOCAL __attribute__((section("sim_locals")))
#define parker_thread_record (*sim_thread_record)

#define PLATFORM_AT_START __attribute__((unused))

struct platform_thread {
    int id;
};

#define platform_now sim_now
#define platform_futex_wait sim_futex_wait
#define platform_futex_wake sim_futex_wake
#define platform_pause sim_pause
#define platform_relax sim_pause
#define platform_yield sim_pause
#define platform_enable_fence() (sim_choose(4) > 0)
#define platform_fence_others() (sim_step(), true)
#define STEAL_SHRUNK
#define platform_prefetch_to_write(address) ((void)(address))
#define platform_cpu_count() 2
#define platform_allowed_cpus() 2
#define platform_position sim_thread_self
#define POOL_THREAD_LOCAL

#define platform_thread_create(stack, run, arg) \
    ((void)(stack), !sim_fault(SIM_THREAD, SIM_HERE) && sim_thread_start(run, arg) >= 0)
#define platform_thread_self() ((struct platform_thread){sim_thread_self()})
#define platform_thread_join(thread) sim_thread_join((thread).id)
#define platform_thread_try_join(thread) sim_thread_try_join((thread).id)

#define SIM_ALLOC(size, alignment) \
    (sim_fault(SIM_MEMORY, SIM_HERE) ? NULL : sim_alloc(size, alignment, SIM_HERE))
#define platform_alloc(size) SIM_ALLOC(size, alignof(max_align_t))
#define platform_alloc_lines(size) SIM_ALLOC(size, CACHE_LINE)
#define platform_discard(memory, size) (sim_step(), memset(memory, 0, size))
#define platform_free sim_free

/* An operation that is left undefined here fails to build, so none escapes the scheduler. */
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
#undef atomic_fetch_or
#undef atomic_fetch_or_explicit
#undef atomic_fetch_and
#undef atomic_fetch_and_explicit
#undef atomic_fetch_xor
#undef atomic_fetch_xor_explicit
#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_weak_explicit
#undef atomic_flag_test_and_set
#undef atomic_flag_test_and_set_explicit
#undef atomic_flag_clear
#undef atomic_flag_clear_explicit

/* The comma drops _Atomic from the type. */
#define SIM_TYPE(object) __typeof__((void)0, *(object))
#define SIM_ATOMIC(operation, object, operand) \
    ((SIM_TYPE(object))sim_atomic(operation, object, sizeof(SIM_TYPE(object)), (uint64_t)(operand)))
#define SIM_CAS(object, expected, wanted, weak) \
    sim_compare_exchange(object, sizeof(SIM_TYPE(object)), expected, (uint64_t)(wanted), weak)

#define atomic_load(object) SIM_ATOMIC(SIM_LOAD, object, 0)
#define atomic_store(object, value) ((void)SIM_ATOMIC(SIM_EXCHANGE, object, value))
#define atomic_exchange(object, value) SIM_ATOMIC(SIM_EXCHANGE, object, value)
#define atomic_fetch_add(object, value) SIM_ATOMIC(SIM_ADD, object, value)
#define atomic_fetch_sub(object, value) SIM_ATOMIC(SIM_SUB, object, value)
#define atomic_fetch_or(object, value) SIM_ATOMIC(SIM_OR, object, value)
#define atomic_fetch_and(object, value) SIM_ATOMIC(SIM_AND, object, value)
#define atomic_compare_exchange_strong(object, seen, wanted) SIM_CAS(object, seen, wanted, false)
#define atomic_compare_exchange_weak(object, seen, wanted) SIM_CAS(object, seen, wanted, true)

#define atomic_load_explicit(object, order) atomic_load(object)
#define atomic_store_explicit(object, value, order) atomic_store(object, value)
#define atomic_exchange_explicit(object, value, order) atomic_exchange(object, value)
#define atomic_fetch_add_explicit(object, value, order) atomic_fetch_add(object, value)
#define atomic_fetch_sub_explicit(object, value, order) atomic_fetch_sub(object, value)
#define atomic_fetch_or_explicit(object, value, order) atomic_fetch_or(object, value)
#define atomic_fetch_and_explicit(object, value, order) atomic_fetch_and(object, value)
#define atomic_compare_exchange_strong_explicit(object, seen, wanted, success, failure) \
    atomic_compare_exchange_strong(object, seen, wanted)
#define atomic_compare_exchange_weak_explicit(object, seen, wanted, success, failure) \
    atomic_compare_exchange_weak(object, seen, wanted)

#endif
