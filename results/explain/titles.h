/* A case as a person would say it: "empty tasks, 2 workers". The caller frees each text. */
#ifndef RESULTS_EXPLAIN_TITLES_H
#define RESULTS_EXPLAIN_TITLES_H

#include "results/model/result_set.h"

char *title_of_case(const struct result_case *each);
/* For the cases of a sweep, without the swept keys. Either key may be NULL. */
char *title_of_sweep(const struct case_id *id, const char *key, const char *other_key);

#endif
