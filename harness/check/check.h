/* Tries one property on one pool, with a new process for each pool size, and sums up the
 * results. */
#ifndef HARNESS_CHECK_CHECK_H
#define HARNESS_CHECK_CHECK_H

#include "harness/plan/resolve.h"

/* What the parent process knows about a pool that is to be checked. */
struct checked_pool {
    struct resolved_pool *resolved;
    char *label;          /* The label is safe to print on a terminal. */
    bool policy_replaced; /* The spec names a rejection policy, which check replaces with abort. */
};

/* Returns NULL for bad input. A plug-in that does not load is returned, with its source marked as
 * broken. */
struct checked_pool *checked_pool_new(const char *spec, GError **error);
void checked_pool_free(void *pool);

enum outcome_kind { OUTCOME_OK, OUTCOME_SKIPPED, OUTCOME_FAILED };

struct outcome {
    enum outcome_kind kind;
    char *detail;
    char *stacks; /* The threads' stacks after a hang, if gdb is installed; otherwise NULL. */
};

struct attempt {
    const struct checked_pool *pool;
    int property; /* An index into the `properties` array. */
    uint64_t seed;
    int64_t until; /* A property that holds is tried again, with new seeds, until this time. */
};

/* Returns false if interrupted. Also returns false, and sets *error, if the machine refused a
 * process or a thread. */
bool outcome_find(const struct attempt *attempt, struct outcome *outcome, GError **error);
void outcome_clear(struct outcome *outcome);

enum { LISTING_NAME_WIDTH = 14 };

struct listing;

/* Each element of `pools` is a struct checked_pool. */
struct listing *listing_begin(const GPtrArray *pools, uint64_t seed, bool as_json);
void listing_add(struct listing *listing, const struct checked_pool *pool, const char *property,
                 const struct outcome *outcome);
/* Prints the JSON, if any, and frees the listing. `passed` is false if the check was cut short. */
void listing_end(struct listing *listing, bool passed);

#endif
