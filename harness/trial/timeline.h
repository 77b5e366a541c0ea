/* Samples a watched pool through the timed part of a trial. */
#ifndef HARNESS_TRIAL_TIMELINE_H
#define HARNESS_TRIAL_TIMELINE_H

#include <glib.h>
#include <stdint.h>

/* Both take a sample. timeline_end returns an array of struct timeline_point. */
void timeline_begin(void);
GArray *timeline_end(void);

/* Called from another thread. Takes a sample if a timeline is in progress, and returns how long to
 * wait before the next. */
int64_t timeline_sample(void);

#endif
