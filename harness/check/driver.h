/* The driver runs in a child process, and tests one property on one pool at one size. */
#ifndef HARNESS_CHECK_DRIVER_H
#define HARNESS_CHECK_DRIVER_H

#include "harness/catalog/catalog.h"

/* The struct is sent as raw bytes, since both ends are the same program. */
struct probe_request {
    struct pool_address pool;
    struct pool_config config;
    int property; /* An index into the `properties` array. */
    uint64_t seed;
};

/* The main function of a probe's process. It normally ends the process, and returns false only if
 * no request arrives. */
bool driver_run(GError **error);

#endif
