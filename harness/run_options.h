/* The command line of `run`, as typed. */
#ifndef HARNESS_RUN_OPTIONS_H
#define HARNESS_RUN_OPTIONS_H

#include "harness/section.h"

/* Text is taken as file names, which GLib leaves as they are; the parsers check it. */
struct run_options {
    char *suite; /* NULL if none was named. */
    GStrv of_section[SECTION_PIN + 1];
    char *seed, *precision, *budget;
    gboolean explain;
    char *output;
    gboolean dry_run, force, resume;
    char *command_line;
};

/* argv[0] is the command's name. Clear the options afterwards, also after a failure. */
bool run_options_parse(struct run_options *options, int argc, char **argv, GError **error);
void run_options_clear(struct run_options *options);

/* Whether anything was given that says what to run. */
bool run_options_describe_plan(const struct run_options *options);
bool run_options_read_section(const struct run_options *options, int cpus, struct section *section,
                              GError **error);

#endif
