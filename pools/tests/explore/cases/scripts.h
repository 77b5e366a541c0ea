/* The scripts, by subject. Each list ends with a NULL name. */
#ifndef POOLS_TESTS_EXPLORE_CASES_SCRIPTS_H
#define POOLS_TESTS_EXPLORE_CASES_SCRIPTS_H

#include "pools/tests/explore/explorer.h"

extern const struct script executor_scripts[];
extern const struct script admission_scripts[];
extern const struct script future_scripts[];
extern const struct script sync_scripts[];
extern const struct script steal_scripts[];
extern const struct script fault_scripts[];
extern const struct script detector_scripts[];

#endif
