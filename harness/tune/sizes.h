/* Chooses the pool sizes to search when the user lists none. */
#ifndef HARNESS_TUNE_SIZES_H
#define HARNESS_TUNE_SIZES_H

#include "harness/tune/tuning.h"

/* Returns a sweep of workers, or NULL if the user gave or swept a size, or swept the load. The
 * sizes surround the fewest threads that meet the target in simulation. Without a simulation, they
 * rise from the fewest threads that could keep up with the load. */
struct sweep *sizes_to_search(const struct tuning *tuning, const struct plan *plan,
                              const struct section *section);

#endif
