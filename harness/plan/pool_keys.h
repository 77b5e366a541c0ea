/* A pool's keys. A plug-in's own key hides any built-in key of the same name, so adding a key to
 * poolbench never changes what an existing spec means. */
#ifndef HARNESS_PLAN_POOL_KEYS_H
#define HARNESS_PLAN_POOL_KEYS_H

#include "harness/catalog/catalog.h"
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
/* Parses a "key=value,..." text that is compiled into the program. `text` may be NULL. */
GArray *pool_values_of_defaults(const char *text);
bool pool_values_have(const GArray *values, const char *name);
/* Stores each value in `config` or `options`, skipping keys that the source does not have. */
void pool_values_store(const GArray *values, const struct pool_source *source,
                       struct pool_config *config, struct pool_options *options);

#endif
