/* The reply that a trial's process sends to its parent. */
#ifndef HARNESS_PROCESS_REPLY_H
#define HARNESS_PROCESS_REPLY_H

#include "harness/process/request.h"
#include "results/model/row.h"
#include "results/model/status.h"

/* If there is no failure, `purpose` says which members are set. */
struct trial_reply {
    enum trial_purpose purpose;
    struct failure failure;
    int64_t least_operations; /* This is set for TRIAL_CALIBRATING. */
    double operation_ns;      /* The wall time of one operation, set for TRIAL_CALIBRATING. */
    struct row row;           /* This is set for TRIAL_TIMING. */
    /* The time of the warm-up plus the timed part, set for TRIAL_TIMING. */
    int64_t busy_ns;
    /* TRIAL_COUNTING sets the counts, and TRIAL_RECORDING sets the timeline and the window. */
    struct explanation explanation;
};

/* Sends the reply from the child process. Returns the child's exit status. */
int reply_send(const struct trial_reply *reply);
/* Fills an empty reply from the body that child_run returned to the parent. */
void reply_unpack(GBytes *body, struct trial_reply *reply);
void reply_clear(struct trial_reply *reply);

#endif
