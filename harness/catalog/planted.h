/* Pools with a known fault, by which `selftest` checks that the harness sees it. Each runs a task
 * on its submitter, as `inline` does. They are in no list, since they are of no other use. */
#ifndef HARNESS_CATALOG_PLANTED_H
#define HARNESS_CATALOG_PLANTED_H

#include "pools/pool.h"

/* selftest-pauses stops for PLANTED_PAUSE_MS in every PLANTED_PERIOD_MS. Once selftest-ages is
 * PLANTED_PERIOD_MS old, it takes twice as long over each task. selftest-sound does neither, and
 * reads the clock as often as they do. */
enum { PLANTED_PAUSE_MS = 30, PLANTED_PERIOD_MS = 100 };

/* NULL if there is none of that name. */
const struct pool_design *planted_find(const char *name);

#endif
