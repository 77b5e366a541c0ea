/* Every workload, in the order in which they are listed. */
#ifndef WORKLOADS_KINDS_REGISTRY_H
#define WORKLOADS_KINDS_REGISTRY_H

#include "workloads/runtime/workload.h"

/* Ends with NULL. */
extern const struct workload *const workloads[];

/* NULL if there is no workload of that name. */
const struct workload *workload_find(const char *name);

#endif
