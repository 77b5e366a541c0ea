#include "workloads/kinds/registry.h"

#include <string.h>

#define WORKLOADS(WORKLOAD)      \
    WORKLOAD(workload_flood)     \
    WORKLOAD(workload_fanout)    \
    WORKLOAD(workload_pingpong)  \
    WORKLOAD(workload_open)      \
    WORKLOAD(workload_closed)    \
    WORKLOAD(workload_trace)     \
    WORKLOAD(workload_burst)     \
    WORKLOAD(workload_lifecycle) \
    WORKLOAD(workload_saturate)  \
    WORKLOAD(workload_queued)    \
    WORKLOAD(workload_futures)   \
    WORKLOAD(workload_forkjoin)  \
    WORKLOAD(workload_loop)

#define DECLARE(name) extern const struct workload name;
#define ADDRESS(name) &(name),
WORKLOADS(DECLARE)
const struct workload *const workloads[] = {WORKLOADS(ADDRESS) NULL};

const struct workload *workload_find(const char *name)
{
    for (size_t i = 0; workloads[i]; i++)
        if (strcmp(workloads[i]->name, name) == 0)
            return workloads[i];
    return NULL;
}
