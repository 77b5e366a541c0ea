#include "harness/catalog/description.h"

#include "results/base/text.h"

/* The members of struct description, in order. Paths need not be UTF-8, so they go as bytes. */
#define PACKED_TYPE "(msmsmssuii(ssbbb)asaaya(smss))"

static char *tame(const char *text)
{
    return text ? text_for_terminal(text) : NULL;
}

static GVariant *pack_keys(const struct poolbench_key *keys)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(smss)"));
    for (const struct poolbench_key *key = keys; key && key->name; key++) {
        g_autofree char *fallback = tame(key->fallback);
        g_autofree char *help = tame(key->help ? key->help : "");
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

GBytes *description_pack(const struct plugin *plugin)
{
    const struct poolbench_description *given = &plugin->description;
    const struct managed_pool *managed = managed_pool_of(plugin->design);
    struct managed_traits traits = managed ? managed->traits : (struct managed_traits){0};
    g_autofree char *stamp = plugin_dependencies_stamp(plugin);
    g_autofree char *name = tame(given->name);
    g_autofree char *summary = tame(given->summary);
    g_autofree char *library = tame(library_of(plugin));
    GVariant *own_libraries = g_variant_new_bytestring_array(
        (const char *const *)plugin->library.own->pdata, plugin->library.own->len);
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
        "(msmsmssuii(ssbbb)^as@aay@a(smss))", name, summary, library, stamp,
        plugin->design->abilities, given->max_workers, given->capacity, traits.language,
        traits.defaults, traits.sleep_frees_worker, traits.has_fork_join, traits.shares_threads,
        plugin->design->keys, own_libraries, pack_keys(given->keys)));
    return g_variant_get_data_as_bytes(packed);
}

static void clear_key(void *data)
{
    struct key *key = data;
    g_free((char *)key->name);
    g_free((char *)key->fallback);
    g_free((char *)key->help);
}

struct description *description_unpack(GBytes *bytes)
{
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, false));
    struct description *self = g_new0(struct description, 1);
    const char *language, *defaults;
    gboolean frees_worker, has_fork_join, shares_threads;
    g_autoptr(GVariantIter) keys = NULL;
    g_variant_get(packed, "(msmsmssuii(&s&sbbb)^as^aaya(smss))", &self->name, &self->summary,
                  &self->library, &self->dependencies_stamp, &self->abilities, &self->max_workers,
                  &self->capacity, &language, &defaults, &frees_worker, &has_fork_join,
                  &shares_threads, &self->pool_keys, &self->own_libraries, &keys);
    self->traits = (struct managed_traits){.sleep_frees_worker = frees_worker,
                                           .has_fork_join = has_fork_join,
                                           .shares_threads = shares_threads};
    g_strlcpy(self->traits.language, language, sizeof self->traits.language);
    g_strlcpy(self->traits.defaults, defaults, sizeof self->traits.defaults);
    self->own_keys = g_array_new(true, true, sizeof(struct key));
    g_array_set_clear_func(self->own_keys, clear_key);
    struct key key = {.type = KEY_TEXT};
    while (g_variant_iter_next(keys, "(smss)", &key.name, &key.fallback, &key.help))
        g_array_append_val(self->own_keys, key);
    return self;
}

void description_free(struct description *self)
{
    if (!self)
        return;
    g_free(self->name);
    g_free(self->summary);
    g_free(self->library);
    g_free(self->dependencies_stamp);
    g_strfreev(self->pool_keys);
    g_strfreev(self->own_libraries);
    g_clear_pointer(&self->own_keys, g_array_unref);
    g_free(self);
}
