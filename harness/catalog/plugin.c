#include "harness/catalog/plugin.h"

#include "pools/managed.h"
#include "results/base/error.h"
#include "workloads/runtime/timing.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct plugin_pool {
    struct pool pool;
    int (*execute)(void *inner, void (*task)(void *), void *arg);
    void *inner;
    int workers;
};

/* Every join reads it, so it shares no line with what is written. */
static alignas(APART) struct plugin loaded;

/* The whole boundary: two loads and a jump. A refusal is passed on as it is, whatever its sign. */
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
    /* On a line of its own, so that nothing that the plug-in writes slows the jump. */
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

static bool find_function(void *library, const char *name, void *function, GError **error)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address || input_error(error,
                                  "it has no symbol %s; define that function, and export it with C "
                                  "linkage (extern \"C\" in C++)",
                                  name);
}

/* By version. A new version's first field ends the one before it. */
static const size_t description_sizes[] = {
    [1] = offsetof(struct poolbench_description, library),
    [2] = sizeof(struct poolbench_description),
};
G_STATIC_ASSERT(G_N_ELEMENTS(description_sizes) == POOLBENCH_PLUGIN_VERSION + 1);

static bool check_key_names(const struct poolbench_key *keys, GError **error)
{
    /* Never add to these: plug-ins that use any other name must keep loading. */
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
        find_function(library, "poolbench_describe", &describe, NULL)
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

/* Optional, unless they are all that the pool can run. */
static bool find_join_and_loop(void *library, GError **error)
{
    if (loaded.description.traits & POOLBENCH_FORK_JOIN_ONLY)
        return find_function(library, "poolbench_join", &loaded.join, error) &&
               find_function(library, "poolbench_for", &loaded.loop, error);
    find_function(library, "poolbench_join", &loaded.join, NULL);
    find_function(library, "poolbench_for", &loaded.loop, NULL);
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
           (traits & POOLBENCH_FORK_JOIN_ONLY ? POOL_FORK_JOIN_ONLY : 0);
}

static void list_libraries(void *library, const char *root)
{
    loaded.own_libraries = g_ptr_array_new();
    loaded.far_libraries = g_ptr_array_new();
    struct link_map *map = NULL;
    dlinfo(library, RTLD_DI_LINKMAP, &map);
    while (map && (map = map->l_next)) {
        bool near = g_str_has_prefix(map->l_name, root) && map->l_name[strlen(root)] == '/';
        char *path = near ? g_strdup(map->l_name + strlen(root))
                          : g_canonicalize_filename(map->l_name, NULL);
        if (near || !g_regex_match_simple("^(/usr)?/lib(32|64)?/", path, G_REGEX_RAW, 0))
            g_ptr_array_add(loaded.own_libraries, path);
        if (!near)
            g_ptr_array_add(loaded.far_libraries, path);
    }
}

/* The path that the plug-in knows itself by goes through a descriptor, `root`, which is of the
 * snapshot's folder at first. */
static void *open_copy(int root, const char *path, GError **error)
{
    /* Not "self", which would mean another process to a debugger, or to a helper that it starts. */
    g_autofree char *pid = g_file_read_link("/proc/self", NULL);
    g_autofree char *prefix = g_strdup_printf("/proc/%s/fd/%d", pid, root);
    g_autofree char *copy = g_strconcat(prefix, path, NULL);
    /* Every symbol is bound now, or the first tasks would pay for that. */
    void *library = dlopen(copy, RTLD_NOW | RTLD_LOCAL);
    if (library) {
        list_libraries(library, prefix);
        return library;
    }
    g_autoptr(GString) cause = g_string_new(dlerror());
    g_string_replace(cause, prefix, "", 0);
    g_set_error(error, INPUT_ERROR, 0,
                "%s; check the path, and that it was built with -shared -fPIC", cause->str);
    return NULL;
}

/* From now on the files beside the plug-in are the real ones, so that what it writes is kept. */
static void leave_snapshot(int root)
{
    int real = open("/", O_PATH | O_CLOEXEC);
    if (real < 0)
        return;
    dup3(real, root, O_CLOEXEC);
    close(real);
}

char *plugin_far_stamp(const struct plugin *plugin)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < plugin->far_libraries->len; i++) {
        struct stat file = {0};
        stat(plugin->far_libraries->pdata[i], &file);
        g_string_append_printf(text, "%jd %jd.%ld\n", (intmax_t)file.st_size,
                               (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

const struct plugin *plugin_load(const char *snapshot, const char *path, GError **error)
{
    int root = open(snapshot, O_PATH | O_CLOEXEC);
    if (root < 0) {
        g_set_error(error, INPUT_ERROR, 0, "its copy in %s is lost: %s; run again", snapshot,
                    g_strerror(errno));
        return NULL;
    }
    void *library = open_copy(root, path, error);
    if (!library)
        return NULL;
    const struct managed_pool *managed = dlsym(library, "poolbench_managed_pool");
    if (managed) {
        loaded.design = &managed->design;
        loaded.description.summary = managed->design.summary;
        return &loaded; /* Its runtime has yet to read its classes from the snapshot. */
    }
    leave_snapshot(root);
    if (!find_function(library, "poolbench_create", &loaded.create, error) ||
        !find_function(library, "poolbench_execute", &loaded.execute, error) ||
        !find_function(library, "poolbench_destroy", &loaded.destroy, error) ||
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
