/* Something that must hold of a sound pool, and the way to try it. */
#ifndef HARNESS_CHECK_PROPERTY_H
#define HARNESS_CHECK_PROPERTY_H

#include "pools/pool.h"

#include <pthread.h>
#include <stdint.h>

enum { PROBE_PRODUCERS = 4 };

/* One pool at one size, as a property gets it. */
struct probe {
    const struct pool_design *design;
    struct pool_config config;
    uint64_t seed;
};

/* Either fails the probe if the pool does not come back from the call. */
struct pool *probe_create(const struct probe *probe);
void probe_destroy(struct pool *pool);
/* Starts the producer with that index on a new thread, or fails the probe. */
pthread_t probe_start_thread(int producer, void *(*body)(void *), void *arg);

/* How many tasks the pool must be able to run at once, as it is configured. */
int probe_width(const struct probe *probe);
/* The same, once its workers have been idle. */
int probe_width_after_rest(const struct probe *probe);

enum { PROPERTY_MAX_SIZES = 6 };

struct property {
    const char *name;
    const char *summary;
    const char *held;              /* What a pass says, after the count if there is one. */
    int sizes[PROPERTY_MAX_SIZES]; /* Rising; 0 where unused. */
    unsigned needs, barred_by;     /* Of enum pool_ability. */
    bool forks;                    /* It uses only joins and loops. */
    /* Runs in a child, and returns only if the property held: with the count that `held` speaks
     * of, or 0. It reports all else through conclusion.h. */
    int64_t (*probe)(const struct probe *probe);
};

/* Ends with NULL. */
extern const struct property *const properties[];

extern const struct property property_exactly_once;
extern const struct property property_many_producers;
extern const struct property property_wake_up;
extern const struct property property_concurrency;
extern const struct property property_nesting;
extern const struct property property_idle;
extern const struct property property_destroy;
extern const struct property property_thread_leak;
extern const struct property property_two_pools;
extern const struct property property_join;
extern const struct property property_for;

/* NULL if it applies to the design; else why not. */
const char *property_obstacle(const struct property *property, const struct pool_design *design);

#endif
