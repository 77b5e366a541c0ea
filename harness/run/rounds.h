/* The driver of `run`: which pools run which round, and when. */
#ifndef HARNESS_RUN_ROUNDS_H
#define HARNESS_RUN_ROUNDS_H

#include "harness/run/runner.h"

/* Every pool first gets a set number of rounds. Round 0 is long, and the rest are short where the
 * case allows. Each round visits every case before the next round begins, so that drift in the
 * machine affects all cases alike, and an interrupted run has results for each. A case whose long
 * and short rounds disagree then gets more long rounds. The remaining budget goes to the open
 * comparisons, starting with those that are nearest to being settled. */
void rounds_run(struct runner *runner, struct run_context *context, void *data);

#endif
