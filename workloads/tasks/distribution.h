/* Task sizes. A draw depends on its random bits alone, so every pool can be given the same
 * sizes. */
#ifndef WORKLOADS_TASKS_DISTRIBUTION_H
#define WORKLOADS_TASKS_DISTRIBUTION_H

#include "pools/key.h"

#include <stdint.h>

/* The index of a class of a mix. */
int distribution_pick_class(const struct key_distribution *mix, uint64_t bits);
/* These two use class_index only for a mix. */
struct key_law distribution_law(const struct key_distribution *from, int class_index);
double distribution_draw_ns(const struct key_distribution *from, int class_index, uint64_t bits);
/* An upper bound on any draw. */
double distribution_longest_ns(const struct key_distribution *from);

#endif
