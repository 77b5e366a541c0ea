#include "harness/catalog/catalog.h"

#include "harness/catalog/peers.h"
#include "harness/catalog/plugin.h"
#include "harness/catalog/snapshot.h"
#include "harness/process/child.h"
#include "harness/trial/threads.h"
#include "pools/managed.h"
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/suggest.h"
#include "results/base/text.h"

#include <string.h>

#define DESCRIBE_DEADLINE_NS 10e9

/* By the name as typed. Only the parent's one thread uses it. */
static GHashTable *sources;

const char *const *catalog_names(void)
{
    static GArray *names;
    if (!names) {
        names = g_array_new(true, false, sizeof(const char *));
        for (size_t i = 0; pool_designs[i]; i++)
            g_array_append_val(names, pool_designs[i]->name);
        for (const struct peer *peer = peers; peer->name; peer++)
            g_array_append_val(names, peer->name);
    }
    return (const char *const *)names->data;
}

bool catalog_is_plugin_path(const char *name)
{
    return g_str_has_suffix(name, ".so");
}

const struct key *catalog_own_keys(const struct pool_source *source)
{
    return (const struct key *)source->own_keys->data;
}

void catalog_add_own_key_names(GArray *names)
{
    g_autoptr(GList) all = sources ? g_hash_table_get_values(sources) : NULL;
    for (const GList *source = all; source; source = source->next)
        for (const struct key *key = catalog_own_keys(source->data); key->name; key++)
            g_array_append_val(names, key->name);
}

void catalog_address(const struct pool_source *source, const GArray *settings,
                     struct pool_address *address)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const struct key *key = catalog_own_keys(source); key->name && settings; key++)
        if (assignments_get(settings, key->name))
            g_string_append_printf(lines, "%s=%s\n", key->name,
                                   assignments_get(settings, key->name));
    g_strlcpy(address->name, source->design.name, sizeof address->name);
    g_strlcpy(address->path, source->path ? source->path : "", sizeof address->path);
    g_strlcpy(address->snapshot, source->checksum ? snapshot_folder() : "",
              sizeof address->snapshot);
    g_strlcpy(address->far_stamp, source->far_stamp ? source->far_stamp : "",
              sizeof address->far_stamp);
    g_strlcpy(address->settings, lines->str, sizeof address->settings);
}

/* The reply of `poolbench describe`, which is a failure if no child could be asked. */
static json_object *ask(const struct pool_source *source, const GArray *settings)
{
    g_autofree struct pool_address *address = g_new0(struct pool_address, 1);
    catalog_address(source, settings, address);
    struct child_call call = {&command_describe, address, sizeof *address, DESCRIBE_DEADLINE_NS, 0};
    g_autoptr(GError) cause = NULL;
    json_object *reply = child_run(&call, &cause);
    return reply ? reply : child_failure("crash", "%s", cause ? cause->message : "interrupted");
}

/* A plug-in's words go to terminals and files. NULL stays NULL. */
static char *tame(json_object *object, const char *key)
{
    const char *text = field_text(object, key);
    return text ? text_for_terminal(text) : NULL;
}

static void learn(struct pool_source *source, json_object *reply, const struct peer *peer)
{
    if (field_text(reply, "status")) {
        g_autofree char *reason = tame(reply, "reason");
        source->broken_status = tame(reply, "status");
        source->broken = peer ? g_strdup_printf("it does not load (is %s installed?): %s",
                                                peer->packages, reason)
                              : g_strdup_printf("the plug-in does not load: %s", reason);
        return;
    }
    if (!peer && field_text(reply, "name")) {
        g_free((char *)source->design.name);
        source->design.name = tame(reply, "name");
    }
    if (field_text(reply, "summary"))
        source->design.summary = tame(reply, "summary");
    source->managed.traits.shapes = (unsigned)field_number(reply, "shapes");
    if (field_text(reply, "language"))
        g_strlcpy(source->managed.traits.language, field_text(reply, "language"),
                  sizeof source->managed.traits.language);
    source->far_stamp = tame(reply, "far_stamp");
    source->design.abilities = (unsigned)field_number(reply, "abilities");
    source->max_workers = (int)field_number(reply, "max_workers");
    source->capacity = (int)field_number(reply, "capacity");
    source->design.keys = (const char *const *)g_strsplit(field_text(reply, "pool_keys"), " ", -1);
    json_object *keys = json_object_object_get(reply, "keys");
    for (size_t i = 0; i < json_object_array_length(keys); i++) {
        json_object *given = json_object_array_get_idx(keys, i);
        struct key key = {.name = tame(given, "name"),
                          .type = KEY_TEXT,
                          .fallback = tame(given, "fallback"),
                          .help = tame(given, "help")};
        g_array_append_val(source->own_keys, key);
    }
}

/* Takes one more file of a pool's code into the snapshot, and names its build in `parts`. */
static bool add_part(const char *path, GPtrArray *parts, GError **error)
{
    g_autofree char *checksum = snapshot_add(path, error);
    g_autofree char *name = g_path_get_basename(path);
    if (checksum)
        g_ptr_array_add(parts, g_strdup_printf("%s %.12s", name, checksum));
    return checksum;
}

