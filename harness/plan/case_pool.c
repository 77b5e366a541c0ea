#include "harness/plan/case_pool.h"

#include <string.h>

/* Fills in whichever of core and max was not given: from the pool's `workers` key if it has one,
 * and otherwise from the case's size. */
static void resolve_size(struct pool_config *config, int workers, int case_workers)
{
    if (config->core < 0)
        config->core = workers           ? workers
                       : config->max < 0 ? case_workers
                                         : MIN(case_workers, config->max);
    if (config->max < 0)
        config->max = workers ? workers : MAX(case_workers, config->core);
}

/* Applies the design's defaults, the workload's defaults, the spec and the sweep, in that order. A
 * later value overrides an earlier one. */
static struct pool_config resolve_config(const struct resolved_pool *pool,
                                         const GArray *workload_defaults, const GArray *swept,
                                         int workers, struct pool_options *options)
{
    struct pool_config config = pool_config_default(1);
    config.core = config.max = -1;
    const GArray *const layers[] = {pool->defaults, workload_defaults, pool->values, swept};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++)
        pool_values_store(layers[i], pool->source, &config, options);

    bool sized = pool->source->design.abilities & POOL_SIZED;
    resolve_size(&config, options->workers, sized ? workers : 1);
    /* A hand-off queue stores nothing, so it ignores the workload's default capacity. */
    if (config.queue == POOL_QUEUE_HANDOFF && !pool_values_have(pool->values, "capacity") &&
        !pool_values_have(swept, "capacity"))
        config.capacity = POOL_UNBOUNDED;
    if (pool->source->capacity > 0)
        config.capacity = pool->source->capacity;
    return config;
}

/* Returns why the sweep cannot set this key on the pool, or NULL if it can. A sweep never overrides
 * the pool's own spec, because the label would then describe a different pool. */
static char *swept_key_problem(const struct resolved_pool *pool, const struct assignment *swept,
                               const GArray *swept_values)
{
    const char *name = pool->source->design.name;
    bool is_workers = strcmp(swept->key, "workers") == 0;
    if (!source_has_key(pool->source, swept->key))
        return is_workers
                   ? NULL
                   : g_strdup_printf("%s has no key '%s', which the sweep sets", name, swept->key);
    bool is_own = source_has_own_key(pool->source, swept->key);
    if (!is_own && !pool_values_have(swept_values, swept->key))
        return g_strdup_printf("%s cannot take %s=%s, which the sweep sets for a plug-in", name,
                               swept->key, swept->value);
    const char *fixed = assignments_get(pool->spec->assignments, swept->key);
    if (fixed && (is_own ? strcmp : g_ascii_strcasecmp)(fixed, swept->value) != 0)
        return g_strdup_printf("its spec fixes %s=%s, so the sweep cannot set it", swept->key,
                               fixed);
    if (is_workers && pool_values_have(pool->values, "core") &&
        pool_values_have(pool->values, "max"))
        return g_strdup("its spec fixes core and max, so the sweep cannot set workers");
    return NULL;
}

static const char *configuration_problem(const struct case_pool *case_pool)
{
    const struct workload_setting *setting = &case_pool->setting;
    const char *problem = pool_design_problem(setting->design, &setting->config);
    if (!problem && case_pool->handicap > 0 && workload_work_ns(&setting->params) == 0)
        problem = "a handicap adds to the work of a task, and there is none; give the workload "
                  "some, such as work=2us";
    return problem;
}

static char *source_problem(const struct case_pool *case_pool)
{
    const struct pool_source *source = case_pool->source;
    if (source->max_workers > 0 && case_pool->setting.config.max > source->max_workers)
        return g_strdup_printf("it takes at most %d workers", source->max_workers);
    return g_strdup(source->absent);
}

