#include "harness/plan/resolve.h"

#include "harness/machine/placement.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/kinds/registry.h"

#include <string.h>

const struct key pool_option_keys[] = {
    {"label", KEY_TEXT, offsetof(struct pool_options, label), NULL, 1, 200, NULL,
     "Its name in results; by default the spec as typed"},
    {"workers", KEY_COUNT, offsetof(struct pool_options, workers), NULL, 1, MAX_WORKERS, NULL,
     "Sets core and max; by default the allowed CPUs less the producers, at least 1"},
    {"handicap", KEY_PERCENT, offsetof(struct pool_options, handicap), "0", 0, 100, NULL,
     "That much more computation in each task, to test a comparison"},
    {0},
};

const struct key *builtin_pool_key(const char *name)
{
    const struct key *key = key_find(pool_option_keys, name);
    return key ? key : key_find(pool_keys, name);
}

bool source_has_own_key(const struct pool_source *source, const char *name)
{
    return key_find(catalog_own_keys(source), name) != NULL;
}

bool source_has_builtin_key(const struct pool_source *source, const char *name)
{
    if (strcmp(name, "workers") == 0)
        return source->design.abilities & POOL_SIZED;
    return !source_has_own_key(source, name) &&
           (key_find(pool_option_keys, name) || g_strv_contains(source->design.keys, name));
}

bool source_has_key(const struct pool_source *source, const char *name)
{
    return source_has_own_key(source, name) || source_has_builtin_key(source, name);
}

GArray *pool_values_new(void)
{
    return g_array_new(false, false, sizeof(struct value));
}

/* Parses a "key=value,..." text that is compiled into the program. `text` may be NULL. */
static GArray *pool_values_of_defaults(const char *text)
{
    g_autoptr(GArray) defaults = assignments_new();
    bool valid = !text || assignments_parse(defaults, text, NULL);
    GArray *values = g_array_set_size(pool_values_new(), defaults->len);
    for (guint i = 0; valid && i < defaults->len; i++) {
        const struct assignment *one = assignment_at(defaults, i);
        const struct key *key = builtin_pool_key(one->key);
        valid = key && value_read(key, one->value, &g_array_index(values, struct value, i), NULL);
    }
    if (!valid)
        g_error("the defaults '%s' are invalid", text);
    return values;
}

bool pool_values_have(const GArray *values, const char *name)
{
    for (guint i = 0; i < values->len; i++)
        if (strcmp(g_array_index(values, struct value, i).key->name, name) == 0)
            return true;
    return false;
}

void pool_values_store(const GArray *values, const struct pool_source *source,
                       struct pool_config *config, struct pool_options *options)
{
    for (guint i = 0; i < values->len; i++) {
        const struct value *value = &g_array_index(values, struct value, i);
        bool is_option = key_find(pool_option_keys, value->key->name) != NULL;
        if (source_has_builtin_key(source, value->key->name))
            value_store(value, is_option ? (void *)options : config);
    }
}

/* Returns an empty, NULL-terminated list that does not own its names. */
static GArray *names_new(void)
{
    return g_array_new(true, false, sizeof(const char *));
}

static void names_add(GArray *names, const char *name)
{
    if (!g_strv_contains((const char *const *)names->data, name))
        g_array_append_val(names, name);
}

static int names_choose(const char *what, const char *word, const GArray *names, GError **error)
{
    return suggest_choice(what, word, (const char *const *)names->data, error);
}

/* Adds the names of the table's keys. If `source` is not NULL, adds only the keys that this pool
 * has. */
static void names_add_keys(GArray *names, const struct key *table, const struct pool_source *source)
{
    for (; table && table->name; table++)
        if (!source || source_has_key(source, table->name))
            names_add(names, table->name);
}

static const struct key *any_workload_key(const char *name)
{
    const struct key *key = NULL;
    for (size_t i = 0; workloads[i] && !key; i++)
        key = workload_key(workloads[i], name);
    return key;
}

