/* Pools with a planted fault, which `selftest` uses to check that the harness detects it. Each runs
 * tasks on the submitter, as `inline` does. They are not listed, since they have no other use. */
#ifndef HARNESS_CATALOG_PLANTED_H
#define HARNESS_CATALOG_PLANTED_H

#include "pools/pool.h"

/* selftest-pauses stops for PLANTED_PAUSE_MS in every PLANTED_PERIOD_MS. selftest-ages takes twice
 * as long over each task once the pool is PLANTED_PERIOD_MS old. selftest-sound has no fault, but
 * reads the clock as often as the other two. */
enum { PLANTED_PAUSE_MS = 30, PLANTED_PERIOD_MS = 100 };

/* Returns NULL if no planted pool has that name. */
const struct pool_design *planted_find(const char *name);

#endif
