/* The process that loads a plug-in to say what it is. Only the catalog starts it. */
#include "harness/catalog/catalog.h"
#include "harness/catalog/description.h"
#include "harness/process/child.h"
#include "results/base/json_fields.h"

static json_object *describe(const struct plugin *plugin)
{
    g_autoptr(GBytes) bytes = description_pack(plugin);
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    json_object *reply = json_object_new_object();
    field_put_text(reply, "bytes", text);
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
    enum trial_status status = STATUS_OK;
    const struct pool_design *design = catalog_open(&address, &status, &cause);
    return child_reply(design ? describe(plugin_of(design))
                              : child_failure(status_name(status), "%s", cause->message));
}

const struct command command_describe = {.name = "describe", .main = describe_main};
