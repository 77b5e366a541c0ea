/* Chooses the events of a recording that a result file keeps. */
#ifndef HARNESS_TRIAL_WINDOW_H
#define HARNESS_TRIAL_WINDOW_H

#include "results/model/case.h"
#include "workloads/runtime/recorder.h"

/* Returns the events of the whole trial if there are few. Otherwise returns a window of events that
 * starts at the trial's most informative part. */
struct event_window window_choose(const struct recording *recording, const struct traits *traits);

#endif
