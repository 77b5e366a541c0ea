/* The process that tries one property on one pool at one size. */
#ifndef HARNESS_CHECK_DRIVER_H
#define HARNESS_CHECK_DRIVER_H

#include "harness/catalog/catalog.h"

/* The struct is sent as raw bytes, since both ends are the same program. */
struct probe_request {
    struct pool_address pool;
    struct pool_config config;
    int property; /* An index into properties. */
    uint64_t seed;
};

/* The main function of a probe's process. It returns (false) only if no request arrives. */
bool driver_run(GError **error);

#endif
