/* The recent stores to each atomic object, and which of them a load may return.
 *
 * Stores take effect in the order they run, and memory always holds the latest. A load may return
 * an older store, but none from before a store that binds it. A store binds a load if:
 * - the store, or any load of it, happens before the load (coherence); or
 * - the store entered the seq_cst order before the load, if the load is seq_cst, or else before a
 *   seq_cst fence that happens before the load. A store enters that order when a seq_cst operation
 *   writes or reads it, or when it binds a seq_cst fence by coherence.
 * These are C++20's rules. A seq_cst access is not a fence, so it publishes no other object. */
#ifndef POOLS_TESTS_EXPLORE_SIM_HISTORY_H
#define POOLS_TESTS_EXPLORE_SIM_HISTORY_H

#include "pools/tests/explore/sim/order.h"

struct history;

void history_reset(void);
/* `value` is what memory holds. If that is not the latest store, then plain code such as memset has
 * made a new object there, and the history starts again. */
struct history *history_of(const void *object, size_t size, uint64_t value);
void history_restart(struct history *history, uint64_t value);

/* An age counts back from the latest store, which has age 0. Returns an age that the running thread
 * may load with that order; the seed decides which. */
unsigned history_choose(struct history *history, int order);
uint64_t history_value(struct history *history, unsigned age);
void history_read(struct history *history, unsigned age, int order);
/* Only a read-modify-write continues a release sequence. */
void history_write(struct history *history, uint64_t value, int order, bool modifies);

/* Enters in the seq_cst order every store that the running thread knows of. */
void history_fence(void);

#endif
