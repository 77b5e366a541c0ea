/* Groups cases into sweeps: cases that differ only in one key, or in two. */
#ifndef RESULTS_ANALYSIS_SWEEPS_H
#define RESULTS_ANALYSIS_SWEEPS_H

#include "results/analysis/compared_case.h"

/* Groups `cases` (struct compared_case) into sweeps, and returns an array of arrays that the caller
 * unrefs. Each sweep is sorted by `key`, and the sweeps are in the order of their first cases.
 * `other_key` may be NULL. If both keys are NULL, cases are grouped by name. */
GPtrArray *sweeps_group(const GPtrArray *cases, const char *key, const char *other_key);

/* Like sweeps_group, but keeps only the sweeps of two or more cases, and puts the longest first. */
GPtrArray *sweeps_longest_first(const GPtrArray *cases, const char *key);

static inline GPtrArray *sweeps_at(const GPtrArray *sweeps, guint index)
{
    return sweeps->pdata[index];
}

/* Returns the case's value of `key`, which is "workers" or a numeric key of the workload. Returns
 * NAN if the case has no such key. */
double sweeps_value(const struct compared_case *each, const char *key);
/* Returns the case's load outside surges: the share of the workers' time that the arriving tasks
 * need. Returns NAN if the case has no rate, or if its pools differ in size. */
double sweeps_load(const struct compared_case *each);
/* Returns the key's assignment from the case's name, or NULL if the case uses the default. */
const struct fact *sweeps_assignment(const struct case_id *id, const char *key);
/* Returns a name such as "flood: work=1us, workers=2". The name omits `key` and `other_key`, either
 * of which may be NULL. Free the name with g_free. */
char *sweeps_name(const struct case_id *id, const char *key, const char *other_key);

#endif
