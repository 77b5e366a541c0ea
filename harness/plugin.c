#include "harness/plugin.h"

#include "pools/peers/foreign.h"
#include "results/error.h"
#include "workloads/timing.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

struct plugin_pool {
    struct pool pool;
    int (*execute)(void *inner, void (*task)(void *), void *arg);
    void *inner;
};

static struct plugin loaded;

/* The whole boundary: two loads and a jump. A refusal is passed on as it is, whatever its sign. */
static int plugin_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    struct plugin_pool *self = (struct plugin_pool *)pool;
    return self->execute(self->inner, task, arg);
}

static int plugin_create(const struct pool_design *design, const struct pool_config *config,
                         struct pool **created)
{
    void *inner = loaded.create(config->max);
    if (!inner)
        return -ECANCELED;
    /* On a line of its own, so that nothing that the plug-in writes slows the jump. */
    struct plugin_pool *self = g_aligned_alloc(1, APART, APART);
    *self = (struct plugin_pool){{plugin_execute, design}, loaded.execute, inner};
    *created = &self->pool;
    return 0;
}

static void plugin_destroy(struct pool *pool)
{
    loaded.destroy(((struct plugin_pool *)pool)->inner);
    g_aligned_free(pool);
}

static bool find_function(void *library, const char *name, void *function, GError **error)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address || input_error(error,
                                  "it has no symbol %s; define that function, and export it with C "
                                  "linkage (extern \"C\" in C++)",
                                  name);
}

static bool read_description(void *library, GError **error)
{
    const struct poolbench_description *(*describe)(int);
    const struct poolbench_description *description =
        find_function(library, "poolbench_describe", &describe, NULL)
            ? describe(POOLBENCH_PLUGIN_VERSION)
            : NULL;
    if (!description)
        return true;
    if (description->version != POOLBENCH_PLUGIN_VERSION)
        return input_error(error, "poolbench_describe gave version %d; return version %d",
                           description->version, POOLBENCH_PLUGIN_VERSION);
    if ((description->keys && !description->configure) ||
        (description->counters && !description->read_counter))
        return input_error(error, "its description has keys without configure, or counters "
                                  "without read_counter; add the function");
    loaded.description = *description;
    return true;
}

static unsigned abilities_of(const struct poolbench_description *description)
{
    return POOL_SIZED | POOL_THREADS | (description->capacity > 0 ? POOL_BOUNDED : 0) |
           (description->traits & POOLBENCH_GROWS ? POOL_GROWS : 0) |
           (description->traits & POOLBENCH_ONE_SUBMITTER ? POOL_ONE_SUBMITTER : 0) |
           (description->traits & POOLBENCH_ONE_PER_PROCESS ? POOL_ONE_PER_PROCESS : 0);
}

const struct plugin *plugin_load(const char *path, GError **error)
{
    /* Every symbol is bound now, or the first tasks would pay for that. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        g_set_error(error, INPUT_ERROR, 0,
                    "%s; check the path, and that it was built with -shared -fPIC", dlerror());
        return NULL;
    }
    const struct foreign_pool *foreign = dlsym(library, "poolbench_foreign_pool");
    if (foreign) {
        loaded.design = &foreign->design;
        loaded.description.summary = foreign->design.summary;
        return &loaded;
    }
    if (!find_function(library, "poolbench_create", &loaded.create, error) ||
        !find_function(library, "poolbench_execute", &loaded.execute, error) ||
        !find_function(library, "poolbench_destroy", &loaded.destroy, error) ||
        !read_description(library, error))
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
    };
    return &loaded;
}

bool plugin_configure(const struct plugin *plugin, const char *settings, GError **error)
{
    g_auto(GStrv) given = g_strsplit(settings, "\n", -1);
    for (const struct poolbench_key *key = plugin->description.keys; key && key->name; key++) {
        const char *value = g_environ_getenv(given, key->name);
        /* Interned, since the plug-in may keep the pointer. */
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
