#include "results/analysis/meanings.h"

#include <string.h>

static bool is_sped_up(const struct setup *setup, const char *metric)
{
    (void)metric;
    return setup->speed > 0 && setup->speed != 1;
}

static bool is_cpu_per_task(const struct setup *setup, const char *metric)
{
    (void)setup;
    return strcmp(metric, METRIC_CPU_TIME_PER_TASK_NS) == 0;
}

/* Oldest first. A change in how a trace is read needs no entry, since it changes the checksum. */
static const struct {
    int last_format;
    bool (*applies)(const struct setup *setup, const char *metric);
    const char *meaning;
} former[] = {
    {1, is_cpu_per_task, "in format 1, cpu_time_per_task_ns includes the harness's own waiting"},
    {1, is_sped_up, "in format 1, a trace's speed also divides its durations"},
};

const char *meanings_former(const struct result_set *set, const struct result_pool *result,
                            const char *metric)
{
    int format = set->run->format; /* 0 for an imported file. */
    for (size_t i = 0; i < G_N_ELEMENTS(former); i++)
        if (format > 0 && format <= former[i].last_format &&
            former[i].applies(&result->setup, metric))
            return former[i].meaning;
    return NULL;
}
