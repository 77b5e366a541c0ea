/* Format 1 does not record a case's id or traits, so these functions infer them from its name. */
#ifndef RESULTS_FILE_FORMAT_1_H
#define RESULTS_FILE_FORMAT_1_H

#include "results/model/case.h"

struct case_id format_1_case_id(const char *name);
struct traits format_1_traits(const struct case_id *id);

#endif