/* Copies the plug-in and its own libraries, and returns what the copies say of themselves.
 * NULL if a file cannot be copied. */
static json_object *copy_and_ask(struct pool_source *source, const struct peer *peer,
                                 GPtrArray *parts, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autofree char *classes =
        peer && peer->code_file ? g_build_filename(folder, peer->code_file, NULL) : NULL;
    source->checksum = snapshot_add(source->path, error);
    if (!source->checksum || (classes && !add_part(classes, parts, error)))
        return NULL;
    json_object *reply = ask(source, NULL);
    json_object *libraries = json_object_object_get(reply, "own_libraries");
    if (peer || !libraries || json_object_array_length(libraries) == 0)
        return reply;
    bool copied = true;
    for (size_t i = 0; copied && i < json_object_array_length(libraries); i++)
        copied =
            add_part(json_object_get_string(json_object_array_get_idx(libraries, i)), parts, error);
    json_object_put(reply);
    return copied ? ask(source, NULL) : NULL;
}

static void probe(struct pool_source *source, const struct peer *peer)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    json_object *reply = copy_and_ask(source, peer, parts, &cause);
    if (!reply)
        reply = child_failure("crash", "%s", cause->message);
    learn(source, reply, peer);
    if (field_text(reply, "library"))
        g_ptr_array_insert(parts, 0, g_strdup(field_text(reply, "library")));
    json_object_put(reply);
    if (source->broken) {
        g_clear_pointer(&source->checksum, g_free);
    } else if (parts->len > 0) {
        g_ptr_array_add(parts, NULL);
        g_autofree char *library = g_strjoinv("; ", (char **)parts->pdata);
        source->library = text_for_terminal(library);
    }
}

static struct pool_source *source_new(const char *name)
{
    static const char *const no_keys[] = {NULL};
    struct pool_source *source = g_new0(struct pool_source, 1);
    source->own_keys = g_array_new(true, true, sizeof(struct key));
    const struct pool_design *design = pool_design_find(name);
    if (design) {
        source->design = *design;
        return source;
    }
    const struct peer *peer = peers_find(name);
    source->startup_ns = peer ? peer->startup_ns : 0;
    source->design = (struct pool_design){
        .name = g_path_get_basename(name),
        .summary = peer ? peer->summary : "A plug-in",
        .keys = no_keys,
        .abilities = POOL_SIZED | POOL_THREADS,
    };
    g_autofree char *here = g_get_current_dir();
    source->path = peer                       ? peers_locate(peer)
                   : g_path_is_absolute(name) ? g_strdup(name)
                                              : g_build_filename(here, name, NULL);
    if (source->path)
        probe(source, peer);
    else
        source->absent = g_strdup_printf(
            "it is missing from this build; install %s and build again", peer->packages);
    return source;
}

const struct pool_source *catalog_find(const char *name, GError **error)
{
    if (!catalog_is_plugin_path(name)) {
        g_autoptr(GError) cause = NULL;
        int index = suggest_choice("pool", name, catalog_names(), &cause);
        if (index < 0) {
            g_set_error(error, INPUT_ERROR, 0, "%s, or a path that ends in .so", cause->message);
            return NULL;
        }
        name = catalog_names()[index];
    }
    if (!sources)
        sources = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(sources, name))
        g_hash_table_insert(sources, g_strdup(name), source_new(name));
    return g_hash_table_lookup(sources, name);
}

bool catalog_check_settings(const struct pool_source *source, const GArray *settings,
                            GError **error)
{
    json_object *reply = ask(source, settings);
    bool taken =
        !field_text(reply, "status") || input_error(error, "%s", field_text(reply, "reason"));
    json_object_put(reply);
    return taken;
}

const struct pool_design *catalog_open(const struct pool_address *address, const char **status,
                                       GError **error)
{
    if (!*address->path)
        return pool_design_find(address->name);
    const struct plugin *plugin = plugin_load(address->snapshot, address->path, error);
    *status = "crash";
    if (!plugin)
        return NULL;
    g_autofree char *stamp = plugin_far_stamp(plugin);
    if (*address->far_stamp && strcmp(stamp, address->far_stamp) != 0) {
        g_set_error(error, INPUT_ERROR, 0,
                    "a shared library that %s needs has changed since poolbench started; run "
                    "again, or link it with -rpath '$ORIGIN' so that a copy of it is kept",
                    address->path);
        return NULL;
    }
    *status = "unsupported";
    return plugin_configure(plugin, address->settings, error) ? plugin->design : NULL;
}

static void *boot(void *managed)
{
    return (void *)((const struct managed_pool *)managed)->boot();
}

const struct pool_design *catalog_start(const struct pool_address *address,
                                        const struct pool_config *config, const char **status,
                                        GError **error)
{
    const struct pool_design *design = catalog_open(address, status, error);
    if (!design)
        return NULL;
    const char *problem = pool_design_problem(design, config);
    *status = problem ? "unsupported" : "crash";
    if (!problem && managed_pool_of(design))
        problem = threads_run_service(boot, (void *)managed_pool_of(design));
    if (problem)
        g_set_error_literal(error, INPUT_ERROR, 0, problem);
    return problem ? NULL : design;
}
