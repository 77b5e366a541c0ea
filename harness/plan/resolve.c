#include "harness/plan/resolve.h"

#include "harness/cli/command.h"
#include "harness/machine/placement.h"
#include "harness/plan/value.h"
#include "results/base/error.h"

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

bool source_has_key(const struct pool_source *source, const char *name)
{
    if (strcmp(name, "workers") == 0)
        return source->design.abilities & POOL_SIZED;
    return key_find(pool_option_keys, name) || g_strv_contains(source->design.keys, name) ||
           key_find(catalog_own_keys(source), name);
}

const struct key *workload_key(const struct workload *workload, const char *name)
{
    const struct key *key = key_find(workload_common_keys, name);
    return key ? key : key_find(workload->keys, name);
}

bool pool_assign(const struct assignment *assignment, struct pool_config *config,
                 struct pool_options *options, GError **error)
{
    const struct key *key = key_find(pool_option_keys, assignment->key);
    if (key)
        return value_parse(key, assignment->value, options, error);
    key = key_find(pool_keys, assignment->key);
    return !key || value_parse(key, assignment->value, config, error);
}

/* A list of borrowed names that ends with NULL. */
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
    return command_choose(what, word, (const char *const *)names->data, error);
}

/* Every key of the table, or those that `source` has if it is not NULL. */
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

static bool is_pool_key(const char *name)
{
    return key_find(pool_option_keys, name) || key_find(pool_keys, name);
}

bool is_poolbench_key(const char *name)
{
    return is_pool_key(name) || any_workload_key(name);
}

static bool refuse_key(const char *owner, const char *key, const GArray *own_keys, GError **error)
{
    if (is_poolbench_key(key)) {
        g_autofree char *all = g_strjoinv(", ", (char **)own_keys->data);
        return input_error(error, "%s has no key '%s'%s; its keys are: %s", owner, key,
                           is_pool_key(key) ? " (a key of some pools)" : " (a workload's key)",
                           all);
    }
    names_choose("key", key, own_keys, error);
    return false;
}

static bool check_pool(struct pool_choice *choice, GError **error)
{
    const struct pool_source *source = choice->source = catalog_find(choice->spec->name, error);
    if (!source)
        return false;

    g_autoptr(GArray) keys = names_new();
    names_add_keys(keys, pool_option_keys, source);
    names_add_keys(keys, pool_keys, source);
    names_add_keys(keys, catalog_own_keys(source), source);
    const GArray *given = choice->spec->assignments;
    bool sets_own_key = false;
    for (guint i = 0; i < given->len; i++) {
        const char *key = assignment_at(given, i)->key;
        /* The keys of a pool that does not load are unknown, and that is the greater trouble. */
        if (!source_has_key(source, key) && !source->broken && !source->absent)
            return refuse_key(source->design.name, key, keys, error);
        sets_own_key |= key_find(catalog_own_keys(source), key) != NULL;
        if (!pool_assign(assignment_at(given, i), &(struct pool_config){0},
                         &(struct pool_options){0}, error))
            return false;
    }
    if (assignments_get(given, "workers") && assignments_get(given, "core") &&
        assignments_get(given, "max"))
        return input_error(error, "core and max leave workers nothing to set; remove workers");
    return !sets_own_key || catalog_check_settings(source, given, error);
}

static bool check_workload(struct workload_choice *choice, GError **error)
{
    g_autoptr(GArray) names = names_new();
    for (size_t i = 0; workloads[i]; i++)
        names_add(names, workloads[i]->name);
    int index = names_choose("workload", choice->spec->name, names, error);
    if (index < 0)
        return false;
    choice->workload = workloads[index];

    g_autoptr(GArray) keys = names_new();
    names_add_keys(keys, workload_common_keys, NULL);
    names_add_keys(keys, choice->workload->keys, NULL);
    for (guint i = 0; i < choice->spec->assignments->len; i++) {
        const struct assignment *given = assignment_at(choice->spec->assignments, i);
        const struct key *key = workload_key(choice->workload, given->key);
        if (!key)
            return refuse_key(choice->workload->name, given->key, keys, error);
        if (!value_parse(key, given->value, &(struct workload_params){0}, error))
            return false;
    }
    return true;
}

