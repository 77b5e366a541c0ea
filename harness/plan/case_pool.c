#include "harness/plan/case_pool.h"

#include "harness/plan/value.h"
#include "results/model/result_set.h"

#include <math.h>
#include <string.h>

/* Skips the keys that the design lacks. Every value has been checked already. */
static void assign_all(const GArray *assignments, struct case_pool *case_pool,
                       struct pool_options *options)
{
    for (guint i = 0; i < assignments->len; i++)
        if (source_has_key(case_pool->choice->source, assignment_at(assignments, i)->key))
            pool_assign(assignment_at(assignments, i), &case_pool->setting.config, options, NULL);
}

static void assign_defaults(const char *text, struct case_pool *case_pool,
                            struct pool_options *options)
{
    g_autoptr(GArray) defaults = assignments_new();
    if (text && !assignments_parse(defaults, text, NULL))
        g_error("the defaults '%s' are invalid", text);
    assign_all(defaults, case_pool, options);
}

/* A core or max that is given is kept; the other follows workers, or else the case's size. */
static void resolve_size(struct pool_config *config, int workers, int case_workers)
{
    if (config->core < 0)
        config->core = workers           ? workers
                       : config->max < 0 ? case_workers
                                         : MIN(case_workers, config->max);
    if (config->max < 0)
        config->max = workers ? workers : MAX(case_workers, config->core);
}

static void resolve_keys(struct case_pool *case_pool, const struct workload *workload,
                         const GArray *swept)
{
    const GArray *given = case_pool->choice->spec->assignments;
    struct pool_config *config = &case_pool->setting.config;
    struct pool_options options = {0};
    *config = pool_config_default(1);
    config->core = config->max = -1;
    assign_defaults(case_pool->setting.design->defaults, case_pool, &options);
    assign_defaults(workload->pool_defaults, case_pool, &options);
    assign_all(given, case_pool, &options);
    assign_all(swept, case_pool, &options);

    bool sized = case_pool->setting.design->abilities & POOL_SIZED;
    resolve_size(config, options.workers, sized ? case_pool->setting.workers : 1);
    /* A workload's default capacity means nothing to a queue that stores nothing. */
    if (config->queue == POOL_QUEUE_HANDOFF && !assignments_get(given, "capacity") &&
        !assignments_get(swept, "capacity"))
        config->capacity = POOL_UNBOUNDED;
    if (case_pool->choice->source->capacity > 0)
        config->capacity = case_pool->choice->source->capacity;
    case_pool->handicap = options.handicap;
    case_pool->reference = !sized && assignments_get(swept, "workers");
    case_pool->label = g_strdup(options.label ? options.label : case_pool->choice->spec->text);
}

/* A sweep never overrules a pool's own spec: the label would then describe another pool. */
static char *swept_key_problem(const struct case_pool *case_pool, const struct assignment *swept)
{
    const GArray *given = case_pool->choice->spec->assignments;
    bool is_workers = strcmp(swept->key, "workers") == 0;
    if (!source_has_key(case_pool->choice->source, swept->key))
        return is_workers ? NULL
                          : g_strdup_printf("%s has no key '%s', which the sweep sets",
                                            case_pool->setting.design->name, swept->key);
    const char *own = assignments_get(given, swept->key);
    if (own && (is_poolbench_key(swept->key) ? g_ascii_strcasecmp : strcmp)(own, swept->value) != 0)
        return g_strdup_printf("its spec fixes %s=%s, so the sweep cannot set it", swept->key, own);
    if (is_workers && assignments_get(given, "core") && assignments_get(given, "max"))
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
    const struct pool_source *source = case_pool->choice->source;
    if (source->max_workers > 0 && case_pool->setting.config.max > source->max_workers)
        return g_strdup_printf("it takes at most %d workers", source->max_workers);
    return g_strdup(source->absent);
}

static void keep_own_settings(struct case_pool *case_pool, const GArray *swept)
{
    for (const struct key *key = catalog_own_keys(case_pool->choice->source); key->name; key++) {
        const char *value = assignments_get(case_pool->choice->spec->assignments, key->name);
        value = value ? value : assignments_get(swept, key->name);
        if (value || key->fallback)
            assignments_add(case_pool->own_settings, key->name, value ? value : key->fallback);
    }
}

