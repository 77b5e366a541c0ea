/* What the commands plot and report share. */
#ifndef HARNESS_CLI_PLOT_H
#define HARNESS_CLI_PLOT_H

#include "harness/cli/command.h"

/* Checks the operands and the folder, and loads the files (as struct result_set). If *baseline is
 * not NULL, it is checked, and replaced by the label as the files spell it. */
GPtrArray *plot_load(const struct command *command, char **paths, const char *folder,
                     char **baseline, GError **error);

#endif
