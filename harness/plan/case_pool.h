/* A case_pool is one pool on one case, with its keys resolved. It never changes once the plan is
 * made. */
#ifndef HARNESS_PLAN_CASE_POOL_H
#define HARNESS_PLAN_CASE_POOL_H

#include "harness/plan/resolve.h"
#include "results/model/status.h"

struct case_pool {
    const struct spec *spec;
    const struct pool_source *source;
    const char *place; /* Where the user named the pool. */
    const struct workload *workload;
    char *label;
    char *name; /* The name has the form CASE/LABEL. */
    struct workload_setting setting;
    /* The values of a plug-in's own keys. Each element is a struct assignment. */
    GArray *own_settings;
    struct workload_length length;
    double handicap;
    bool reference;     /* The pool has no size, but the case sweeps workers. */
    char *unsupported;  /* Why the pool cannot run this case, or NULL if it can. */
    bool misconfigured; /* The pool is unsupported because its own keys conflict. */

    enum trial_status expected; /* STATUS_OK, or the failure that the suite expects. */
};

/* The pool keys that the sweeps set for one case. */
struct swept_pool_keys {
    GArray *assignments; /* Each element is a struct assignment, as the user typed it. */
    /* Each element is a struct value. Only values that a built-in key can parse are included. */
    GArray *values;
};

/* `base` holds the settings that all pools of the case share. */
struct case_pool *case_pool_new(const struct resolved_pool *pool,
                                const struct resolved_workload *workload,
                                const struct workload_setting *base, struct swept_pool_keys swept);
void case_pool_set_time(struct case_pool *case_pool, int64_t time_ns);
/* Returns a copy of the pool whose trials measure for time_ns. */
struct case_pool *case_pool_with_time(const struct case_pool *case_pool, int64_t time_ns);
void case_pool_free(void *case_pool);
/* Returns the pool's configuration outside any case. The size is `workers` unless the pool's spec
 * sets a size. */
struct pool_config case_pool_config_alone(const struct resolved_pool *pool, int workers);
/* Returns the most threads that the pool can reach on a case with that many workers. */
int case_pool_size(const struct resolved_pool *pool, const struct resolved_workload *workload,
                   const GArray *swept_values, int workers);

/* Returns the most worker threads that the pool should have at once. */
int case_pool_threads(const struct case_pool *case_pool);

#endif
