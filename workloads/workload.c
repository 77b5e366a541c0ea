#include "workloads/workload.h"

#include "workloads/task.h"

#include <math.h>
#include <string.h>

extern const struct workload workload_flood, workload_fanout, workload_pingpong, workload_open,
    workload_burst, workload_lifecycle, workload_saturate;

const struct workload *const workloads[] = {
    &workload_flood, &workload_fanout,    &workload_pingpong, &workload_open,
    &workload_burst, &workload_lifecycle, &workload_saturate, NULL,
};

const struct key workload_common_keys[] = {
    {"producers", KEY_COUNT, WORKLOAD_FIELD(producers), "1", 1, 1 << STAMP_PRODUCER_BITS, NULL,
     "Threads that submit tasks"},
    {"work", KEY_DISTRIBUTION, WORKLOAD_FIELD(work), "0", 0, LONGEST_DURATION_NS, NULL,
     "Computation in each task"},
    {"sleep", KEY_DISTRIBUTION, WORKLOAD_FIELD(sleep), "0", 0, LONGEST_DURATION_NS, NULL,
     "Time for which each task blocks, after its work"},
    {"stack-cache", KEY_SWITCH, WORKLOAD_FIELD(stack_cache), "yes", 0, 0, NULL,
     "Let glibc reuse the stacks of finished threads"},
    {0},
};

const struct workload *workload_find(const char *name)
{
    for (size_t i = 0; workloads[i]; i++)
        if (strcmp(workloads[i]->name, name) == 0)
            return workloads[i];
    return NULL;
}

const char *workload_unsupported(const struct workload *workload,
                                 const struct workload_setting *setting)
{
    return workload->unsupported ? workload->unsupported(setting) : NULL;
}

struct workload_length workload_length(const struct workload *workload,
                                       const struct workload_setting *setting)
{
    return workload->length ? workload->length(setting) : (struct workload_length){.granule = 1};
}

double workload_task_ns(const struct workload_params *params)
{
    return params->work.mean_ns + params->sleep.mean_ns;
}

int64_t workload_periods(const struct workload_setting *setting, double period_ns, int64_t enough,
                         double longest_ns)
{
    double periods = (double)setting->time_ns / period_ns;
    if (!setting->time_is_set)
        periods = fmax(periods, fmin((double)enough, longest_ns / period_ns));
    return llround(fmax(periods, 2));
}
