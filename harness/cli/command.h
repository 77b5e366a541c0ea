/* Declares the program's subcommands and the helpers that they share. */
#ifndef HARNESS_CLI_COMMAND_H
#define HARNESS_CLI_COMMAND_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum exit_status { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

struct command {
    const char *name;
    const char *arguments; /* The arguments as the usage line shows them. */
    const char *summary;   /* A command with a NULL summary is hidden from the help. */
    /* Runs the command; argv[0] is the command's name. If the command sets *error, the caller
     * prints the error. */
    enum exit_status (*main)(int argc, char **argv, GError **error);
};

#define COMMANDS(COMMAND)     \
    COMMAND(command_run)      \
    COMMAND(command_compare)  \
    COMMAND(command_plot)     \
    COMMAND(command_report)   \
    COMMAND(command_export)   \
    COMMAND(command_check)    \
    COMMAND(command_trace)    \
    COMMAND(command_tune)     \
    COMMAND(command_machine)  \
    COMMAND(command_selftest) \
    COMMAND(command_list)     \
    COMMAND(command_trial)    \
    COMMAND(command_describe) \
    COMMAND(command_try_task) \
    COMMAND(command_probe)

#define COMMAND_DECLARE(name) extern const struct command name;
COMMANDS(COMMAND_DECLARE)

/* Parses the options and leaves the operands in argv[1..]. --help prints the usage, then details
 * (which may be NULL), and exits. */
bool command_parse(const struct command *command, const GOptionEntry *options, const char *details,
                   int *argc, char ***argv, GError **error);

/* These functions parse options that several commands share. `text` is NULL if the option was not
 * given. */
bool command_read_seed(const char *text, uint64_t *seed, GError **error);
bool command_read_format(const char *text, bool *as_json, GError **error);

/* Prints a line on standard error, prefixed with "poolbench: " and made safe for a terminal. */
void command_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
