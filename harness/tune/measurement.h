/* One real trial of a configuration. */
#ifndef HARNESS_TUNE_MEASUREMENT_H
#define HARNESS_TUNE_MEASUREMENT_H

#include "harness/tune/search.h"

/* A search's `measure`, whose data is a struct tuning that is being driven. */
enum trial_end measurement_take(void *data, struct search_state *state, struct reading *reading);

#endif
