/* Works out from a recording how a pool's counts moved through the trial. */
#ifndef HARNESS_TRIAL_TIMELINE_H
#define HARNESS_TRIAL_TIMELINE_H

#include "results/model/details.h"
#include "workloads/runtime/recorder.h"

/* From its time on, a count has this value. */
struct level {
    int64_t time, value;
};

/* Every change in the threads, the active workers, the busy callers or the queue, as struct level
 * in the order of time. */
GArray *timeline_levels(const struct recording *recording, enum timeline_column column);
/* An array of struct timeline_point. It has latencies only if the workload times its tasks. */
GArray *timeline_derive(const struct recording *recording, bool times_tasks);

#endif