static bool refuse_key(const char *owner, const char *key, const GArray *own_keys, GError **error)
{
    if (builtin_pool_key(key) || any_workload_key(key)) {
        g_autofree char *all = g_strjoinv(", ", (char **)own_keys->data);
        return input_error(error, "%s has no key '%s'%s; its keys are: %s", owner, key,
                           builtin_pool_key(key) ? " (a key of some pools)" : " (a workload's key)",
                           all);
    }
    names_choose("key", key, own_keys, error);
    return false;
}

/* Adds a hint to *error if the value looks copied from a Java program's settings. Returns false. */
static bool add_java_equivalent(const struct assignment *given, GError **error)
{
    static const char *const hints[][3] = {
        {"max", "2147483647",
         "for Java's Integer.MAX_VALUE write max=" G_STRINGIFY(POOL_MAX_THREADS)},
        {"capacity", "0",
         "a queue that holds nothing, like Spring's queue-capacity=0, is queue=handoff"},
    };
    for (size_t i = 0; error && i < G_N_ELEMENTS(hints); i++) {
        if (strcmp(given->key, hints[i][0]) == 0 && strcmp(given->value, hints[i][1]) == 0) {
            g_autoptr(GError) cause = g_steal_pointer(error);
            return input_error(error, "%s; %s", cause->message, hints[i][2]);
        }
    }
    return false;
}

static bool check_pool(struct resolved_pool *resolved, GError **error)
{
    const struct pool_source *source = resolved->source = catalog_find(resolved->spec->name, error);
    if (!source)
        return false;
    if (!catalog_is_plugin_path(resolved->spec->name)) {
        g_free(resolved->spec->name); /* The user may have typed the name in another letter case. */
        resolved->spec->name = g_strdup(source->design.name);
    }
    resolved->defaults = pool_values_of_defaults(source->design.defaults);
    resolved->values = pool_values_new();

    g_autoptr(GArray) keys = names_new();
    names_add_keys(keys, pool_option_keys, source);
    names_add_keys(keys, pool_keys, source);
    names_add_keys(keys, catalog_own_keys(source), source);
    const GArray *given = resolved->spec->assignments;
    bool sets_own_key = false;
    for (guint i = 0; i < given->len; i++) {
        const char *key = assignment_at(given, i)->key;
        /* If the pool did not load, its keys are unknown, and the load failure is the error to
         * report. */
        if (!source_has_key(source, key) && !source->broken && !source->absent)
            return refuse_key(source->design.name, key, keys, error);
        bool is_own = source_has_own_key(source, key);
        sets_own_key |= is_own;
        struct value value;
        if (is_own || !builtin_pool_key(key))
            continue;
        if (!value_read(builtin_pool_key(key), assignment_at(given, i)->value, &value, error))
            return add_java_equivalent(assignment_at(given, i), error);
        g_array_append_val(resolved->values, value);
    }
    if (pool_values_have(resolved->values, "workers") &&
        pool_values_have(resolved->values, "core") && pool_values_have(resolved->values, "max"))
        return input_error(error, "core and max leave workers nothing to set; remove workers");
    return !sets_own_key || catalog_check_settings(source, given, error);
}

static bool check_workload(struct resolved_workload *resolved, GError **error)
{
    g_autoptr(GArray) names = names_new();
    for (size_t i = 0; workloads[i]; i++)
        names_add(names, workloads[i]->name);
    int index = names_choose("workload", resolved->spec->name, names, error);
    if (index < 0)
        return false;
    resolved->workload = workloads[index];
    resolved->params = workload_default_params(resolved->workload);
    resolved->pool_defaults = pool_values_of_defaults(resolved->workload->pool_defaults);

    g_autoptr(GArray) keys = names_new();
    names_add_keys(keys, workload_common_keys, NULL);
    names_add_keys(keys, resolved->workload->keys, NULL);
    for (guint i = 0; i < resolved->spec->assignments->len; i++) {
        const struct assignment *given = assignment_at(resolved->spec->assignments, i);
        const struct key *key = workload_key(resolved->workload, given->key);
        if (!key)
            return refuse_key(resolved->workload->name, given->key, keys, error);
        if (!value_parse(key, given->value, &resolved->params, error))
            return false;
    }
    return true;
}

