/* The process that tries one property on one pool at one size. */
#ifndef HARNESS_CHECK_DRIVER_H
#define HARNESS_CHECK_DRIVER_H

#include "harness/catalog/catalog.h"

/* Sent as it lies in memory, since both ends are this program. */
struct probe_request {
    struct pool_address pool;
    struct pool_config config;
    int property; /* An index into properties. */
    uint64_t seed;
};

/* The whole of a probe's process. It returns only if there is no request, with false. */
bool driver_run(GError **error);

#endif
