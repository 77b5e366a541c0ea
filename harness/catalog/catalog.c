#include "harness/catalog/catalog.h"

#include "harness/catalog/peers.h"
#include "harness/catalog/planted.h"
#include "harness/catalog/plugin.h"
#include "harness/catalog/snapshot.h"
#include "harness/process/child.h"
#include "pools/managed.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/text.h"

#include <dlfcn.h>
#include <string.h>

#define DESCRIBE_DEADLINE_NS 10e9
/* The GVariant type in which a child describes a plug-in. pack_description shows the members. */
#define DESCRIPTION_TYPE "(msmsmsuii(ssbbb)asa(smss))"

/* Maps a name to each pool found so far. Only the parent process uses this table, from its one
 * thread. */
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

static const struct pool_design *find_built_in(const char *name)
{
    const struct pool_design *design = pool_design_find(name);
    return design ? design : planted_find(name);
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
    G_STATIC_ASSERT(sizeof address->settings >= MAX_SPEC_BYTES);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const struct key *key = catalog_own_keys(source); key->name && settings; key++)
        if (assignments_get(settings, key->name))
            g_string_append_printf(lines, "%s=%s\n", key->name,
                                   assignments_get(settings, key->name));
    g_strlcpy(address->name, source->design.name, sizeof address->name);
    g_strlcpy(address->path, source->path ? source->path : "", sizeof address->path);
    address->copy = source->copy;
    g_strlcpy(address->settings, lines->str, sizeof address->settings);
}

/* Runs `poolbench describe`. See library_describe for `copy`, `builds` and `failure`. */
static GVariant *describe(const struct pool_source *source, const GArray *settings,
                          struct library_copy *copy, GString *builds, struct failure *failure)
{
    g_autofree struct pool_address *address = g_new0(struct pool_address, 1);
    catalog_address(source, settings, address);
    struct child_call call = {"describe", address, sizeof *address, DESCRIBE_DEADLINE_NS, 0};
    return library_describe(&call, DESCRIPTION_TYPE, copy, builds, failure);
}

/* Copies the plug-in and its own libraries into the snapshot folder, and returns the description
 * that the copied plug-in gives, or NULL on failure. For a peer, only the plug-in and its code_file
 * are copied. */
