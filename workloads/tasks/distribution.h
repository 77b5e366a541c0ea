/* Draws task sizes. A draw depends only on its random bits, so every pool can be given the same
 * sizes. */
#ifndef WORKLOADS_TASKS_DISTRIBUTION_H
#define WORKLOADS_TASKS_DISTRIBUTION_H

#include "pools/key.h"

#include <stdint.h>

/* Picks one class of the mix at random, weighted by the classes' shares, and returns its index. */
int distribution_pick_class(const struct key_distribution *mix, uint64_t bits);
/* These two functions ignore class_index unless the distribution is a mix. */
struct key_law distribution_law(const struct key_distribution *from, int class_index);
double distribution_draw_ns(const struct key_distribution *from, int class_index, uint64_t bits);
/* Returns an upper bound on any draw. */
double distribution_longest_ns(const struct key_distribution *from);

#endif
