/* Runs a search on real trials, and records it in the result file. */
#ifndef HARNESS_TUNE_MEASUREMENT_H
#define HARNESS_TUNE_MEASUREMENT_H

#include "harness/run/runner.h"

/* A runner_driver whose data is a prepared struct tuning. */
void measurement_search(struct runner *runner, struct run_context *context, void *data);

#endif
