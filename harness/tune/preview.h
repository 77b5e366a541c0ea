/* What a search says before it measures anything. */
#ifndef HARNESS_TUNE_PREVIEW_H
#define HARNESS_TUNE_PREVIEW_H

#include "harness/tune/tuning.h"

/* Both follow any search by simulation. A few lines on what comes next, and on what may mislead. */
void preview_print_notes(const struct tuning *tuning, FILE *out);
/* For --dry-run: the simulation's answer, or else the trials to come. */
void preview_print(const struct tuning *tuning, FILE *out);

#endif
