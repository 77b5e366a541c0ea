/* One scenario being played: a pool, and tasks that block until an op lets them go. */
#ifndef POOLS_TESTS_SCENARIO_STAGE_H
#define POOLS_TESTS_SCENARIO_STAGE_H

#include "pools/tests/scenario/script.h"

#define STAGE_MAX_THREADS 2000

/* Plays a script on the main thread, and prints a line for each op. On an error, whose message
 * starts with the line's number, the lines before it have been printed. */
bool stage_play(const struct pool_design *design, FILE *input, FILE *output, GError **error);

#endif
