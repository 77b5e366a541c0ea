#include "harness/cli/command.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/text.h"

#include <stdio.h>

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
    /* GLib leaves "--" in place when an operand after it starts with a dash. */
    for (int i = 1; i < *argc; i++) {
        if (g_str_equal((*argv)[i], "--")) {
            memmove(*argv + i, *argv + i + 1, (*argc - i) * sizeof **argv);
            --*argc;
            break;
        }
    }
    return true;
}

bool command_read_seed(const char *text, uint64_t *seed, GError **error)
{
    *seed = g_random_int();
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, seed, NULL) ||
           input_error(error, "--seed %.40s: write a whole number from 0 to 2^64 - 1", text);
}

bool command_read_format(const char *text, bool *as_json, GError **error)
{
    int index =
        text ? suggest_choice("format", text, (const char *[]){"text", "json", NULL}, error) : 0;
    *as_json = index == 1;
    return index >= 0;
}

void command_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_for_terminal(message);
    fflush(stdout);
    fprintf(stderr, "poolbench: %s\n", safe);
}
