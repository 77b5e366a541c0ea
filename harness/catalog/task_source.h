/* What the parent knows about the user's task: the copy of its file, and what a child measured when
 * it ran the task without a pool. */
#ifndef HARNESS_CATALOG_TASK_SOURCE_H
#define HARNESS_CATALOG_TASK_SOURCE_H

#include "harness/process/request.h"

/* The struct lives as long as the process. */
struct task_source {
    struct task_address address;
    char *checksum;  /* The SHA-256 of the copy that every child loads. */
    char *libraries; /* The names and checksums of the task's own libraries, or NULL. */
    struct task_cost cost;
};

/* `params` must name a task. Each pair of path and argument is tried once and then remembered, so
 * only the first call, which is made while planning, can fail. */
const struct task_source *task_source_find(const struct workload_params *params, GError **error);

/* Runs the task in a child process, and replies with its cost. Returns the child's exit status. */
int task_source_try(const struct task_address *address);

#endif
