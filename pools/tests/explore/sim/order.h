/* Happens-before, tracked with a vector clock for each thread. */
#ifndef POOLS_TESTS_EXPLORE_SIM_ORDER_H
#define POOLS_TESTS_EXPLORE_SIM_ORDER_H

#include "pools/tests/explore/sim/parts.h"

/* A view is a vector clock: it records all that happens before some point. A thread's epoch starts
 * at 1 and rises after each release. */
struct view {
    uint32_t epochs[FIBERS];
    uint32_t fence; /* The latest seq_cst fence. These are numbered from 1 in the order they run. */
};

void order_reset(void);
/* The running thread's view. */
const struct view *order_view(void);

/* The running thread reads a store that carries `released`. */
void order_read(const struct view *released, int order);
/* The running thread writes. Adds to *released what a reader that acquires the store will learn. */
void order_write(struct view *released, int order);

/* The acquire and release parts of a fence. */
void order_fence(int order);
/* Enters a seq_cst fence in the running thread's view. */
void order_count_fence(void);
uint32_t order_next_fence(void);

/* The two sides of an asymmetric fence. Of any light fence and any heavy one, the earlier happens
 * before the later. Two light fences order nothing. */
void order_light_fence(void);
void order_heavy_fence(void);

/* All that `from` has done happens before all that `to` does next. */
void order_hand_over(int from, int to);

#endif
