/* Samples a watched pool through the timed part of a trial. */
#ifndef HARNESS_TRIAL_TIMELINE_H
#define HARNESS_TRIAL_TIMELINE_H

#include <glib.h>
#include <stdint.h>

/* Each takes a sample. Ending returns an array of struct timeline_point. */
void timeline_begin(void);
GArray *timeline_end(void);

/* For another thread: takes a sample if the timeline has begun and not ended. Returns how long to
 * wait before the next. */
int64_t timeline_sample(void);

#endif