static void keep_own_settings(struct case_pool *case_pool, const GArray *swept)
{
    for (const struct key *key = catalog_own_keys(case_pool->source); key->name; key++) {
        const char *value = assignments_get(case_pool->spec->assignments, key->name);
        value = value ? value : assignments_get(swept, key->name);
        if (value || key->fallback)
            assignments_add(case_pool->own_settings, key->name, value ? value : key->fallback);
    }
}

struct case_pool *case_pool_new(const struct resolved_pool *pool,
                                const struct resolved_workload *workload,
                                const struct workload_setting *base, struct swept_pool_keys swept)
{
    struct pool_options options = {0};
    struct pool_config config =
        resolve_config(pool, workload->pool_defaults, swept.values, base->workers, &options);
    struct case_pool *case_pool = g_new(struct case_pool, 1);
    *case_pool = (struct case_pool){
        .spec = pool->spec,
        .source = pool->source,
        .place = pool->place,
        .workload = workload->workload,
        .label = g_strdup(options.label ? options.label : pool->spec->text),
        .setting = *base,
        .own_settings = assignments_new(),
        .handicap = options.handicap,
        .reference = !(pool->source->design.abilities & POOL_SIZED) &&
                     pool_values_have(swept.values, "workers"),
    };
    case_pool->setting.design = &pool->source->design;
    case_pool->setting.config = config;
    keep_own_settings(case_pool, swept.assignments);

    case_pool->unsupported = g_strdup(configuration_problem(case_pool));
    case_pool->misconfigured = case_pool->unsupported != NULL;
    if (!case_pool->unsupported)
        case_pool->unsupported = source_problem(case_pool);
    for (guint i = 0; i < swept.assignments->len && !case_pool->unsupported; i++)
        case_pool->unsupported =
            swept_key_problem(pool, assignment_at(swept.assignments, i), swept.values);
    if (!case_pool->unsupported)
        case_pool->unsupported =
            g_strdup(workload_unsupported(case_pool->workload, &case_pool->setting));
    /* A plug-in that did not load must fail the run, so do not mark it unsupported. */
    if (pool->source->broken && !case_pool->misconfigured)
        g_clear_pointer(&case_pool->unsupported, g_free);
    case_pool->length = workload_length(case_pool->workload, &case_pool->setting);
    return case_pool;
}

void case_pool_set_time(struct case_pool *case_pool, int64_t time_ns)
{
    case_pool->setting.time_ns = time_ns;
    case_pool->length = workload_length(case_pool->workload, &case_pool->setting);
}

struct case_pool *case_pool_with_time(const struct case_pool *case_pool, int64_t time_ns)
{
    struct case_pool *copy = g_memdup2(case_pool, sizeof *case_pool);
    copy->label = g_strdup(case_pool->label);
    copy->name = g_strdup(case_pool->name);
    copy->unsupported = g_strdup(case_pool->unsupported);
    g_array_ref(copy->own_settings);
    case_pool_set_time(copy, time_ns);
    return copy;
}

void case_pool_free(void *case_pool)
{
    struct case_pool *self = case_pool;
    g_array_unref(self->own_settings);
    g_free(self->label);
    g_free(self->name);
    g_free(self->unsupported);
    g_free(self);
}

struct pool_config case_pool_config_alone(const struct resolved_pool *pool, int workers)
{
    g_autoptr(GArray) none = pool_values_new();
    return resolve_config(pool, none, none, workers, &(struct pool_options){0});
}

int case_pool_size(const struct resolved_pool *pool, const struct resolved_workload *workload,
                   const GArray *swept_values, int workers)
{
    struct pool_config config = resolve_config(pool, workload->pool_defaults, swept_values, workers,
                                               &(struct pool_options){0});
    return workload_reachable_threads(&config);
}

int case_pool_threads(const struct case_pool *case_pool)
{
    unsigned abilities = case_pool->setting.design->abilities;
    if (abilities & POOL_SIZED)
        return case_pool->setting.config.max;
    return abilities & POOL_GROWS ? case_pool->setting.workers : 1;
}
