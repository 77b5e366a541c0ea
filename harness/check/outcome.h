/* Tries one property on one pool, in a process for each size, and sums up what they found. */
#ifndef HARNESS_CHECK_OUTCOME_H
#define HARNESS_CHECK_OUTCOME_H

#include "harness/check/checked_pool.h"

enum outcome_kind { OUTCOME_OK, OUTCOME_SKIPPED, OUTCOME_FAILED };

struct outcome {
    enum outcome_kind kind;
    char *detail; /* Free it with g_free. */
};

/* `property` is an index into properties. False if interrupted, or with *error set if no process
 * could be started. */
bool outcome_find(const struct checked_pool *pool, int property, uint64_t seed,
                  struct outcome *outcome, GError **error);

#endif
