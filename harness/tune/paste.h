/* A winner as Java, Spring Boot and Tomcat take it. */
#ifndef HARNESS_TUNE_PASTE_H
#define HARNESS_TUNE_PASTE_H

#include "harness/simulate/target.h"
#include "harness/tune/candidate.h"

#include <stdio.h>

/* The bound to give its queue: its own, or 0 for a hand-off. If it has none and was simulated, one
 * that follows from the target; else POOL_UNBOUNDED. */
int paste_capacity(const struct candidate *pool, const struct target *target);
/* Prints nothing for a pool that is no ThreadPoolExecutor. */
void paste_print(const struct candidate *pool, const struct target *target, FILE *out);

#endif
