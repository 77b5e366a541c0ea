#include "harness/catalog/plugin.h"

#include "pools/managed.h"
#include "results/base/error.h"
#include "workloads/runtime/timing.h"
#include "workloads/runtime/workload.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

struct plugin_pool {
    struct pool pool;
    int (*execute)(void *inner, void (*task)(void *), void *arg);
    void *inner;
    int workers;
};

/* Every join reads `loaded`, so it is aligned to share no cache line with data that changes. */
static alignas(APART) struct plugin loaded;

/* Calling through a plug-in costs only these two loads and a jump. The plug-in's result is returned
 * unchanged, so a rejection may be positive or negative. */
static int plugin_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    struct plugin_pool *self = (struct plugin_pool *)pool;
    return self->execute(self->inner, task, arg);
}

static void plugin_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg)
{
    loaded.join(((struct plugin_pool *)pool)->inner, a, a_arg, b, b_arg);
}

static void plugin_loop(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body,
                        void *arg)
{
    loaded.loop(((struct plugin_pool *)pool)->inner, count, grain, body, arg);
}

static int plugin_workers(struct pool *pool)
{
    return ((struct plugin_pool *)pool)->workers;
}

static int plugin_create(const struct pool_design *design, const struct pool_config *config,
                         struct pool **created)
{
    void *inner = loaded.create(config->max);
    if (!inner)
        return -ECANCELED;
    /* Give the wrapper its own cache line, so that the plug-in's writes cannot slow
     * plugin_execute. */
    struct plugin_pool *self = g_aligned_alloc(1, APART, APART);
    *self = (struct plugin_pool){{plugin_execute, design}, loaded.execute, inner, config->max};
    *created = &self->pool;
    return 0;
}

static void plugin_destroy(struct pool *pool)
{
    loaded.destroy(((struct plugin_pool *)pool)->inner);
    g_aligned_free(pool);
}

/* The size of the description in each version of the interface. An older version ends where the
 * next version's first field begins. */
static const size_t description_sizes[] = {
    [1] = offsetof(struct poolbench_description, library),
    [2] = sizeof(struct poolbench_description),
};
G_STATIC_ASSERT(G_N_ELEMENTS(description_sizes) == POOLBENCH_PLUGIN_VERSION + 1);

static bool check_key_names(const struct poolbench_key *keys, GError **error)
{
    /* Never reserve another name: existing plug-ins that use it would stop loading. */
    static const char *const reserved[] = {"workers", "label", "handicap", NULL};
    for (const struct poolbench_key *key = keys; key && key->name; key++)
        if (g_strv_contains(reserved, key->name) ||
            !g_regex_match_simple("^[a-z][a-z0-9_-]*$", key->name,
                                  G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
            return input_error(
                error,
                "its key '%s' is workers, label or handicap, or not a lower-case word; rename it",
                key->name);
    return true;
}

static bool read_description(void *library, GError **error)
{
    const struct poolbench_description *(*describe)(int);
    const struct poolbench_description *description =
        library_find(library, "poolbench_describe", &describe, NULL)
            ? describe(POOLBENCH_PLUGIN_VERSION)
            : NULL;
    if (!description)
        return true;
    if (description->version < 1 || description->version > POOLBENCH_PLUGIN_VERSION)
        return input_error(error, "poolbench_describe gave version %d; return 1 to %d",
                           description->version, POOLBENCH_PLUGIN_VERSION);
    if ((description->keys && !description->configure) ||
        (description->counters && !description->read_counter))
        return input_error(error, "its description has keys without configure, or counters "
                                  "without read_counter; add the function");
    memcpy(&loaded.description, description, description_sizes[description->version]);
    return check_key_names(description->keys, error);
}

/* A plug-in may omit poolbench_join and poolbench_for, unless it declares that it runs only
 * fork-join work or only loops. */
static bool find_join_and_loop(void *library, GError **error)
{
    if (loaded.description.traits & POOLBENCH_LOOPS_ONLY)
        return library_find(library, "poolbench_for", &loaded.loop, error);
    if (loaded.description.traits & POOLBENCH_FORK_JOIN_ONLY)
        return library_find(library, "poolbench_join", &loaded.join, error) &&
               library_find(library, "poolbench_for", &loaded.loop, error);
    library_find(library, "poolbench_join", &loaded.join, NULL);
    library_find(library, "poolbench_for", &loaded.loop, NULL);
    return true;
}

static unsigned abilities_of(const struct poolbench_description *description)
{
    unsigned traits = description->traits;
    bool rejects = description->capacity > 0 && !(traits & POOLBENCH_CALLER_RUNS);
    return POOL_SIZED | POOL_THREADS | (rejects ? POOL_BOUNDED : 0) |
           (traits & POOLBENCH_GROWS ? POOL_GROWS : 0) |
           (traits & POOLBENCH_ONE_SUBMITTER ? POOL_ONE_SUBMITTER : 0) |
           (traits & POOLBENCH_ONE_PER_PROCESS ? POOL_ONE_PER_PROCESS : 0) |
           (traits & POOLBENCH_FORK_JOIN_ONLY ? POOL_FORK_JOIN_ONLY : 0) |
           (traits & POOLBENCH_LOOPS_ONLY ? POOL_FORK_JOIN_ONLY | POOL_LOOPS_ONLY : 0);
}

const struct plugin *plugin_load(const char *path, const struct library_copy *copy, GError **error)
{
    if (!library_open(&loaded.library, path, copy, error))
        return NULL;
    void *library = loaded.library.handle;
    const struct managed_pool *managed = dlsym(library, "poolbench_managed_pool");
    if (managed) {
        loaded.design = &managed->design;
        loaded.description.summary = managed->design.summary;
        /* Do not call library_leave_snapshot: the runtime has yet to read its classes from the
         * snapshot. */
        return &loaded;
    }
    library_leave_snapshot(&loaded.library);
    if (!library_find(library, "poolbench_create", &loaded.create, error) ||
        !library_find(library, "poolbench_execute", &loaded.execute, error) ||
        !library_find(library, "poolbench_destroy", &loaded.destroy, error) ||
        !read_description(library, error) || !find_join_and_loop(library, error))
        return NULL;
    static const char *const no_keys[] = {NULL};
    static struct pool_design design;
    loaded.design = &design;
    design = (struct pool_design){
        .name = path,
        .keys = no_keys,
        .abilities = abilities_of(&loaded.description),
        .create = plugin_create,
        .destroy = plugin_destroy,
        .join = loaded.join ? plugin_join : NULL,
        .loop = loaded.loop ? plugin_loop : NULL,
        .workers = plugin_workers,
    };
    return &loaded;
}

bool plugin_configure(const struct plugin *plugin, const char *settings, GError **error)
{
    g_auto(GStrv) given = g_strsplit(settings, "\n", -1);
    for (const struct poolbench_key *key = plugin->description.keys; key && key->name; key++) {
        const char *value = g_environ_getenv(given, key->name);
        /* Intern the value, because the plug-in may keep the pointer. */
        value = value ? g_intern_string(value) : key->fallback;
        const char *refusal = value ? plugin->description.configure(key->name, value) : NULL;
        if (refusal)
            return input_error(error, "%s=%s: %s", key->name, value, refusal);
    }
    return true;
}

const struct plugin *plugin_of(const struct pool_design *design)
{
    return design == loaded.design ? &loaded : NULL;
}
