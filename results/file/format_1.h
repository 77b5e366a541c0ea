/* What a file of format 1 does not say of a case, and its name tells. */
#ifndef RESULTS_FILE_FORMAT_1_H
#define RESULTS_FILE_FORMAT_1_H

#include "results/model/case.h"

struct case_id format_1_case_id(const char *name);
struct traits format_1_traits(const struct case_id *id);

#endif
