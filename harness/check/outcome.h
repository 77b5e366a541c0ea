/* Tries one property on one pool, in a process for each size, and sums up what they found. */
#ifndef HARNESS_CHECK_OUTCOME_H
#define HARNESS_CHECK_OUTCOME_H

#include "harness/plan/resolve.h"

/* A pool to be checked, as the parent knows it. */
struct checked_pool {
    struct resolved_pool *resolved;
    char *label;          /* Safe for a terminal. */
    bool policy_replaced; /* Its spec has a rejection policy that the check does not use. */
};

/* NULL for bad input. A plug-in that does not load is still returned, as broken. */
struct checked_pool *checked_pool_new(const char *spec, GError **error);
void checked_pool_free(void *pool);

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
