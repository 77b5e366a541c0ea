/* Schedules the `run` command: decides which pools run which round, and when. */
#ifndef HARNESS_RUN_ROUNDS_H
#define HARNESS_RUN_ROUNDS_H

#include "harness/run/runner.h"

/* Runs all the rounds of a plan. Every pool first gets a set number of rounds. Round 0 uses long
 * trials, and the rest use short trials where the case allows. Each round visits every case before
 * the next round begins, so that drift in the machine affects all cases alike, and an interrupted
 * run has results for each.
 *
 * A case whose long and short rounds disagree then gets more long rounds. The remaining budget goes
 * to the undecided comparisons, starting with those that are nearest to a verdict. */
void rounds_run(struct runner *runner, struct run_context *context, void *data);

#endif
