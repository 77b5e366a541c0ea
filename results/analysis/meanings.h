/* Figures that an older format of the result file measured in another way. */
#ifndef RESULTS_ANALYSIS_MEANINGS_H
#define RESULTS_ANALYSIS_MEANINGS_H

#include "results/model/result_set.h"

/* A clause that says what this figure of a pool of `set` means, or NULL if it means what it does
 * today. Two figures mean the same only if their pointers are equal. */
const char *meanings_former(const struct result_set *set, const struct result_pool *result,
                            const char *metric);

#endif
