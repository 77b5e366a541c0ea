#include "harness/catalog/description.h"

#include "pools/managed.h"
#include "results/base/text.h"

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
    g_autofree char *name = tame(given->name);
    g_autofree char *summary = tame(given->summary);
    g_autofree char *library = tame(library_of(plugin));
    GVariant *description = g_variant_new(
        "(msmsmsuii(ssbbb)^as@a(smss))", name, summary, library, plugin->design->abilities,
        given->max_workers, given->capacity, traits.language, traits.defaults,
        traits.sleep_frees_worker, traits.has_fork_join, traits.shares_threads,
        plugin->design->keys, pack_keys(given->keys));
    return library_report(&plugin->library, description);
}
