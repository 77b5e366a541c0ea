/* Seeded random numbers that depend only on an index, so that a task can draw them from its own
 * id. */
#ifndef WORKLOADS_TASKS_RANDOM_H
#define WORKLOADS_TASKS_RANDOM_H

#include <math.h>
#include <stdint.h>

#define RANDOM_STRIDE UINT64_C(0x9e3779b97f4a7c15)

/* Returns the number at `index` in the SplitMix64 sequence that starts from `seed`. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t x = seed + (index + 1) * RANDOM_STRIDE;
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/* Turns random bits into a uniform number in [0, 1). */
static inline double random_fraction(uint64_t bits)
{
    return (double)(bits >> 11) * 0x1p-53;
}

/* Turns random bits into an exponential variate with a mean of 1. */
static inline double random_exponential(uint64_t bits)
{
    return -log1p(-random_fraction(bits));
}

/* Turns random bits into a standard normal variate, by the Box-Muller transform. */
static inline double random_normal(uint64_t bits)
{
    return sqrt(2 * random_exponential(bits)) * cos(2 * M_PI * random_fraction(random_at(bits, 0)));
}

/* Fills `order` with 0 to count - 1, shuffled. */
static inline void random_order(uint64_t seed, int *order, int count)
{
    for (int i = 0; i < count; i++) {
        int j = (int)(random_at(seed, i) % (uint64_t)(i + 1));
        order[i] = j < i ? order[j] : i;
        order[j] = i;
    }
}

#endif
