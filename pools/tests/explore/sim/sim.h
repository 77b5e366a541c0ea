/* A simulated machine on which one thread runs at a time. A seed decides every switch, timeout and
 * fault, so the same seed gives the same run. Nothing here is shared between real threads. */
#ifndef POOLS_TESTS_EXPLORE_SIM_SIM_H
#define POOLS_TESTS_EXPLORE_SIM_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The smallest jump of the clock while no thread sleeps. A timeout this long can expire at any
 * step. */
#define SIM_TICK INT64_C(1000000)
/* SIM_FAULT_SEEDS seeds in a row share one schedule. Each of them fails one of the schedule's first
 * SIM_FAULT_CALLS calls, in one of four ways. */
#define SIM_FAULT_CALLS 64
#define SIM_FAULT_SEEDS (4 * SIM_FAULT_CALLS)
/* One schedule in this many, starting with seed 0, runs under sequential consistency. */
#define SIM_SEQUENTIAL_EVERY 4

struct sim_site {
    const char *file;
    int line;
};
#define SIM_HERE ((struct sim_site){__FILE__, __LINE__})

struct sim_outcome {
    char failure[256]; /* Empty if the run passed. */
    bool weak_memory;
    uint64_t steps;
    uint64_t trace; /* A hash of which thread took each step, when, and what its atomics read. */
};

/* Runs body as the first thread, until every thread has ended or something fails. */
struct sim_outcome sim_run(void (*body)(const void *arg), const void *arg, uint64_t seed,
                           bool faults);

/* Whether any run so far has made the call on that line fail. */
bool sim_site_has_failed(const char *file, int line);

/* Switches on the mutation of that name, if there is one, and switches off all others. */
void sim_select_mutant(const char *name);
bool sim_is_mutant(const char *name);

/* For simulated threads */

_Noreturn void sim_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define CHECK(condition) \
    ((condition) ? (void)0 : sim_fail("%s:%d: %s is false", __FILE__, __LINE__, #condition))

/* Returns a random number below `limit`, which the seed determines. */
int sim_choose(int limit);
/* A point at which another thread may run, or time pass. */
void sim_step(void);
/* Like sim_step, but for a thread that spins while it waits for another. */
void sim_pause(void);
int64_t sim_now(void);
void sim_sleep(int64_t duration_ns);
/* Returns once all other threads have ended or sleep with no deadline. All that they did happens
 * before the return. */
void sim_await_rest(void);

int sim_thread_start(void *(*run)(void *), void *arg);
int sim_thread_self(void);
void sim_thread_join(int id);
bool sim_thread_try_join(int id);

/* The comparison reads the latest value. Neither call orders any memory. */
void sim_futex_wait(const void *word, unsigned expected, int64_t deadline);
void sim_futex_wake(const void *word);

/* If false, this run treats every atomic access as seq_cst. The seed decides. */
bool sim_memory_is_weak(void);

/* Each order is one of the __ATOMIC constants. */
void sim_atomic_init(void *object, size_t size, uint64_t value);
uint64_t sim_load(const void *object, size_t size, int order);
void sim_store(void *object, size_t size, uint64_t value, int order);
enum sim_operation { SIM_EXCHANGE, SIM_ADD, SIM_SUB, SIM_OR, SIM_AND };
/* Returns the object's previous value. */
uint64_t sim_modify(enum sim_operation operation, void *object, size_t size, uint64_t operand,
                    int order);
bool sim_compare_exchange(void *object, size_t size, void *expected, uint64_t wanted, bool weak,
                          int success, int failure);
void sim_thread_fence(int order);
void sim_signal_fence(int order);
/* Linux's membarrier. It pairs with the other threads' seq_cst signal fences. */
void sim_fence_others(void);

/* These declare a plain access, and fail the run if it is a data race. The compiler adds the calls
 * to the pools' code. A script makes them for data that it expects a pool to hand over. */
void sim_plain_read(const void *memory, size_t size);
void sim_plain_write(const void *memory, size_t size);

/* Whether the call at this site is one that the seed fails. */
enum sim_resource { SIM_MEMORY = 1, SIM_THREAD = 2 };
bool sim_fault(enum sim_resource resource, struct sim_site site);
/* Whether this run has failed a call yet. */
bool sim_has_faulted(void);

void *sim_alloc(size_t size, size_t alignment, struct sim_site site);
void sim_free(void *memory);
/* Zeroes the range as the kernel would, which races with no reader. */
void sim_discard(void *memory, size_t size);

#endif
