/* Wraps everything that the pools need from the system: atomics, futexes, the clock, threads and
 * memory. Nothing else in the library reaches these directly, so replacing this header runs the
 * same source under another scheduler, clock or allocator. */
#ifndef POOLS_SYNC_PLATFORM_H
#define POOLS_SYNC_PLATFORM_H

#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The padding covers two 64-byte lines, because x86 prefetches lines in pairs. Some aarch64 CPUs
 * also have 128-byte lines. */
#define CACHE_LINE 128
#define NS_PER_SECOND INT64_C(1000000000)
/* FOREVER is valid both as a timeout and as a deadline. */
#define FOREVER INT64_MAX

/* This uses the default TLS model. With initial-exec, dlopen could fail on a plug-in that links the
 * library and has much thread-local data. */
#define PLATFORM_THREAD_LOCAL _Thread_local

/* Marks a function that runs before main. */
#define PLATFORM_AT_START __attribute__((constructor))

struct platform_thread {
    pthread_t id;
};

static inline int64_t platform_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Sleeps while *word equals `expected`, at most until the deadline. It may return early, and it
 * gives no memory ordering. */
static inline void platform_futex_wait(atomic_uint *word, unsigned expected, int64_t deadline)
{
    struct timespec until = {deadline / NS_PER_SECOND, deadline % NS_PER_SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
            deadline == FOREVER ? NULL : &until, NULL, FUTEX_BITSET_MATCH_ANY);
}

/* Wakes one sleeper. The word is not read, so it may already have been freed. */
static inline void platform_futex_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

/* Registers the process for platform_fence_others, and returns whether that fence is available. The
 * first call in a process can take milliseconds. */
static inline bool platform_enable_fence(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

/* Runs a full memory barrier on every thread of the process, so that the other threads need no
 * barrier of their own. */
static inline bool platform_fence_others(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

/* The JDK ports call this in each iteration of a spin loop. As in JDK 1.6 and 1.8, there is no
 * PAUSE instruction. PAUSE takes up to 140 cycles, so the JDK's spin counts would last many times
 * longer with it. */
static inline void platform_pause(void)
{
    atomic_signal_fence(memory_order_seq_cst);
}

/* Like platform_pause, but with the CPU's pause instruction, which leaves the core to an SMT
 * sibling. */
static inline void platform_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
    atomic_signal_fence(memory_order_seq_cst);
}

static inline void platform_yield(void)
{
    sched_yield();
}

/* Prefetches a cache line that is about to be written. On x86 the builtin would prefetch only for
 * reading, unless the compiler targets a newer CPU. Older CPUs ignore prefetchw, so it is always
 * safe. */
static inline void platform_prefetch_to_write(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* Counts the machine's online CPUs. It ignores the caller's affinity, because the caller may be
 * pinned while other threads are not. */
static inline int platform_cpu_count(void)
{
    /* Cached, because sysconf reads a file. Relaxed: every thread stores the same value. */
    static atomic_int count;
    if (!atomic_load_explicit(&count, memory_order_relaxed))
        atomic_store_explicit(&count, (int)sysconf(_SC_NPROCESSORS_ONLN), memory_order_relaxed);
    return atomic_load_explicit(&count, memory_order_relaxed);
}

/* Counts the CPUs that the calling thread may use, which the threads that it starts inherit. */
static inline int platform_allowed_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : platform_cpu_count();
}

/* Returns a number for the calling thread's CPU. CPUs of one NUMA node have close numbers, and so
 * do the CPUs that Linux numbers consecutively, which mostly share a cache. */
static inline int platform_position(void)
{
    unsigned cpu = 0, node = 0;
    getcpu(&cpu, &node);
    return (int)(node << 16 | cpu);
}

/* Starts a joinable thread. The new thread must get its own handle from platform_thread_self. */
static inline bool platform_thread_create(size_t stack, void *(*run)(void *), void *arg)
{
    pthread_t id;
    if (stack == 0)
        return pthread_create(&id, NULL, run, arg) == 0;

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&attributes, stack) == 0 &&
                   pthread_create(&id, &attributes, run, arg) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static inline struct platform_thread platform_thread_self(void)
{
    return (struct platform_thread){pthread_self()};
}

/* Returns the lowest address of the calling thread's stack, or UINTPTR_MAX if that is not known. */
static inline uintptr_t platform_stack_end(void)
{
    pthread_attr_t attributes;
    void *end;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return UINTPTR_MAX;
    bool is_known = pthread_attr_getstack(&attributes, &end, &size) == 0;
    pthread_attr_destroy(&attributes);
    return is_known ? (uintptr_t)end : UINTPTR_MAX;
}

static inline void platform_thread_join(struct platform_thread thread)
{
    pthread_join(thread.id, NULL);
}

/* Joins the thread and returns true if it has already exited. Never waits. */
static inline bool platform_thread_try_join(struct platform_thread thread)
{
    return pthread_tryjoin_np(thread.id, NULL) == 0;
}

static inline void *platform_alloc(size_t size)
{
    return malloc(size);
}

/* Allocates memory that shares no cache line with any other allocation. */
static inline void *platform_alloc_lines(size_t size)
{
    return aligned_alloc(CACHE_LINE, (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
}

/* Returns the whole pages in the range to the system. They stay usable, but lose their contents. */
static inline void platform_discard(void *memory, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)memory % page;
    if (size > skipped)
        madvise((char *)memory + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

static inline void platform_free(void *memory)
{
    free(memory);
}

#endif
