/* Turns a trial's recording into what a result file keeps: a timeline of the pool's counts, and a
 * window of single events. */
#ifndef HARNESS_TRIAL_TIMELINE_H
#define HARNESS_TRIAL_TIMELINE_H

#include "results/model/case.h"
#include "results/model/details.h"
#include "workloads/runtime/recorder.h"

/* One step of a count over time: the count equals `value` from `time` onwards. */
struct level {
    int64_t time, value;
};

/* Returns every change in one column's count: the threads, the active workers, the busy callers or
 * the queue length. Each element is a struct level, in order of time. */
GArray *timeline_levels(const struct recording *recording, enum timeline_column column);
/* Returns an array in which each element is a struct timeline_point. The points have latencies only
 * if the workload times its tasks. */
GArray *timeline_derive(const struct recording *recording, bool times_tasks);

/* Returns the events of the whole trial if there are few. Otherwise returns a window of events that
 * starts at the trial's most informative part. */
struct event_window window_choose(const struct recording *recording, const struct traits *traits);

#endif
