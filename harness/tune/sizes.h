/* The sizes that a search tries where the user did not list them. */
#ifndef HARNESS_TUNE_SIZES_H
#define HARNESS_TUNE_SIZES_H

#include "harness/tune/tuning.h"

/* A sweep of workers, or NULL if the user gave a sweep or a size. The sizes surround the fewest
 * threads that meet the target in simulation. With no simulation, they rise from the fewest threads
 * that could keep up with the load. */
struct sweep *sizes_to_search(const struct tuning *tuning, const struct plan *plan,
                              const struct section *section);

#endif
