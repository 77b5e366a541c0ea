/* Prints the winner as configuration to paste into Java, Spring Boot or Tomcat. */
#ifndef HARNESS_TUNE_PASTE_H
#define HARNESS_TUNE_PASTE_H

#include "harness/simulate/target.h"
#include "harness/tune/candidate.h"

#include <stdio.h>

/* Returns the queue capacity to paste. A hand-off gets 0, and a bounded queue keeps its bound. An
 * unbounded queue gets a bound derived from the target and the simulation, or POOL_UNBOUNDED if the
 * pool was not simulated. */
int paste_capacity(const struct candidate *pool, const struct target *target);
/* Prints nothing for a pool that is no ThreadPoolExecutor. */
void paste_print(const struct candidate *pool, const struct target *target, FILE *out);

#endif
