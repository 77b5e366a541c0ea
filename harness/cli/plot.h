/* The `plot` and `report` commands share these options, which choose what to show, and this code to
 * load result files. */
#ifndef HARNESS_CLI_PLOT_H
#define HARNESS_CLI_PLOT_H

#include "harness/cli/command.h"
#include "plots/data/source.h"

struct plot_choice {
    char *folder, *baseline, *metric;
    char **pools;    /* The labels of the pools to show, or NULL to show all. */
    GPtrArray *sets; /* Each element is a struct result_set. plot_load fills the array. */
};

/* These options use G_OPTION_ARG_FILENAME, which passes text on as typed. G_OPTION_ARG_STRING
 * refuses non-ASCII text in the C locale. */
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

/* Loads the result files, and checks the chosen pools, baseline and metric against them. The
 * returned source borrows from `choice`. */
struct source *plot_load(const struct command *command, char **paths, struct plot_choice *choice,
                         GError **error);
void plot_choice_clear(struct plot_choice *choice);

#endif
