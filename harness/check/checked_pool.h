/* A pool to be checked, as the parent knows it. */
#ifndef HARNESS_CHECK_CHECKED_POOL_H
#define HARNESS_CHECK_CHECKED_POOL_H

#include "harness/plan/resolve.h"

struct checked_pool {
    struct resolved_pool *resolved;
    char *label;          /* Safe for a terminal. */
    bool policy_replaced; /* Its spec has a rejection policy that the check does not use. */
};

/* NULL for bad input. A plug-in that does not load is still returned, as broken. */
struct checked_pool *checked_pool_new(const char *spec, GError **error);
void checked_pool_free(void *pool);

/* Its configuration at that size, or at the nearest that its spec and its limits allow. */
struct pool_config checked_pool_config(const struct checked_pool *pool, int size);

#endif
