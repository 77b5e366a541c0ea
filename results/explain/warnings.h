/* What to know about a whole run before trusting its figures. */
#ifndef RESULTS_EXPLAIN_WARNINGS_H
#define RESULTS_EXPLAIN_WARNINGS_H

#include "results/model/result_set.h"

/* Adds each warning of the run to `warnings`, after the prefix. With `weighty_only`, it leaves out
 * those that do not change the answer. */
void warnings_add(GPtrArray *warnings, const struct result_set *set, const char *prefix,
                  bool weighty_only);

/* Returns a warning if the file does not hold the whole of the latest run, and otherwise NULL. Free
 * the text with g_free. */
char *warnings_unfinished(const struct result_set *set);

#endif
