#include "harness/plan/case_pool.h"

#include "harness/plan/value.h"
#include "results/model/result_set.h"

#include <math.h>
#include <string.h>

/* Skips the keys that the design lacks. Every value has been checked already. */
static void assign_all(const GArray *assignments, struct entry *entry, struct pool_options *options)
{
    for (guint i = 0; i < assignments->len; i++)
        if (source_has_key(entry->choice->source, assignment_at(assignments, i)->key))
            pool_assign(assignment_at(assignments, i), &entry->setting.config, options, NULL);
}

static void assign_defaults(const char *text, struct entry *entry, struct pool_options *options)
{
    g_autoptr(GArray) defaults = assignments_new();
    if (text && !assignments_parse(defaults, text, NULL))
        g_error("the defaults '%s' are invalid", text);
    assign_all(defaults, entry, options);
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

static void resolve_keys(struct entry *entry, const struct workload *workload, const GArray *swept)
{
    const GArray *given = entry->choice->spec->assignments;
    struct pool_config *config = &entry->setting.config;
    struct pool_options options = {0};
    *config = pool_config_default(1);
    config->core = config->max = -1;
    assign_defaults(entry->setting.design->defaults, entry, &options);
    assign_defaults(workload->pool_defaults, entry, &options);
    assign_all(given, entry, &options);
    assign_all(swept, entry, &options);

    bool sized = entry->setting.design->abilities & POOL_SIZED;
    resolve_size(config, options.workers, sized ? entry->setting.workers : 1);
    /* A workload's default capacity means nothing to a queue that stores nothing. */
    if (config->queue == POOL_QUEUE_HANDOFF && !assignments_get(given, "capacity") &&
        !assignments_get(swept, "capacity"))
        config->capacity = POOL_UNBOUNDED;
    if (entry->choice->source->capacity > 0)
        config->capacity = entry->choice->source->capacity;
    entry->handicap = options.handicap;
    entry->reference = !sized && assignments_get(swept, "workers");
    entry->label = g_strdup(options.label ? options.label : entry->choice->spec->text);
}

/* A sweep never overrules a pool's own spec: the label would then describe another pool. */
static char *swept_key_problem(const struct entry *entry, const struct assignment *swept)
{
    const GArray *given = entry->choice->spec->assignments;
    bool is_workers = strcmp(swept->key, "workers") == 0;
    if (!source_has_key(entry->choice->source, swept->key))
        return is_workers ? NULL
                          : g_strdup_printf("%s has no key '%s', which the sweep sets",
                                            entry->setting.design->name, swept->key);
    const char *own = assignments_get(given, swept->key);
    if (own && (is_poolbench_key(swept->key) ? g_ascii_strcasecmp : strcmp)(own, swept->value) != 0)
        return g_strdup_printf("its spec fixes %s=%s, so the sweep cannot set it", swept->key, own);
    if (is_workers && assignments_get(given, "core") && assignments_get(given, "max"))
        return g_strdup("its spec fixes core and max, so the sweep cannot set workers");
    return NULL;
}

static const char *configuration_problem(const struct entry *entry)
{
    const struct workload_setting *setting = &entry->setting;
    const char *problem = pool_design_problem(setting->design, &setting->config);
    if (!problem && entry->handicap > 0 && workload_work_ns(&setting->params) == 0)
        problem = "a handicap adds to the work of a task, and there is none; give the workload "
                  "some, such as work=2us";
    return problem;
}

static char *source_problem(const struct entry *entry)
{
    const struct pool_source *source = entry->choice->source;
    if (source->max_workers > 0 && entry->setting.config.max > source->max_workers)
        return g_strdup_printf("it takes at most %d workers", source->max_workers);
    return g_strdup(source->absent);
}

static void keep_own_settings(struct entry *entry, const GArray *swept)
{
    for (const struct key *key = catalog_own_keys(entry->choice->source); key->name; key++) {
        const char *value = assignments_get(entry->choice->spec->assignments, key->name);
        value = value ? value : assignments_get(swept, key->name);
        if (value || key->fallback)
            assignments_add(entry->own_settings, key->name, value ? value : key->fallback);
    }
}

struct entry *entry_new(const struct pool_choice *choice, const struct workload *workload,
                        const struct workload_setting *base, const GArray *swept)
{
    struct entry *entry = g_new0(struct entry, 1);
    entry->choice = choice;
    entry->headlines = g_array_new(false, false, sizeof(struct round_value));
    entry->setting = *base;
    entry->setting.design = &choice->source->design;
    entry->own_settings = assignments_new();
    resolve_keys(entry, workload, swept);
    keep_own_settings(entry, swept);

    entry->unsupported = g_strdup(configuration_problem(entry));
    entry->misconfigured = entry->unsupported != NULL;
    if (!entry->unsupported)
        entry->unsupported = source_problem(entry);
    for (guint i = 0; i < swept->len && !entry->unsupported; i++)
        entry->unsupported = swept_key_problem(entry, assignment_at(swept, i));
    if (!entry->unsupported)
        entry->unsupported = g_strdup(workload_unsupported(workload, &entry->setting));
    /* Nothing is known of what it supports, and it must fail the run. */
    if (choice->source->broken && !entry->misconfigured)
        g_clear_pointer(&entry->unsupported, g_free);
    entry->length = workload_length(workload, &entry->setting);
    entry->operations = entry->length.scheduled;
    return entry;
}

void entry_free(void *entry)
{
    struct entry *self = entry;
    g_array_unref(self->headlines);
    g_array_unref(self->own_settings);
    g_free(self->label);
    g_free(self->name);
    g_free(self->unsupported);
    g_free(self);
}

struct pool_config entry_config_alone(const struct pool_choice *choice, int workers)
{
    struct entry entry = {.choice = choice,
                          .setting = {.design = &choice->source->design, .workers = workers}};
    g_autoptr(GArray) nothing_swept = assignments_new();
    resolve_keys(&entry, &(struct workload){0}, nothing_swept);
    g_free(entry.label);
    return entry.setting.config;
}

bool entry_can_run(const struct entry *entry)
{
    return !entry->unsupported && !entry->failed;
}

int entry_threads(const struct entry *entry)
{
    unsigned abilities = entry->setting.design->abilities;
    if (abilities & POOL_SIZED)
        return entry->setting.config.max;
    return abilities & POOL_GROWS ? entry->setting.workers : 1;
}

double entry_measured_ns(const struct entry *entry, int threads)
{
    const struct workload_length *length = &entry->length;
    double task_ns = workload_task_ns(&entry->setting.params) * (1 + entry->handicap) *
                     (1 + entry->setting.params.subtasks);
    double least_tasks = (double)(length->scheduled ? length->scheduled : length->granule);
    double intended_ns = length->scheduled ? length->paced_ns : (double)entry->setting.time_ns;
    return fmax(intended_ns, ceil(least_tasks / threads) * task_ns);
}

json_object *entry_describe(const struct entry *entry)
{
    const struct pool_design *design = entry->setting.design;
    struct pool_config config = entry->setting.config;
    if (config.queue == POOL_QUEUE_HANDOFF)
        config.capacity = 0;
    json_object *object = json_object_new_object();
    if (design->abilities & POOL_SIZED)
        json_object_object_add(object, "workers", json_object_new_int(config.max));
    for (const struct key *key = pool_keys; key->name; key++)
        if (source_has_key(entry->choice->source, key->name))
            value_describe(key, &config, object);
    for (guint i = 0; i < entry->own_settings->len; i++) {
        const struct assignment *own = assignment_at(entry->own_settings, i);
        json_object_object_add(object, own->key, json_object_new_string(own->value));
    }
    json_object_object_add(object, "handicap", json_object_new_double(entry->handicap));
    return object;
}
