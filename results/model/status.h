/* How a trial ended. */
#ifndef RESULTS_MODEL_STATUS_H
#define RESULTS_MODEL_STATUS_H

#include <glib.h>
#include <stdbool.h>

enum trial_status {
    STATUS_OK,
    STATUS_UNSUPPORTED, /* The pool cannot run the case. */
    STATUS_HANG,
    STATUS_CRASH,
    STATUS_WRONG, /* It lost or repeated a task, or broke its placement. */
    STATUS_TASK,  /* The user's own task failed, and not the pool. */
    STATUS_LIMIT, /* The system refused it a thread. */
    /* Only in imported files. */
    STATUS_ERROR,
    STATUS_SKIPPED,
    STATUS_NO_TIMING, /* Such as a complexity fit. */
};

/* All zero is no failure. */
struct failure {
    enum trial_status status;
    char *reason;
    bool expected; /* Its suite declared it. */
};

const char *status_name(enum trial_status status);
/* STATUS_ERROR for a name that this release does not know. */
enum trial_status status_named(const char *name);
/* A fault, and not only that there is nothing to measure. */
bool status_is_fault(enum trial_status status);

/* Replaces any earlier failure. Returns false, for the caller to pass on. */
bool failure_set(struct failure *failure, enum trial_status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void failure_clear(struct failure *failure);

#endif
