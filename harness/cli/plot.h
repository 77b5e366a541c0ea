/* What plot and report share: the options that choose what to show, and the loading of files. */
#ifndef HARNESS_CLI_PLOT_H
#define HARNESS_CLI_PLOT_H

#include "harness/cli/command.h"
#include "plots/data/source.h"

struct plot_choice {
    char *folder, *baseline, *metric;
    char **pools;    /* NULL for all. */
    GPtrArray *sets; /* Of struct result_set, once they are loaded. */
};

/* These options use FILENAME, which passes text on as typed. STRING refuses non-ASCII text in the C
 * locale. */
#define PLOT_CHOICE_OPTIONS(choice)                                                            \
    {                                                                                          \
        "output", 'o', 0, G_OPTION_ARG_FILENAME, &(choice).folder, "The folder to write into", \
        "DIR"},                                                                                \
        {"pool",                                                                               \
         0,                                                                                    \
         0,                                                                                    \
         G_OPTION_ARG_FILENAME_ARRAY,                                                          \
         &(choice).pools,                                                                      \
         "Show only these pools; a list, or repeated",                                         \
         "LABEL"},                                                                             \
        {"baseline",                                                                           \
         0,                                                                                    \
         0,                                                                                    \
         G_OPTION_ARG_FILENAME,                                                                \
         &(choice).baseline,                                                                   \
         "The pool that ratios are to (default: each case's first)",                           \
         "LABEL"},                                                                             \
    {                                                                                          \
        "metric", 0, 0, G_OPTION_ARG_FILENAME, &(choice).metric,                               \
            "What to compare (default: each case's headline metric)", "NAME"                   \
    }

/* Loads the files, and checks the choice against them. The source borrows from the choice. */
struct source *plot_load(const struct command *command, char **paths, struct plot_choice *choice,
                         GError **error);
void plot_choice_clear(struct plot_choice *choice);

#endif