static GVariant *copy_and_describe(struct pool_source *source, const struct peer *peer,
                                   GString *builds, struct failure *failure)
{
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autofree char *code =
        peer && peer->code_file ? g_build_filename(folder, peer->code_file, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    source->checksum = library_snapshot(source->path, &source->copy, &cause);
    if (!source->checksum || (code && !snapshot_add_library(code, builds, &cause))) {
        failure_set(failure, STATUS_CRASH, "%s", cause->message);
        return NULL;
    }
    GVariant *first = describe(source, NULL, &source->copy, peer ? NULL : builds, failure);
    if (peer || !first || builds->len == 0)
        return first;
    /* The first child loaded the original libraries, so ask again now that they are copied. */
    g_variant_unref(first);
    return describe(source, NULL, &source->copy, NULL, failure);
}

static const struct sanitizer {
    const char *flag, *symbol, *runtime;
} sanitizers[] = {{"address", "__asan_init", "asan"}, {"thread", "__tsan_init", "tsan"}};

static bool mentions(GMappedFile *file, const char *text)
{
    size_t size = g_mapped_file_get_length(file);
    return size > 0 && memmem(g_mapped_file_get_contents(file), size, text, strlen(text));
}

/* A sanitizer's runtime must be loaded when the process starts, so dlopen cannot bring it in. If
 * the plug-in needs a runtime that this process lacks, returns advice; otherwise NULL. */
static char *sanitizer_advice(const char *path)
{
    /* Map only a regular file, because opening a pipe would block. */
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    for (size_t i = 0; file && i < G_N_ELEMENTS(sanitizers); i++) {
        const struct sanitizer *sanitizer = &sanitizers[i];
        if (!mentions(file, sanitizer->symbol) || dlsym(RTLD_DEFAULT, sanitizer->symbol))
            continue;
        return g_strdup_printf("the plug-in was built with -fsanitize=%s, whose runtime must load "
                               "first; if gcc built it, put LD_PRELOAD=$(gcc "
                               "-print-file-name=lib%s.so) before the command; else build "
                               "poolbench with its compiler and -DPOOLBENCH_SANITIZE=%s",
                               sanitizer->flag, sanitizer->runtime, sanitizer->flag);
    }
    return NULL;
}

static void mark_broken(struct pool_source *source, const struct peer *peer, struct failure failure)
{
    g_autofree char *reason = text_for_terminal(failure.reason);
    g_free(failure.reason);
    g_clear_pointer(&source->checksum, g_free);
    source->broken_status = failure.status;
    if (peer)
        source->broken =
            g_strdup_printf("it does not load (is %s installed?): %s", peer->packages, reason);
    else if (!(source->broken = sanitizer_advice(source->path)))
        source->broken = g_strdup_printf("the plug-in does not load: %s", reason);
}

/* Copies what pack_description wrote into the source. The name is copied only if `may_rename`. */
static void unpack_description(GVariant *description, struct pool_source *source, bool may_rename)
{
    struct pool_design *design = &source->design;
    const char *name, *summary, *language, *defaults;
    gboolean frees_worker, has_fork_join, shares_threads;
    g_autoptr(GVariantIter) own_keys = NULL;
    g_variant_get(description, "(m&sm&smsuii(&s&sbbb)^asa(smss))", &name, &summary,
                  &source->library, &design->abilities, &source->max_workers, &source->capacity,
                  &language, &defaults, &frees_worker, &has_fork_join, &shares_threads,
                  &design->keys, &own_keys);
    if (name && may_rename)
        design->name = g_intern_string(name);
    if (summary)
        design->summary = g_intern_string(summary);

    struct managed_traits *traits = &source->managed.traits;
    *traits = (struct managed_traits){.sleep_frees_worker = frees_worker,
                                      .has_fork_join = has_fork_join,
                                      .shares_threads = shares_threads};
    g_strlcpy(traits->language, language, sizeof traits->language);
    g_strlcpy(traits->defaults, defaults, sizeof traits->defaults);
    design->defaults = *traits->defaults ? traits->defaults : NULL;

    struct key key = {.type = KEY_TEXT};
    while (g_variant_iter_next(own_keys, "(smss)", &key.name, &key.fallback, &key.help))
        g_array_append_val(source->own_keys, key);
}

static void inspect(struct pool_source *source, const struct peer *peer)
{
    g_autoptr(GString) builds = g_string_new(NULL);
    struct failure failure = {0};
    g_autoptr(GVariant) description = copy_and_describe(source, peer, builds, &failure);
    if (!description) {
        mark_broken(source, peer, failure);
        return;
    }
    unpack_description(description, source, !peer);
    g_autofree char *given = source->library;
    if (given)
        g_string_prepend(g_string_prepend(builds, builds->len ? "; " : ""), given);
    source->library = builds->len ? g_strdup(builds->str) : NULL;
}

static const struct peer *find_peer(const char *name)
{
    for (const struct peer *peer = peers; peer->name; peer++)
        if (g_str_equal(peer->name, name))
            return peer;
    return NULL;
}

/* Returns the path of the peer's plug-in, or NULL if it is missing. The file is beside the program
 * in a build tree, or under the prefix once installed. */
static char *locate_peer(const struct peer *peer)
{
    static const char *const folders[] = {"peers", INSTALLED_PEERS};
    g_autofree char *file = g_strconcat(peer->name, ".so", NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : ".");
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(home, folders[i], file, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static struct pool_source *source_new(const char *name)
{
    static const char *const no_keys[] = {NULL};
    struct pool_source *source = g_new0(struct pool_source, 1);
    source->own_keys = g_array_new(true, true, sizeof(struct key));
    const struct pool_design *design = find_built_in(name);
    if (design) {
        source->design = *design;
        return source;
    }
    const struct peer *peer = find_peer(name);
    source->startup_ns = peer ? peer->startup_ns : 0;
    g_autofree char *file_name = g_path_get_basename(name);
    source->design = (struct pool_design){
        .name = g_intern_string(file_name),
        .summary = peer ? peer->summary : "A plug-in",
        .keys = no_keys,
        .abilities = POOL_SIZED | POOL_THREADS,
    };
    source->path = peer ? locate_peer(peer) : library_locate(name);
    if (source->path)
        inspect(source, peer);
    else if (peer)
        source->absent = g_strdup_printf(
            "it is missing from this build; install %s and build again", peer->packages);
    return source;
}

const struct pool_source *catalog_find(const char *name, GError **error)
{
    if (!catalog_is_plugin_path(name) && !planted_find(name)) {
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
    struct failure failure = {0};
    struct library_copy unwanted;
    g_autoptr(GVariant) description = describe(source, settings, &unwanted, NULL, &failure);
    g_autofree char *reason = failure.reason;
    return description || input_error(error, "%s", reason);
}

static const struct pool_design *open_pool(const struct pool_address *address,
                                           enum trial_status *status, GError **error)
{
    *status = STATUS_CRASH;
    if (!*address->path) {
        const struct pool_design *design = find_built_in(address->name);
        if (!design)
            g_set_error(error, INPUT_ERROR, 0, "this build has no pool '%s'", address->name);
        return design;
    }
    const struct plugin *plugin = plugin_load(address->path, &address->copy, error);
    if (!plugin)
        return NULL;
    *status = STATUS_UNSUPPORTED;
    return plugin_configure(plugin, address->settings, error) ? plugin->design : NULL;
}

static void *boot(void *managed)
{
    return (void *)((const struct managed_pool *)managed)->boot();
}

const struct pool_design *catalog_prepare(const struct pool_address *address,
                                          const struct pool_config *config,
                                          void *(*run_service)(void *(*body)(void *), void *arg),
                                          enum trial_status *status, GError **error)
{
    enum trial_status unwanted;
    status = status ? status : &unwanted;
    const struct pool_design *design = open_pool(address, status, error);
    if (!design)
        return NULL;
    const char *problem = pool_design_problem(design, config);
    *status = problem ? STATUS_UNSUPPORTED : STATUS_CRASH;
    if (!problem && managed_pool_of(design))
        problem = run_service(boot, (void *)managed_pool_of(design));
    if (problem)
        g_set_error_literal(error, INPUT_ERROR, 0, problem);
    return problem ? NULL : design;
}

static char *printable(const char *text)
{
    return text ? text_for_terminal(text) : NULL;
}

static GVariant *pack_keys(const struct poolbench_key *keys)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(smss)"));
    for (const struct poolbench_key *key = keys; key && key->name; key++) {
        g_autofree char *fallback = printable(key->fallback);
        g_autofree char *help = printable(key->help ? key->help : "");
        g_variant_builder_add(&list, "(smss)", key->name, fallback, help);
    }
    return g_variant_builder_end(&list);
}

static const char *library_of(const struct plugin *plugin)
{
    const struct managed_pool *managed = managed_pool_of(plugin->design);
    if (!managed)
        return plugin->description.library;
    return managed->boot() ? NULL : managed->runtime();
}

/* Returns the body of the child's reply, with the plug-in's text made safe for terminals and files.
 * For a managed pool, this starts the runtime to learn its version. */
static GBytes *pack_description(const struct plugin *plugin)
{
    const struct poolbench_description *given = &plugin->description;
    const struct managed_pool *managed = managed_pool_of(plugin->design);
    struct managed_traits traits = managed ? managed->traits : (struct managed_traits){0};
    g_autofree char *name = printable(given->name);
    g_autofree char *summary = printable(given->summary);
    g_autofree char *library = printable(library_of(plugin));
    GVariant *description = g_variant_new(
        "(msmsmsuii(ssbbb)^as@a(smss))", name, summary, library, plugin->design->abilities,
        given->max_workers, given->capacity, traits.language, traits.defaults,
        traits.sleep_frees_worker, traits.has_fork_join, traits.shares_threads,
        plugin->design->keys, pack_keys(given->keys));
    return library_report(&plugin->library, description);
}

int catalog_describe(const struct pool_address *address)
{
    g_autoptr(GError) error = NULL;
    enum trial_status status = STATUS_OK;
    const struct pool_design *design = open_pool(address, &status, &error);
    if (!design)
        return child_reply(&(struct failure){status, error->message, false}, NULL, 0);
    g_autoptr(GBytes) body = pack_description(plugin_of(design));
    return child_reply(NULL, g_bytes_get_data(body, NULL), g_bytes_get_size(body));
}
