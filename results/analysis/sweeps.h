/* Groups cases into sweeps: cases that differ only in one key, or in two. */
#ifndef RESULTS_ANALYSIS_SWEEPS_H
#define RESULTS_ANALYSIS_SWEEPS_H

#include "results/analysis/compared_case.h"

/* Takes an array of struct compared_case, and returns an array of such arrays in the order of their
 * first cases. Each is sorted by the value of `key`. `other_key` may be NULL; with no key at all,
 * the groups are the cases of one name. The caller unrefs the result. */
GPtrArray *sweeps_group(const GPtrArray *cases, const char *key, const char *other_key);

/* The value of `workers` or of a workload's numeric key; NAN if the case has none. */
double sweeps_value(const struct compared_case *each, const char *key);
/* The share of the workers' time that the case's rate asks for, between any surges. It is NAN if
 * the case has no rate, or if its pools differ in size. */
double sweeps_load(const struct compared_case *each);
/* The key as the case's name spells it. NULL if the case leaves it at its default. */
const struct fact *sweeps_assignment(const struct case_id *id, const char *key);
/* Names a sweep, as in "flood: work=1us, workers=2". The two keys are left out, and either may be
 * NULL. Free the name with g_free. */
char *sweeps_name(const struct case_id *id, const char *key, const char *other_key);

#endif
