/* Runs a plan, round by round, into a result file. */
#ifndef HARNESS_RUNNER_H
#define HARNESS_RUNNER_H

#include "harness/command.h"
#include "harness/record.h"
#include "results/result_writer.h"

/* Each round visits every case before the next begins, so that drift in the machine spreads over
 * all of them, and an interrupted run has something for each. Finishes the file. */
enum exit_status runner_run(struct plan *plan, const struct run_basis *basis,
                            struct result_writer *writer, GError **error);

#endif
