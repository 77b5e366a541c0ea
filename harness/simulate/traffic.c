#include "harness/simulate/traffic.h"

#include "workloads/kinds/trace.h"
#include "workloads/tasks/distribution.h"
#include "workloads/tasks/random.h"
#include "workloads/tasks/task.h"
#include "workloads/tasks/value.h"

#include <string.h>

static struct task_size draw_size(const struct workload_params *params, uint64_t bits)
{
    const struct key_distribution *mix = workload_mix(params);
    int class_index = mix->class_count ? distribution_pick_class(mix, random_at(bits, 1)) : 0;
    return (struct task_size){
        distribution_draw_ns(&params->work, class_index, random_at(bits, 2)),
        distribution_draw_ns(&params->sleep, class_index, random_at(bits, 3))};
}

bool traffic_can_draw(const struct workload *workload, const struct workload_params *params)
{
    const struct key *stall = workload_key(workload, "stall");
    return params->profile.rate > 0 && workload_key(workload, "arrival") &&
           !params->profile.subtasks && !(stall && value_number(stall, params) > 0);
}

double traffic_mean_rate(const struct workload_params *params)
{
    return params->profile.rate * surge_mean_factor(params->profile.surge);
}

struct traffic traffic_draw(const struct workload *workload, const struct workload_params *params,
                            size_t tasks, uint64_t seed, bool with_sizes)
{
    const struct key *arrival = workload_key(workload, "arrival");
    bool even = strcmp(arrival->choices[value_load(arrival, params).field.count], "constant") == 0;
    double gap_ns = 1e9 / params->profile.rate, arrival_ns = 0;
    struct trace_task *drawn = g_new(struct trace_task, tasks);
    for (size_t i = 0; i < tasks; i++) {
        uint64_t bits = random_at(seed, i);
        struct task_size size = with_sizes ? draw_size(params, bits) : (struct task_size){0};
        drawn[i] =
            (struct trace_task){llrint(arrival_ns), llrint(size.work_ns), llrint(size.sleep_ns)};
        arrival_ns += gap_ns * (even ? 1 : random_exponential(bits));
    }
    double per_ns = traffic_mean_rate(params) / 1e9;
    return (struct traffic){
        .part = {drawn, tasks},
        .drawn = drawn,
        .speed = 1,
        .stretch = 1,
        .growth = 1,
        .slowdown = 1,
        .surge = params->profile.surge,
        .steady = {params->work.mean_ns * per_ns, params->sleep.mean_ns * per_ns},
        .deadline_ns = (double)params->profile.deadline_ns,
    };
}

struct traffic traffic_of_trace(const struct workload_params *params)
{
    const struct trace *trace = workload_own(params);
    return (struct traffic){
        .part = trace->part,
        .added = params->work.mean_ns + params->sleep.mean_ns > 0 ? params : NULL,
        .speed = trace->speed,
        .stretch = trace->stretch,
        .growth = 1,
        .slowdown = 1,
        .deadline_ns = (double)params->profile.deadline_ns,
    };
}

void traffic_clear(struct traffic *traffic)
{
    g_clear_pointer(&traffic->drawn, g_free);
}

static double arrival_of(const struct traffic *traffic, size_t index)
{
    const struct trace_task *tasks = traffic->part.tasks;
    double steady_ns = (double)(tasks[index].arrival_ns - tasks[0].arrival_ns) /
                       (traffic->speed * traffic->growth);
    return surge_arrival_ns(traffic->surge, steady_ns);
}

struct simulated_task traffic_task(const struct traffic *traffic, size_t index)
{
    const struct trace_task *task = &traffic->part.tasks[index];
    struct task_size added =
        traffic->added ? draw_size(traffic->added, random_at(0, index)) : (struct task_size){0};
    return (struct simulated_task){
        .arrival = arrival_of(traffic, index),
        .work = (double)task->work_ns * traffic->stretch + added.work_ns,
        .sleep = ((double)task->sleep_ns * traffic->stretch + added.sleep_ns) * traffic->slowdown,
        .id = (uint32_t)index,
    };
}

static size_t count_before(const struct traffic *traffic, double ns)
{
    size_t low = 0, high = traffic->part.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (arrival_of(traffic, middle) < ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GArray *traffic_cut(const struct traffic *traffic, double first_ns, double length_ns,
                    size_t least_tasks)
{
    GArray *spans = g_array_new(false, false, sizeof(struct span));
    size_t count = traffic->part.count;
    double last_ns = arrival_of(traffic, count - 1);
    for (struct span span = {.to_ns = first_ns}; span.first < count;) {
        span.end = count_before(traffic, span.to_ns);
        if (span.end < span.first + least_tasks) {
            span.end = MIN(span.first + least_tasks, count);
            span.to_ns = arrival_of(traffic, MIN(span.end, count - 1));
        }
        if (count - span.end < least_tasks || last_ns - span.to_ns < length_ns / 2)
            span = (struct span){span.first, count, span.from_ns, last_ns};
        g_array_append_val(spans, span);
        span = (struct span){span.end, 0, span.to_ns, span.to_ns + length_ns};
    }
    return spans;
}

struct demand traffic_peak(const struct traffic *traffic)
{
    if (traffic->drawn)
        return traffic->steady;
    g_autoptr(GArray) minutes = traffic_cut(traffic, MINUTE_NS, MINUTE_NS, 1);
    struct demand peak = {0};
    for (guint i = 0; i < minutes->len; i++) {
        const struct span *minute = &g_array_index(minutes, struct span, i);
        struct demand sum = {0};
        double length_ns = fmax(minute->to_ns - minute->from_ns, 1);
        for (size_t index = minute->first; index < minute->end; index++) {
            struct simulated_task task = traffic_task(traffic, index);
            sum = (struct demand){sum.work + task.work, sum.sleep + task.sleep};
            length_ns = MAX(length_ns, task.work + task.sleep);
        }
        peak = (struct demand){fmax(peak.work, sum.work / length_ns),
                               fmax(peak.sleep, sum.sleep / length_ns)};
    }
    return peak;
}
