/* Finds configuration mistakes that the results reveal, and names the key to change for each. */
#ifndef RESULTS_EXPLAIN_CONFIG_PITFALLS_H
#define RESULTS_EXPLAIN_CONFIG_PITFALLS_H

#include "results/analysis/analysis.h"

/* Returns a paragraph for each pitfall, and none for a healthy run. With two runs, only the new one
 * is examined. The caller unrefs the array. */
GPtrArray *pitfalls_write(const struct analysis *analysis);

#endif
