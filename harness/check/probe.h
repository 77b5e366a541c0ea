/* One pool at one size, as a property gets it. */
#ifndef HARNESS_CHECK_PROBE_H
#define HARNESS_CHECK_PROBE_H

#include "pools/pool.h"

#include <stdint.h>

enum { PROBE_PRODUCERS = 4 };

struct probe {
    const struct pool_design *design;
    struct pool_config config;
    uint64_t seed;
};

/* Either fails the probe if the pool does not come back from the call. */
struct pool *probe_create(const struct probe *probe);
void probe_destroy(struct pool *pool);

/* How many tasks the pool must be able to run at once, as it is configured. */
int probe_width(const struct probe *probe);
/* The same, once its workers have been idle. */
int probe_width_after_rest(const struct probe *probe);

#endif
