/* A property is something that must be true of a sound pool. A probe is one test of a property, on
 * one pool at one size, in its own process. */
#ifndef HARNESS_CHECK_PROBE_H
#define HARNESS_CHECK_PROBE_H

#include "harness/catalog/catalog.h"
#include "pools/pool.h"

#include <pthread.h>
#include <stdint.h>

enum { PROBE_PRODUCERS = 4 };

/* The pool that a property is to test. */
struct probe {
    const struct pool_design *design;
    struct pool_config config;
    uint64_t seed;
};

/* These functions create and destroy the pool, and fail the probe if the call fails or hangs. */
struct pool *probe_create(const struct probe *probe);
void probe_destroy(struct pool *pool);
/* Runs body(arg) on a new thread, as producer number `producer`. Fails the probe if the thread
 * cannot start. */
pthread_t probe_start_thread(int producer, void *(*body)(void *), void *arg);

/* Returns how many tasks the pool, as configured, must be able to run at once. */
int probe_width(const struct probe *probe);
/* Like probe_width, for a pool whose workers have been idle and may have timed out. */
int probe_width_after_rest(const struct probe *probe);

enum { PROPERTY_MAX_SIZES = 6 };

struct property {
    const char *name;
    const char *summary;
    /* The message to print if the property holds. It follows the count that `probe` returns. */
    const char *held;
    /* The worker counts to try, in rising order. Unused entries are 0. */
    int sizes[PROPERTY_MAX_SIZES];
    /* A pool must have every ability in `needs`, and none in `barred_by`. Both are bits of enum
     * pool_ability. */
    unsigned needs, barred_by;
    bool forks; /* The property uses only joins and loops. */
    /* Runs in a child process, and returns only if the property held. The result is the count to
     * print before `held`, or 0 for none. Failures and skips go through conclusion.h. */
    int64_t (*probe)(const struct probe *probe);
};

/* A NULL entry ends this array. */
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

/* Returns why the property does not apply to the design, or NULL if it applies. */
const char *property_obstacle(const struct property *property, const struct pool_design *design);

/* What the parent sends to a probe's process. The struct is sent as raw bytes, because both ends
 * are the same program. */
struct probe_request {
    struct pool_address pool;
    struct pool_config config;
    int property; /* An index into the `properties` array. */
    uint64_t seed;
};

/* The main function of a probe's process. It normally ends the process, and returns false only if
 * no request arrives. */
bool probe_run(GError **error);

#endif