struct case_pool *case_pool_new(const struct pool_choice *choice, const struct workload *workload,
                                const struct workload_setting *base, const GArray *swept)
{
    struct case_pool *case_pool = g_new0(struct case_pool, 1);
    case_pool->choice = choice;
    case_pool->headlines = g_array_new(false, false, sizeof(struct round_value));
    case_pool->setting = *base;
    case_pool->setting.design = &choice->source->design;
    case_pool->own_settings = assignments_new();
    resolve_keys(case_pool, workload, swept);
    keep_own_settings(case_pool, swept);

    case_pool->unsupported = g_strdup(configuration_problem(case_pool));
    case_pool->misconfigured = case_pool->unsupported != NULL;
    if (!case_pool->unsupported)
        case_pool->unsupported = source_problem(case_pool);
    for (guint i = 0; i < swept->len && !case_pool->unsupported; i++)
        case_pool->unsupported = swept_key_problem(case_pool, assignment_at(swept, i));
    if (!case_pool->unsupported)
        case_pool->unsupported = g_strdup(workload_unsupported(workload, &case_pool->setting));
    /* Nothing is known of what it supports, and it must fail the run. */
    if (choice->source->broken && !case_pool->misconfigured)
        g_clear_pointer(&case_pool->unsupported, g_free);
    case_pool->length = workload_length(workload, &case_pool->setting);
    case_pool->operations = case_pool->length.scheduled;
    return case_pool;
}

void case_pool_free(void *case_pool)
{
    struct case_pool *self = case_pool;
    g_array_unref(self->headlines);
    g_array_unref(self->own_settings);
    g_free(self->label);
    g_free(self->name);
    g_free(self->unsupported);
    g_free(self);
}

struct pool_config case_pool_config_alone(const struct pool_choice *choice, int workers)
{
    struct case_pool case_pool = {
        .choice = choice, .setting = {.design = &choice->source->design, .workers = workers}};
    g_autoptr(GArray) nothing_swept = assignments_new();
    resolve_keys(&case_pool, &(struct workload){0}, nothing_swept);
    g_free(case_pool.label);
    return case_pool.setting.config;
}

bool case_pool_can_run(const struct case_pool *case_pool)
{
    return !case_pool->unsupported && !case_pool->failed;
}

int case_pool_threads(const struct case_pool *case_pool)
{
    unsigned abilities = case_pool->setting.design->abilities;
    if (abilities & POOL_SIZED)
        return case_pool->setting.config.max;
    return abilities & POOL_GROWS ? case_pool->setting.workers : 1;
}

double case_pool_measured_ns(const struct case_pool *case_pool, int threads)
{
    const struct workload_length *length = &case_pool->length;
    double task_ns = workload_task_ns(&case_pool->setting.params) * (1 + case_pool->handicap) *
                     (1 + case_pool->setting.params.subtasks);
    double least_tasks = (double)(length->scheduled ? length->scheduled : length->granule);
    double intended_ns = length->scheduled ? length->paced_ns : (double)case_pool->setting.time_ns;
    return fmax(intended_ns, ceil(least_tasks / threads) * task_ns);
}

json_object *case_pool_describe(const struct case_pool *case_pool)
{
    const struct pool_design *design = case_pool->setting.design;
    struct pool_config config = case_pool->setting.config;
    if (config.queue == POOL_QUEUE_HANDOFF)
        config.capacity = 0;
    json_object *object = json_object_new_object();
    if (design->abilities & POOL_SIZED)
        json_object_object_add(object, "workers", json_object_new_int(config.max));
    for (const struct key *key = pool_keys; key->name; key++)
        if (source_has_key(case_pool->choice->source, key->name))
            value_describe(key, &config, object);
    for (guint i = 0; i < case_pool->own_settings->len; i++) {
        const struct assignment *own = assignment_at(case_pool->own_settings, i);
        json_object_object_add(object, own->key, json_object_new_string(own->value));
    }
    json_object_object_add(object, "handicap", json_object_new_double(case_pool->handicap));
    return object;
}
