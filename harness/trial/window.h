/* Chooses the events of a recording that a result file keeps. */
#ifndef HARNESS_TRIAL_WINDOW_H
#define HARNESS_TRIAL_WINDOW_H

#include "results/model/case.h"
#include "workloads/runtime/recorder.h"

/* The whole trial if it is small, and otherwise a window that opens on its most telling part. */
struct event_window window_choose(const struct recording *recording, const struct traits *traits);

#endif
