#include "harness/cli/command.h"

#include "results/base/error.h"

bool command_parse(const struct command *command, const GOptionEntry *options, const char *details,
                   int *argc, char ***argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, details);
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, argc, argv, &cause))
        return input_error(error, "%s; see 'poolbench %s --help'", cause->message, command->name);
    return true;
}
