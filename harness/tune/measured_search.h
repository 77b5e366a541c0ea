/* Runs a search on real trials, and records it in the result file. */
#ifndef HARNESS_TUNE_MEASURED_SEARCH_H
#define HARNESS_TUNE_MEASURED_SEARCH_H

#include "harness/run/runner.h"

/* A runner_driver whose data is a prepared struct tuning. */
void measured_search_run(struct runner *runner, struct run_context *context, void *data);

#endif
