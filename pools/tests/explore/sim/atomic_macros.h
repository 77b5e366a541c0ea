/* Sends C11's atomic operations, and the compiler's __atomic builtins, to the simulated machine. */
#ifndef POOLS_TESTS_EXPLORE_SIM_ATOMIC_MACROS_H
#define POOLS_TESTS_EXPLORE_SIM_ATOMIC_MACROS_H

#include "pools/tests/explore/sim/sim.h"

#include <stdatomic.h>

/* The comma drops _Atomic from the type. */
#define SIM_TYPE(object) __typeof__((void)0, *(object))
#define SIM_SIZE(object) sizeof(SIM_TYPE(object))
/* Converts as an assignment to the object would. */
#define SIM_VALUE(object, value) ((uint64_t)(SIM_TYPE(object))(value))
#define SIM_MODIFY(operation, object, value, order)                                              \
    ((SIM_TYPE(object))sim_modify(operation, object, SIM_SIZE(object), SIM_VALUE(object, value), \
                                  order))

/* If the pools use any other builtin, it becomes a call to ThreadSanitizer and fails to link. */
#define __atomic_load_n(object, order) ((SIM_TYPE(object))sim_load(object, SIM_SIZE(object), order))
#define __atomic_store_n(object, value, order) \
    sim_store(object, SIM_SIZE(object), SIM_VALUE(object, value), order)
#define __atomic_exchange_n(object, value, order) SIM_MODIFY(SIM_EXCHANGE, object, value, order)
#define __atomic_fetch_add(object, value, order) SIM_MODIFY(SIM_ADD, object, value, order)
#define __atomic_fetch_sub(object, value, order) SIM_MODIFY(SIM_SUB, object, value, order)
#define __atomic_fetch_or(object, value, order) SIM_MODIFY(SIM_OR, object, value, order)
#define __atomic_fetch_and(object, value, order) SIM_MODIFY(SIM_AND, object, value, order)
#define __atomic_compare_exchange_n(object, seen, wanted, weak, success, failure)                  \
    sim_compare_exchange(object, SIM_SIZE(object), seen, SIM_VALUE(object, wanted), weak, success, \
                         failure)
#define __atomic_thread_fence sim_thread_fence
#define __atomic_signal_fence sim_signal_fence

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
#undef atomic_init
#undef atomic_thread_fence
#undef atomic_signal_fence

#define atomic_init(object, value) \
    sim_atomic_init(object, SIM_SIZE(object), SIM_VALUE(object, value))
#define atomic_thread_fence __atomic_thread_fence
#define atomic_signal_fence __atomic_signal_fence
#define atomic_load_explicit __atomic_load_n
#define atomic_store_explicit __atomic_store_n
#define atomic_exchange_explicit __atomic_exchange_n
#define atomic_fetch_add_explicit __atomic_fetch_add
#define atomic_fetch_sub_explicit __atomic_fetch_sub
#define atomic_fetch_or_explicit __atomic_fetch_or
#define atomic_fetch_and_explicit __atomic_fetch_and
#define atomic_compare_exchange_strong_explicit(object, seen, wanted, success, failure) \
    __atomic_compare_exchange_n(object, seen, wanted, false, success, failure)
#define atomic_compare_exchange_weak_explicit(object, seen, wanted, success, failure) \
    __atomic_compare_exchange_n(object, seen, wanted, true, success, failure)

#define atomic_load(object) atomic_load_explicit(object, memory_order_seq_cst)
#define atomic_store(object, value) atomic_store_explicit(object, value, memory_order_seq_cst)
#define atomic_exchange(object, value) atomic_exchange_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_add(object, value) \
    atomic_fetch_add_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_sub(object, value) \
    atomic_fetch_sub_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_or(object, value) atomic_fetch_or_explicit(object, value, memory_order_seq_cst)
#define atomic_fetch_and(object, value) \
    atomic_fetch_and_explicit(object, value, memory_order_seq_cst)
#define atomic_compare_exchange_strong(object, seen, wanted)                            \
    atomic_compare_exchange_strong_explicit(object, seen, wanted, memory_order_seq_cst, \
                                            memory_order_seq_cst)
#define atomic_compare_exchange_weak(object, seen, wanted)                            \
    atomic_compare_exchange_weak_explicit(object, seen, wanted, memory_order_seq_cst, \
                                          memory_order_seq_cst)

#endif
