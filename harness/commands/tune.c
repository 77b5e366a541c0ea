#include "harness/command.h"

static enum exit_status refuse(int argc, char **argv, GError **error)
{
    (void)argc;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "%s is not built yet", argv[0]);
    return EXIT_USAGE;
}

const struct command command_tune = {.name = "tune", .main = refuse};
