/* The process that loads a plug-in to say what it is. Only the catalog starts it. */
#include "harness/catalog/catalog.h"
#include "harness/catalog/plugin.h"
#include "harness/process/child.h"
#include "pools/managed.h"
#include "results/base/json_fields.h"

static void put_if_given(json_object *object, const char *key, const char *text)
{
    if (text)
        field_put_text(object, key, text);
}

static void describe_libraries(const struct plugin *plugin, json_object *reply)
{
    json_object *own = json_object_new_array();
    for (guint i = 0; i < plugin->own_libraries->len; i++)
        json_object_array_add(own, json_object_new_string(plugin->own_libraries->pdata[i]));
    json_object_object_add(reply, "own_libraries", own);
    g_autofree char *stamp = plugin_far_stamp(plugin);
    field_put_text(reply, "far_stamp", stamp);
    const struct managed_pool *managed = managed_pool_of(plugin->design);
    put_if_given(reply, "language", managed ? managed->traits.language : NULL);
    field_put_count(reply, "shapes", managed ? managed->traits.shapes : 0);
    put_if_given(reply, "library",
                 !managed          ? plugin->description.library
                 : managed->boot() ? NULL
                                   : managed->runtime());
}

static json_object *describe(const struct plugin *plugin)
{
    const struct poolbench_description *description = &plugin->description;
    json_object *reply = json_object_new_object();
    put_if_given(reply, "name", description->name);
    put_if_given(reply, "summary", description->summary);
    describe_libraries(plugin, reply);
    field_put_count(reply, "abilities", plugin->design->abilities);
    g_autofree char *pool_keys_honoured = g_strjoinv(" ", (char **)plugin->design->keys);
    field_put_text(reply, "pool_keys", pool_keys_honoured);
    field_put_count(reply, "max_workers", description->max_workers);
    field_put_count(reply, "capacity", description->capacity);
    json_object *keys = json_object_new_array();
    json_object_object_add(reply, "keys", keys);
    for (const struct poolbench_key *key = description->keys; key && key->name; key++) {
        json_object *object = json_object_new_object();
        field_put_text(object, "name", key->name);
        field_put_text(object, "help", key->help ? key->help : "");
        put_if_given(object, "fallback", key->fallback);
        json_object_array_add(keys, object);
    }
    return reply;
}

static enum exit_status describe_main(int argc, char **argv, GError **error)
{
    (void)argc;
    (void)argv;
    static struct pool_address address;
    if (!child_receive(&address, sizeof address, error))
        return EXIT_USAGE;
    g_autoptr(GError) cause = NULL;
    const char *status = NULL;
    const struct pool_design *design = catalog_open(&address, &status, &cause);
    return child_reply(design ? describe(plugin_of(design))
                              : child_failure(status, "%s", cause->message));
}

const struct command command_describe = {.name = "describe", .main = describe_main};
