/* Tries one property on one pool, in a process for each size, and sums up what they found. */
#ifndef HARNESS_CHECK_OUTCOME_H
#define HARNESS_CHECK_OUTCOME_H

#include "harness/check/checked_pool.h"

enum outcome_kind { OUTCOME_OK, OUTCOME_SKIPPED, OUTCOME_FAILED };

struct outcome {
    enum outcome_kind kind;
    char *detail;
    char *stacks; /* After a hang, if gdb is installed; else NULL. */
};

struct attempt {
    const struct checked_pool *pool;
    int property; /* An index into properties. */
    uint64_t seed;
    int64_t until; /* A property that holds is tried again, with new seeds, up to this moment. */
};

/* False if interrupted, or with *error set if no process could be started. */
bool outcome_find(const struct attempt *attempt, struct outcome *outcome, GError **error);
void outcome_clear(struct outcome *outcome);

#endif
