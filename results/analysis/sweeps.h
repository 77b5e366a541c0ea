/* Groups cases into sweeps: cases that differ only in one key, or in two. */
#ifndef RESULTS_ANALYSIS_SWEEPS_H
#define RESULTS_ANALYSIS_SWEEPS_H

#include "results/analysis/compared_case.h"

/* Groups `cases` (struct compared_case) into sweeps, and returns an array of arrays that the caller
 * unrefs. Each sweep is sorted by `key`, and the sweeps are in the order of their first cases.
 * `other_key` may be NULL. If both keys are NULL, cases are grouped by name. */
GPtrArray *sweeps_group(const GPtrArray *cases, const char *key, const char *other_key);

/* The value of `workers` or of a workload's numeric key; NAN if the case has none. */
double sweeps_value(const struct compared_case *each, const char *key);
/* Returns the share of the workers' time that the case's rate needs outside surges. Returns NAN if
 * the case has no rate, or if its pools differ in size. */
double sweeps_load(const struct compared_case *each);
/* Returns the key's assignment from the case's name, or NULL if the case uses the default. */
const struct fact *sweeps_assignment(const struct case_id *id, const char *key);
/* Names a sweep, as in "flood: work=1us, workers=2". The two keys are left out, and either may be
 * NULL. Free the name with g_free. */
char *sweeps_name(const struct case_id *id, const char *key, const char *other_key);

#endif
