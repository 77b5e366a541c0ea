#include "harness/check/checked_pool.h"

#include "harness/plan/case_pool.h"
#include "results/base/error.h"
#include "results/base/text.h"

static bool is_checkable(const struct resolved_pool *resolved, GError **error)
{
    const struct pool_source *source = resolved->source;
    if (source->absent)
        return input_error(error, "%s", source->absent);
    if (assignments_get(resolved->spec->assignments, "handicap"))
        return input_error(error, "check times nothing, so a handicap has no effect; remove it");
    struct pool_config config = case_pool_config_alone(resolved, 1);
    const char *problem = pool_design_problem(&source->design, &config);
    if (problem)
        return input_error(error, "%s", problem);
    if (source->max_workers > 0 && config.max > source->max_workers)
        return input_error(error, "it takes at most %d workers; use fewer", source->max_workers);
    return true;
}

struct checked_pool *checked_pool_new(const char *spec, GError **error)
{
    g_autofree char *place = g_strdup_printf("--pool %.80s", spec);
    struct resolved_pool *resolved = resolved_pool_new(spec, place, error);
    if (!resolved)
        return NULL;
    if (!is_checkable(resolved, error)) {
        g_prefix_error(error, "%s: ", place);
        resolved_pool_free(resolved);
        return NULL;
    }
    const char *label = assignments_get(resolved->spec->assignments, "label");
    struct checked_pool *pool = g_new0(struct checked_pool, 1);
    pool->resolved = resolved;
    pool->label = text_for_terminal(label ? label : resolved->spec->text);
    pool->policy_replaced = case_pool_config_alone(resolved, 1).reject != POOL_ABORT;
    return pool;
}

void checked_pool_free(void *pool)
{
    struct checked_pool *self = pool;
    resolved_pool_free(self->resolved);
    g_free(self->label);
    g_free(self);
}

struct pool_config checked_pool_config(const struct checked_pool *pool, int size)
{
    int limit = pool->resolved->source->max_workers;
    struct pool_config config =
        case_pool_config_alone(pool->resolved, limit > 0 ? MIN(size, limit) : size);
    /* Under any other policy, a full pool drops or runs a task that it seems to have queued. */
    config.reject = POOL_ABORT;
    return config;
}
