/* What a search says before it measures anything. */
#ifndef HARNESS_TUNE_PREVIEW_H
#define HARNESS_TUNE_PREVIEW_H

#include "harness/tune/tuning.h"

/* Prints a few lines on what comes next and on what may mislead. Call this and preview_print after
 * the search by simulation, if there is one. */
void preview_print_notes(const struct tuning *tuning, FILE *out);
/* For --dry-run: prints the simulation's findings, or else the trials that would run. */
void preview_print(const struct tuning *tuning, FILE *out);

#endif
