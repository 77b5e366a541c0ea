/* Runs a plan, round by round, into a result file. */
#ifndef HARNESS_RUNNER_H
#define HARNESS_RUNNER_H

#include "harness/command.h"
#include "harness/record.h"

struct runner_output {
    const char *path;
    bool force;
    bool resume; /* From its journal, which the caller has found to belong to this plan. */
};

/* Each round visits every case before the next begins, so that drift in the machine spreads over
 * all of them, and an interrupted run has something for each. Finishes the file. */
enum exit_status runner_run(struct plan *plan, const struct topology *topology,
                            struct run_basis basis, struct runner_output output, GError **error);

#endif
