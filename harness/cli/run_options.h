/* The command line of `run` and `tune`, as typed. */
#ifndef HARNESS_CLI_RUN_OPTIONS_H
#define HARNESS_CLI_RUN_OPTIONS_H

#include "harness/cli/command.h"
#include "harness/run/runner.h"

/* Text options are declared to GLib as file names, so that it does not convert their encoding. The
 * parsers of specs check the encoding. */
struct run_options {
    char *suite; /* The suite's name, or NULL if none was given. */
    GStrv of_section[SECTION_PIN + 1];
    char *seed, *margin, *precision, *budget;
    gboolean explain, timeline;
    char *output; /* Without -o, the path stays NULL until run_options_begin_output chooses one. */
    gboolean dry_run, force, resume;
    char *command_line;
};

/* argv[0] is the command's name. Clear the options afterwards, also after a failure. */
bool run_options_parse(struct run_options *options, int argc, char **argv, GError **error);
/* Parses the options of any command that runs trials: those in `own`, plus --pin, --seed, --force
 * and -o. Leaves the operands in argv[1..]. */
bool run_options_parse_for(const struct command *command, const GOptionEntry *own, const char *help,
                           struct run_options *options, int *argc, char ***argv, GError **error);
void run_options_clear(struct run_options *options);

/* Returns whether any option says what to run. --budget alone does not count. */
bool run_options_describe_plan(const struct run_options *options);
bool run_options_read_section(const struct run_options *options, struct sweep_rules rules,
                              struct section *section, GError **error);
/* Fills in the fields of `basis` that come from the options. The basis borrows from the options. */
bool run_options_read_basis(const struct run_options *options, struct run_basis *basis,
                            GError **error);
/* Refuses to measure if hwloc has been told to describe another machine. */
bool run_options_check_machine(const struct run_options *options, const struct topology *topology,
                               GError **error);
/* Call this just before the first trial. If -o was not given, it reserves a file name that no other
 * run uses. */
struct runner_output run_options_begin_output(struct run_options *options);
enum exit_status run_exit_status(enum run_end end);

#endif
