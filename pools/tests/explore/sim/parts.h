/* What the parts of the simulated machine need from each other. */
#ifndef POOLS_TESTS_EXPLORE_SIM_PARTS_H
#define POOLS_TESTS_EXPLORE_SIM_PARTS_H

#include "pools/tests/explore/sim/sim.h"

enum { FIBERS = 32, FIBER_HOST = FIBERS };

/* The next switch to that fiber calls entry, which must never return, on an empty stack. */
void fiber_reset(int fiber, void (*entry)(void));
void fiber_switch(int from, int to);
/* Whether the address is that of a thread-local variable, which all fibers share. */
bool fiber_is_local(const void *address);

void memory_reset(void);
/* Fails the run if the address is in the heap and in no live block. */
void memory_check_access(const void *address);
/* Fails the run on a leak, or a write to memory that was freed or never given out. */
void memory_check_end(void);

/* Says where the address is, in words that are the same in every process. */
void memory_describe(const void *address, char *text, size_t size);

void races_reset(void);
unsigned atomics_read_futex(const void *word);

void faults_reset(bool enabled, uint64_t seed);

/* Adds to the run's trace. */
void scheduler_record(uint64_t value);
void scheduler_after_write(void);
bool scheduler_fails_weak_exchange(void);
bool scheduler_allows_stale_load(void);
bool scheduler_is_running(void);

#endif
