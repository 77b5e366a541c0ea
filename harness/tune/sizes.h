/* The sizes that a search tries where the user did not list them. */
#ifndef HARNESS_TUNE_SIZES_H
#define HARNESS_TUNE_SIZES_H

#include "harness/tune/tuning.h"

/* A range of threads doubles in `run`, but a search needs the sizes between. Gives a sweep's text
 * with those listed, and any other text as it is. `sweeps` is how many there are. */
char *sizes_fill_ranges(const char *text, int cpus, guint sweeps);
/* A sweep of workers for a plan with no sweep and no size; else NULL. It lies around the fewest
 * that the simulation finds, or failing that rises from the fewest that could keep up. */
char *sizes_to_search(const struct tuning *tuning, const struct plan *plan,
                      const struct section *section);

#endif
