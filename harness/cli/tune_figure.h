/* The figures that `tune` leaves beside its result file. */
#ifndef HARNESS_CLI_TUNE_FIGURE_H
#define HARNESS_CLI_TUNE_FIGURE_H

#include "results/model/result_set.h"

/* For NAME.json, into NAME-figures. The answer stands without them, so trouble is only a warning.
 */
void tune_figure_write(struct result_set *set, bool force);

#endif
