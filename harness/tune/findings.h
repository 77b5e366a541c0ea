/* What a search found, for a person to read. */
#ifndef HARNESS_TUNE_FINDINGS_H
#define HARNESS_TUNE_FINDINGS_H

#include "harness/tune/tuning.h"
#include "results/model/result_set.h"

/* `set` is the search's result file, or NULL. It supplies timings and the reasons for failures. */
void findings_print(const struct tuning *tuning, const struct result_set *set, FILE *out);

#endif
