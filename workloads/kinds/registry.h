/* The registry of all workloads, in the order in which they are shown to the user. */
#ifndef WORKLOADS_KINDS_REGISTRY_H
#define WORKLOADS_KINDS_REGISTRY_H

#include "workloads/runtime/workload.h"

/* The array ends with NULL. */
extern const struct workload *const workloads[];

/* Returns NULL if there is no workload of that name. */
const struct workload *workload_find(const char *name);

#endif
