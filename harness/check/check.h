/* The parent's side of `poolbench check`. It tests each property on each pool, with a new process
 * for each pool size, and prints the outcomes. */
#ifndef HARNESS_CHECK_CHECK_H
#define HARNESS_CHECK_CHECK_H

#include "harness/plan/resolve.h"

enum { CHECK_PROPERTY_WIDTH = 14 }; /* The width of the column of property names. */

struct check {
    GPtrArray *pools; /* Each element is a struct resolved_pool. */
    uint64_t seed;
    unsigned chosen; /* Bit i is set if properties[i] is to be checked. */
    int64_t time_ns; /* How long to check each pool; 0 means a single round. */
    bool as_json;
};

/* Resolves each spec into check->pools. Fails on a bad spec, or if none of the pools loads. */
bool check_add_pools(struct check *check, char **specs, GError **error);

/* Runs the check, and sets *passed if every property held. Returns false if the user interrupted
 * the check. Also returns false, and sets *error, if a process or a thread could not start. */
bool check_run(const struct check *check, bool *passed, GError **error);

#endif
