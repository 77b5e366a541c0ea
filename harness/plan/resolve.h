/* Specs and sweeps, checked against the registries and their key tables. */
#ifndef HARNESS_PLAN_RESOLVE_H
#define HARNESS_PLAN_RESOLVE_H

#include "harness/plan/pool_keys.h"
#include "harness/plan/spec.h"
#include "workloads/runtime/workload.h"

/* `place` says where the user wrote it, for messages: "--pool jdk8" or "mine.ini:7". */
struct resolved_pool {
    struct spec *spec;
    const struct pool_source *source;
    GArray *defaults, *values; /* Of struct value: the design's defaults, and the spec's values. */
    char *place;
};

struct resolved_workload {
    struct spec *spec;
    const struct workload *workload;
    struct workload_params params; /* From the defaults and the spec; not yet prepared. */
    GArray *pool_defaults;         /* Of struct value: the workload's defaults for pool keys. */
    char *place;
};

struct resolved_sweep {
    struct sweep *sweep;
    char *place;
};

struct resolved_pool *resolved_pool_new(const char *text, const char *place, GError **error);
struct resolved_workload *resolved_workload_new(const char *text, const char *place,
                                                GError **error);
struct resolved_sweep *resolved_sweep_new(const char *text, struct sweep_rules rules,
                                          const char *place, GError **error);
void resolved_pool_free(void *resolved);
void resolved_workload_free(void *resolved);
void resolved_sweep_free(void *resolved);

/* Whether one of `pools`, which are struct resolved_pool, is a plug-in that declares the key. */
bool sweep_is_of_plugins(const struct resolved_sweep *resolved, const GPtrArray *pools);
/* Whether the sweep sets a key of `pools` rather than of a workload. A plug-in's key takes
 * precedence, so adding a key to a workload never changes what an existing sweep means. */
bool sweep_is_of_pools(const struct resolved_sweep *resolved, const GPtrArray *pools);

#endif