bool sweep_is_of_plugins(const struct resolved_sweep *resolved, const GPtrArray *pools)
{
    for (guint i = 0; i < pools->len; i++)
        if (source_has_own_key(resolved_pool_at(pools, i)->source, resolved->sweep->key))
            return true;
    return false;
}

bool sweep_is_of_pools(const struct resolved_sweep *resolved, const GPtrArray *pools)
{
    return sweep_is_of_plugins(resolved, pools) ||
           !any_workload_key(sweep_plain_key(resolved->sweep));
}

/* Checks only the key. The values are parsed while planning, once the key's owner is known. */
static bool check_sweep(struct resolved_sweep *resolved, GError **error)
{
    const struct sweep *sweep = resolved->sweep;
    if (strcmp(sweep->key, "label") == 0)
        return input_error(error, "a label cannot be swept; give it in the pool's spec");
    g_autoptr(GArray) keys = names_new();
    bool any_owner = sweep_plain_key(sweep) == sweep->key;
    if (any_owner) {
        names_add_keys(keys, pool_option_keys, NULL);
        names_add_keys(keys, pool_keys, NULL);
    }
    names_add_keys(keys, workload_common_keys, NULL);
    for (size_t i = 0; workloads[i]; i++)
        names_add_keys(keys, workloads[i]->keys, NULL);
    if (any_owner)
        catalog_add_own_key_names(keys);
    return names_choose("key", sweep_plain_key(sweep), keys, error) >= 0;
}

/* Frees an item that failed its check, prefixes the error with `place`, and returns NULL. */
static void *refuse(void *resolved, GDestroyNotify destroy, const char *place, GError **error)
{
    g_prefix_error(error, "%s: ", place);
    destroy(resolved);
    return NULL;
}

struct resolved_pool *resolved_pool_new(const char *text, const char *place, GError **error)
{
    struct resolved_pool *resolved = g_new0(struct resolved_pool, 1);
    resolved->place = g_strdup(place);
    resolved->spec = spec_parse(text, error);
    bool valid = resolved->spec && check_pool(resolved, error);
    return valid ? resolved : refuse(resolved, resolved_pool_free, place, error);
}

struct resolved_workload *resolved_workload_new(const char *text, const char *place, GError **error)
{
    struct resolved_workload *resolved = g_new0(struct resolved_workload, 1);
    resolved->place = g_strdup(place);
    resolved->spec = spec_parse(text, error);
    bool valid = resolved->spec && check_workload(resolved, error);
    return valid ? resolved : refuse(resolved, resolved_workload_free, place, error);
}

struct resolved_sweep *resolved_sweep_new(const char *text, struct sweep_rules rules,
                                          const char *place, GError **error)
{
    struct resolved_sweep *resolved = g_new0(struct resolved_sweep, 1);
    resolved->place = g_strdup(place);
    resolved->sweep = sweep_parse(text, rules, error);
    bool valid = resolved->sweep && check_sweep(resolved, error);
    return valid ? resolved : refuse(resolved, resolved_sweep_free, place, error);
}

void resolved_pool_free(void *resolved)
{
    struct resolved_pool *pool = resolved;
    g_clear_pointer(&pool->spec, spec_free);
    g_clear_pointer(&pool->defaults, g_array_unref);
    g_clear_pointer(&pool->values, g_array_unref);
    g_free(pool->place);
    g_free(pool);
}

void resolved_workload_free(void *resolved)
{
    struct resolved_workload *workload = resolved;
    g_clear_pointer(&workload->spec, spec_free);
    g_clear_pointer(&workload->pool_defaults, g_array_unref);
    g_free(workload->place);
    g_free(workload);
}

void resolved_sweep_free(void *resolved)
{
    struct resolved_sweep *sweep = resolved;
    g_clear_pointer(&sweep->sweep, sweep_free);
    g_free(sweep->place);
    g_free(sweep);
}
