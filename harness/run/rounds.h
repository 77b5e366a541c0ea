/* The driver of `run`: which pools run which round, and when. */
#ifndef HARNESS_RUN_ROUNDS_H
#define HARNESS_RUN_ROUNDS_H

#include "harness/run/runner.h"

/* Round 0 is long, and the other first rounds are short where the case allows. Each visits every
 * case before the next begins, so that drift in the machine spreads over all of them, and an
 * interrupted run has something for each. A case whose long and short rounds disagree then gets
 * more long ones. What is left of the budget goes to the open comparisons, those nearest to being
 * settled first. */
void rounds_run(struct runner *runner, struct run_context *context, void *data);

#endif
