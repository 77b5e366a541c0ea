/* The figure that `tune` leaves beside its result file. */
#ifndef HARNESS_TUNE_DRAWING_H
#define HARNESS_TUNE_DRAWING_H

#include "results/model/result_set.h"

/* For NAME.json, into NAME-figures. The answer stands without it, so trouble is only a warning. */
void drawing_write(struct result_set *set, bool force);

#endif
