/* Opens or resumes a run's result file, lets a driver fill it, and finishes it. */
#ifndef HARNESS_RUN_OUTPUT_H
#define HARNESS_RUN_OUTPUT_H

#include "harness/run/runner.h"

enum run_end {
    RUN_DONE,
    RUN_FAILED, /* A pool failed unexpectedly, or passed although the suite expects it to fail. */
    RUN_INTERRUPTED,
    RUN_ERROR,
};

struct runner_output {
    const char *path;
    bool force;
    bool resumable;       /* The driver can continue from a journal. */
    bool prints_warnings; /* The caller prints the file's warnings after the run. */
    /* If true, the run continues from the journal. The caller has checked that the journal matches
     * the plan. */
    bool resume;
};

/* A driver chooses trials and runs them with runner_round or runner_trial. It may add to the file's
 * context. */
typedef void runner_driver(struct runner *runner, struct run_context *context, void *data);
/* Opens the file, calls the driver, and finishes the file. */
enum run_end runner_drive(const struct plan *plan, const struct topology *topology,
                          struct run_basis basis, struct runner_output output,
                          runner_driver *driver, void *data, GError **error);

#endif
