/* Format 1 does not record a case's id or traits, so these functions infer them from its name. */
#ifndef RESULTS_FILE_FORMAT_1_H
#define RESULTS_FILE_FORMAT_1_H

#include "results/model/case.h"

struct case_id format_1_case_id(const char *name);
struct traits format_1_traits(const struct case_id *id);
/* Returns the `runs_on` of a row that lacks that key, as every row of formats 1 and 2 does. */
const char *format_1_runs_on(const char *design);

#endif
