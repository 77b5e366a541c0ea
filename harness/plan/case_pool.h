/* One pool on one case, with its keys resolved. It never changes once its plan is made. */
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
    char *name; /* CASE/LABEL */
    struct workload_setting setting;
    GArray *own_settings; /* A plug-in's own keys, as struct assignment. */
    struct workload_length length;
    double handicap;
    bool reference;     /* The pool has no size, but the case sweeps workers. */
    char *unsupported;  /* NULL, or why it cannot run. */
    bool misconfigured; /* It is unsupported because its own keys conflict. */

    enum trial_status expected; /* STATUS_OK, or the failure that the suite expects. */
};

/* What the sweeps give to the pools of one case. */
struct swept_pool_keys {
    GArray *assignments; /* As typed. */
    GArray *values;      /* Of struct value: those that a built-in key can parse. */
};

/* `base` holds what the case's pools share. */
struct case_pool *case_pool_new(const struct resolved_pool *pool,
                                const struct resolved_workload *workload,
                                const struct workload_setting *base, struct swept_pool_keys swept);
void case_pool_set_time(struct case_pool *case_pool, int64_t time_ns);
/* A copy whose trials measure for time_ns. */
struct case_pool *case_pool_with_time(const struct case_pool *case_pool, int64_t time_ns);
void case_pool_free(void *case_pool);
/* Returns the pool's configuration outside any case. The size is `workers` unless the spec has
 * one. */
struct pool_config case_pool_config_alone(const struct resolved_pool *pool, int workers);
/* The most threads that the pool would have on a case of that many workers. */
int case_pool_size(const struct resolved_pool *pool, const GArray *swept_values, int workers);

/* The most worker threads that the pool should have at once. */
int case_pool_threads(const struct case_pool *case_pool);

#endif
