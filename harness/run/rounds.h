/* The driver of `run`: which pools run which round, and when. */
#ifndef HARNESS_RUN_ROUNDS_H
#define HARNESS_RUN_ROUNDS_H

#include "harness/run/runner.h"

/* Each of the first rounds visits every case before the next begins, so that drift in the machine
 * spreads over all of them, and an interrupted run has something for each. What is left of the
 * budget goes to the open comparisons, those nearest to being settled first. */
void rounds_run(struct runner *runner, struct run_context *context, void *data);

#endif
