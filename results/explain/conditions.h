/* The conditions of a run, and how those of two runs differ. */
#ifndef RESULTS_EXPLAIN_CONDITIONS_H
#define RESULTS_EXPLAIN_CONDITIONS_H

#include "results/model/result_set.h"

/* Describes the machine in one line. Free the text with g_free. */
char *conditions_machine(const struct result_set *set);
const char *conditions_date(const struct result_set *set);

/* Adds a line such as "machine.kernel: 6.1 -> 6.12" for each difference, and a warning for each
 * difference that biases a ratio. */
void conditions_compare(const struct result_set *old, const struct result_set *set,
                        GPtrArray *differences, GPtrArray *warnings);

#endif
