/* Describes how a trial ended. */
#ifndef RESULTS_MODEL_STATUS_H
#define RESULTS_MODEL_STATUS_H

#include <glib.h>
#include <stdbool.h>

enum trial_status {
    STATUS_OK,
    STATUS_UNSUPPORTED, /* The pool cannot run the case. */
    STATUS_HANG,
    STATUS_CRASH,
    /* The pool lost or repeated a task, or its threads did not keep to their assigned CPUs. */
    STATUS_WRONG,
    STATUS_TASK,  /* The user's own task failed; the pool is not at fault. */
    STATUS_LIMIT, /* The system refused the pool a thread. */
    /* The statuses below occur only in imported files. */
    STATUS_ERROR,
    STATUS_SKIPPED,
    STATUS_NO_TIMING, /* The row holds no measurement. For example, it is a complexity fit. */
};

/* A zeroed struct means that nothing failed. */
struct failure {
    enum trial_status status;
    char *reason;
    bool expected; /* The suite declared that this pool fails here. */
};

const char *status_name(enum trial_status status);
/* Returns STATUS_ERROR for a name that this release does not know. */
enum trial_status status_named(const char *name);
/* Whether something went wrong. Being unsupported, skipped or untimed is not a fault. */
bool status_is_fault(enum trial_status status);

/* Replaces any earlier failure. Returns false, for the caller to pass on. */
bool failure_set(struct failure *failure, enum trial_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void failure_clear(struct failure *failure);

#endif
