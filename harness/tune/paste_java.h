/* Prints a pool as Java that builds a ThreadPoolExecutor. */
#ifndef HARNESS_TUNE_PASTE_JAVA_H
#define HARNESS_TUNE_PASTE_JAVA_H

#include "pools/pool.h"

#include <stdio.h>

/* The Java, Spring Boot and Tomcat forms share these settings. They override the pool's own. */
struct paste_sizes {
    int core, max, capacity;
    int64_t keepalive_ms;
    bool core_timeout;
};

void paste_java(const struct pool_config *config, struct paste_sizes sizes, FILE *out);

#endif
