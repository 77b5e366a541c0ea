/* Stands in for pools/sync/platform.h. It is included ahead of every file and takes that header's
 * guard, so the pools' own source runs on the simulated machine. */
#ifndef POOLS_SYNC_PLATFORM_H
#define POOLS_SYNC_PLATFORM_H

#include "pools/tests/explore/sim/atomic_macros.h"
#include "pools/tests/explore/sim/sim.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_LINE 128
#define NS_PER_SECOND INT64_C(1000000000)
#define FOREVER INT64_MAX

/* Thread-local variables live in one section, whose contents are swapped at each switch. They start
 * as zero. The thread record cannot be swapped, because other threads use its address, so the
 * thread-local variable is a pointer to the record. */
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
#define platform_fence_others() (sim_fence_others(), true)
#define STEAL_SHRUNK
#define platform_prefetch_to_write(address) ((void)(address))
#define platform_cpu_count() 2
#define platform_allowed_cpus() 2
#define platform_stack_end() ((uintptr_t)1)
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
#define platform_discard sim_discard
#define platform_free sim_free

#endif
