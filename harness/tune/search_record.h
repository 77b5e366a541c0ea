/* What a search found, for a result file or another program. */
#ifndef HARNESS_TUNE_SEARCH_RECORD_H
#define HARNESS_TUNE_SEARCH_RECORD_H

#include "harness/tune/tuning.h"

void search_record_fill(const struct tuning *tuning, struct tuning_record *record);
/* Prints the record as JSON. "winner" is null if there is none. */
void search_record_print(const struct tuning *tuning, FILE *out);

#endif
