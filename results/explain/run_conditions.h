/* The conditions of a run, and how those of two runs differ. */
#ifndef RESULTS_EXPLAIN_RUN_CONDITIONS_H
#define RESULTS_EXPLAIN_RUN_CONDITIONS_H

#include "results/analysis/analysis.h"
#include "results/model/result_set.h"

/* Describes the machine in one line. Free the text with g_free. */
char *conditions_machine(const struct result_set *set);
const char *conditions_date(const struct result_set *set);

/* Adds a line such as "machine.kernel: 6.1 -> 6.12" for each difference, and a warning for each
 * difference that biases a ratio. */
void conditions_compare(const struct result_set *old, const struct result_set *set,
                        GPtrArray *differences, GPtrArray *warnings);

/* Returns the shortest running time that any pool's figures cover, in either file. Returns NAN if
 * the files do not say. */
double horizon_reached_ns(const struct analysis *analysis);
/* Returns a sentence on how much running time the figures cover, or NULL if none is needed. Free it
 * with g_free. */
char *horizon_sentence(const struct analysis *analysis);

/* Adds each warning of the run to `warnings`, after the prefix. With `weighty_only`, it leaves out
 * those that do not change the answer. */
void warnings_add(GPtrArray *warnings, const struct result_set *set, const char *prefix,
                  bool weighty_only);

/* Returns a warning if the file does not hold the whole of the latest run, and otherwise NULL. Free
 * the text with g_free. */
char *warnings_unfinished(const struct result_set *set);

#endif
