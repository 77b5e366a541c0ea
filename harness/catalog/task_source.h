/* The user's own task, as the parent knows it: by a copy of its file, and by what a child found
 * when it tried the task with no pool. */
#ifndef HARNESS_CATALOG_TASK_SOURCE_H
#define HARNESS_CATALOG_TASK_SOURCE_H

#include "harness/process/request.h"

/* Lives as long as the process. */
struct task_source {
    struct task_address address;
    char *checksum;  /* Of the copy that every child loads. */
    char *libraries; /* NULL, or the builds of the libraries that came with it. */
    struct task_cost cost;
};

/* For keys that name a task. It is tried once for each path and argument, so only the first call,
 * while planning, can fail. */
const struct task_source *task_source_find(const struct workload_params *params, GError **error);

/* The child's part. Returns the status with which to exit. */
int task_source_try(const struct task_address *address);

#endif
