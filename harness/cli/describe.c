/* The hidden `describe` command loads a plug-in and describes it to the parent process. Only the
 * catalog runs this command. */
#include "harness/catalog/catalog.h"
#include "harness/catalog/description.h"
#include "harness/cli/command.h"
#include "harness/process/child.h"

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
    if (!design)
        return child_reply(&(struct failure){status, cause->message, false}, NULL, 0) ? EXIT_FAILED
                                                                                      : EXIT_DONE;
    g_autoptr(GBytes) body = description_pack(plugin_of(design));
    return child_reply(NULL, g_bytes_get_data(body, NULL), g_bytes_get_size(body)) ? EXIT_FAILED
                                                                                   : EXIT_DONE;
}

const struct command command_describe = {.name = "describe", .main = describe_main};
