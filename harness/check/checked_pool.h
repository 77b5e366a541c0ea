/* A pool to be checked, as the parent knows it. */
#ifndef HARNESS_CHECK_SUBJECT_H
#define HARNESS_CHECK_SUBJECT_H

#include "harness/plan/resolve.h"

struct subject {
    struct pool_choice *choice;
    char *label;          /* Safe for a terminal. */
    bool policy_replaced; /* Its spec has a rejection policy that the check does not use. */
};

/* NULL for bad input. A plug-in that does not load is still a subject, with a broken source. */
struct subject *subject_new(const char *spec, GError **error);
void subject_free(void *subject);

/* Its configuration at that size, or at the nearest that its spec and its limits allow. */
struct pool_config subject_config(const struct subject *subject, int size);

#endif
