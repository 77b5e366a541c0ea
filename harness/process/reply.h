/* What a trial's process answers. */
#ifndef HARNESS_PROCESS_REPLY_H
#define HARNESS_PROCESS_REPLY_H

#include "harness/process/request.h"
#include "results/model/row.h"
#include "results/model/status.h"

/* If there is no failure, `purpose` says which members are set. Each member's comment names the
 * purpose that sets it. */
struct trial_reply {
    enum trial_purpose purpose;
    struct failure failure;
    int64_t least_operations;       /* Calibrating. */
    double operation_ns;            /* Calibrating: the wall time of one operation. */
    struct row row;                 /* Timing. */
    int64_t busy_ns;                /* Timing: the warm-up and the timed part. */
    struct explanation explanation; /* Counting. Watching sets only the timeline. */
};

/* For the child. Returns the status with which to exit. */
int reply_send(const struct trial_reply *reply);
/* For the parent: fills an empty reply from the body that child_run gave. */
void reply_unpack(GBytes *body, struct trial_reply *reply);
void reply_clear(struct trial_reply *reply);

#endif
