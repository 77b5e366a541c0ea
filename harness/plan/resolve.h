/* Checks specs and sweeps against the known pools and workloads and their key tables.
 *
 * A plug-in's own key hides any built-in key of the same name, so adding a key to poolbench never
 * changes what an existing spec means. */
#ifndef HARNESS_PLAN_RESOLVE_H
#define HARNESS_PLAN_RESOLVE_H

#include "harness/catalog/catalog.h"
#include "harness/plan/spec.h"
#include "workloads/runtime/workload.h"
#include "workloads/tasks/value.h"

/* The keys of a pool's spec that the harness acts on itself. A plug-in may not declare keys with
 * these names. */
struct pool_options {
    const char *label;
    int workers; /* The count is 0 if the key was not given. */
    double handicap;
};

extern const struct key pool_option_keys[];

/* Finds a key among the harness's options and the built-in designs' keys. Returns NULL if
 * absent. */
const struct key *builtin_pool_key(const char *name);

bool source_has_own_key(const struct pool_source *source, const char *name);
bool source_has_builtin_key(const struct pool_source *source, const char *name);
bool source_has_key(const struct pool_source *source, const char *name);

/* Returns an empty array for the values of built-in keys. Each element is a struct value. */
GArray *pool_values_new(void);
bool pool_values_have(const GArray *values, const char *name);
/* Stores each value in `config` or `options`, skipping keys that the source does not have. */
void pool_values_store(const GArray *values, const struct pool_source *source,
                       struct pool_config *config, struct pool_options *options);

/* `place` tells error messages where the user wrote the spec, such as "--pool jdk8" or "mine.ini,
 * line 7". */
struct resolved_pool {
    struct spec *spec;
    const struct pool_source *source;
    /* The design's defaults, and the spec's values. Each element is a struct value. */
    GArray *defaults, *values;
    char *place;
};

struct resolved_workload {
    struct spec *spec;
    const struct workload *workload;
    /* The defaults with the spec's values applied. workload_prepare has not yet run on them. */
    struct workload_params params;
    /* The workload's defaults for pool keys. Each element is a struct value. */
    GArray *pool_defaults;
    char *place;
};

struct resolved_sweep {
    struct sweep *sweep;
    char *place;
};

#define resolved_pool_at(pools, i) ((struct resolved_pool *)(pools)->pdata[i])
#define resolved_workload_at(workloads, i) ((struct resolved_workload *)(workloads)->pdata[i])
#define resolved_sweep_at(sweeps, i) ((struct resolved_sweep *)(sweeps)->pdata[i])

struct resolved_pool *resolved_pool_new(const char *text, const char *place, GError **error);
struct resolved_workload *resolved_workload_new(const char *text, const char *place,
                                                GError **error);
struct resolved_sweep *resolved_sweep_new(const char *text, struct sweep_rules rules,
                                          const char *place, GError **error);
void resolved_pool_free(void *resolved);
void resolved_workload_free(void *resolved);
void resolved_sweep_free(void *resolved);

/* Returns whether any of `pools` is a plug-in that declares the swept key. Each element of `pools`
 * is a struct resolved_pool. */
bool sweep_is_of_plugins(const struct resolved_sweep *resolved, const GPtrArray *pools);
/* Returns whether the sweep sets a key of `pools` rather than of a workload. A plug-in's key takes
 * precedence, so adding a key to a workload never changes what an existing sweep means. */
bool sweep_is_of_pools(const struct resolved_sweep *resolved, const GPtrArray *pools);

#endif
