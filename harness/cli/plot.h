/* What the commands plot and report share. */
#ifndef HARNESS_CLI_PLOT_H
#define HARNESS_CLI_PLOT_H

#include "harness/cli/command.h"

/* Checks the operands and the folder, and loads the files (as struct result_set). Unless they are
 * NULL, *baseline and *pools are checked, and replaced by the labels as the files spell them. */
GPtrArray *plot_load(const struct command *command, char **paths, const char *folder,
                     char **baseline, char ***pools, GError **error);

#endif