bool key_is_text(const struct workload *workload, const char *name)
{
    const struct key *key = workload ? workload_key(workload, name) : NULL;
    return key ? key->type == KEY_TEXT : !is_pool_key(name);
}

bool sweep_check_values(const struct sweep *sweep, const struct workload *workload, GError **error)
{
    for (guint i = 0; i < sweep->values->len; i++) {
        struct assignment one = {sweep->key, sweep->values->pdata[i]};
        if (!key_is_text(workload, one.key) && !strchr(one.value, '(') &&
            (strstr(one.value, "..") || strcasestr(one.value, "cpus")))
            return sweep_refuse_range(one.value, error);
        if (workload
                ? !value_parse(workload_key(workload, one.key), one.value,
                               &(struct workload_params){0}, error)
                : !pool_assign(&one, &(struct pool_config){0}, &(struct pool_options){0}, error))
            return false;
    }
    return true;
}

static bool check_sweep(struct sweep_choice *choice, GError **error)
{
    const struct sweep *sweep = choice->sweep;
    if (strcmp(sweep->key, "label") == 0)
        return input_error(error, "a label cannot be swept; give it in the pool's spec");
    g_autoptr(GArray) keys = names_new();
    names_add_keys(keys, pool_option_keys, NULL);
    names_add_keys(keys, pool_keys, NULL);
    names_add_keys(keys, workload_common_keys, NULL);
    for (size_t i = 0; workloads[i]; i++)
        names_add_keys(keys, workloads[i]->keys, NULL);
    catalog_add_own_key_names(keys);
    if (names_choose("key", sweep->key, keys, error) < 0)
        return false;

    choice->of_pools = !any_workload_key(sweep->key);
    return !choice->of_pools || sweep_check_values(sweep, NULL, error);
}

/* Frees a choice that did not pass its check, and puts its place before the message. */
static void *refuse(void *choice, GDestroyNotify free_choice, const char *place, GError **error)
{
    g_prefix_error(error, "%s: ", place);
    free_choice(choice);
    return NULL;
}

struct pool_choice *pool_choice_new(const char *text, const char *place, GError **error)
{
    struct pool_choice *choice = g_new0(struct pool_choice, 1);
    choice->place = g_strdup(place);
    choice->spec = spec_parse(text, error);
    bool sound = choice->spec && check_pool(choice, error);
    return sound ? choice : refuse(choice, pool_choice_free, place, error);
}

struct workload_choice *workload_choice_new(const char *text, const char *place, GError **error)
{
    struct workload_choice *choice = g_new0(struct workload_choice, 1);
    choice->place = g_strdup(place);
    choice->spec = spec_parse(text, error);
    bool sound = choice->spec && check_workload(choice, error);
    return sound ? choice : refuse(choice, workload_choice_free, place, error);
}

struct sweep_choice *sweep_choice_new(const char *text, int cpus, const char *place, GError **error)
{
    struct sweep_choice *choice = g_new0(struct sweep_choice, 1);
    choice->place = g_strdup(place);
    choice->sweep = sweep_parse(text, cpus, error);
    bool sound = choice->sweep && check_sweep(choice, error);
    return sound ? choice : refuse(choice, sweep_choice_free, place, error);
}

void pool_choice_free(void *choice)
{
    struct pool_choice *pool = choice;
    g_clear_pointer(&pool->spec, spec_free);
    g_free(pool->place);
    g_free(pool);
}

void workload_choice_free(void *choice)
{
    struct workload_choice *workload = choice;
    g_clear_pointer(&workload->spec, spec_free);
    g_free(workload->place);
    g_free(workload);
}

void sweep_choice_free(void *choice)
{
    struct sweep_choice *sweep = choice;
    g_clear_pointer(&sweep->sweep, sweep_free);
    g_free(sweep->place);
    g_free(sweep);
}
