/* Describes the conditions of a run: its machine, how long it measured, what went wrong, and how it
 * differs from another run. Free each returned string that is not const with g_free. */
#ifndef RESULTS_EXPLAIN_RUN_CONDITIONS_H
#define RESULTS_EXPLAIN_RUN_CONDITIONS_H

#include "results/analysis/analysis.h"

/* Describes the machine in one line. */
char *conditions_machine(const struct result_set *set);
const char *conditions_date(const struct result_set *set);
/* Describes the machine, the worker counts and the horizon, for the top of the scoreboard. */
char *conditions_heading(const struct analysis *analysis);
/* Returns the shortest running time that any pool's figures cover, or NAN if it is not recorded. */
double conditions_horizon_ns(const struct analysis *analysis);

/* Returns a warning if the file does not hold the whole of the latest run, and otherwise NULL. */
char *conditions_unfinished(const struct result_set *set);
/* Adds the warnings about the run, or about both runs. With `weighty_only`, adds only the warnings
 * that may change the answer. */
void conditions_add_warnings(const struct analysis *analysis, GPtrArray *warnings,
                             bool weighty_only);

/* Adds a line such as "machine.kernel: 6.1 -> 6.12" for each difference between the runs, and a
 * warning for each difference that biases a ratio. */
void conditions_compare(const struct result_set *old, const struct result_set *set,
                        GPtrArray *differences, GPtrArray *warnings);

#endif
