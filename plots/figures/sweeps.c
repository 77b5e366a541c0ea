/* The figures that plot one or two quantities along a sweep, and add no marks or notes. */
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"

static bool is_of_rejection(const struct traits *traits)
{
    return traits->topic == TOPIC_REJECTION;
}

static bool is_of_growth(const struct traits *traits)
{
    return g_strcmp0(traits->unit, "thread") == 0;
}

static bool tasks_can_queue(const struct traits *traits)
{
    return traits->times_tasks && !traits->producers_wait;
}

#define LATENCIES                                                      \
    {{"p99 latency", UNIT_DURATION}, METRIC_LATENCY_P99_NS, NULL},     \
    {                                                                  \
        {"Median latency", UNIT_DURATION}, METRIC_LATENCY_P50_NS, NULL \
    }
#define READING_OF_LOAD "Lower is better. Where a curve turns upwards, the pool nears its capacity."

const struct figure figure_rejections = {
    .name = "rejections",
    .title = "Rejections against producers",
    .needs = "--workload saturate --sweep producers=1,2,4",
    .reading =
        "Higher is better: a pool that refuses quickly holds its callers up less when it is full.",
    .x = {"Producers", UNIT_COUNT},
    .query = {.suits = is_of_rejection, .key = "producers"},
    .panels = {{{"Rejections per second", UNIT_COUNT}, NULL, derived_rate}},
};

const struct figure figure_growth = {
    .name = "growth",
    .title = "Starting a thread against producers",
    .needs = "--workload lifecycle:phase=grow --sweep producers=1,2,4 --sweep workers=32",
    .reading = "Lower is better. A curve that falls shows producers starting threads side by side, "
               "and a level one shows them taking turns.",
    .x = {"Producers", UNIT_COUNT},
    .query = {.suits = is_of_growth, .key = "producers"},
};

const struct figure figure_working_set = {
    .name = "working-set",
    .title = "Time against a task's working set",
    .needs = "--workload pingpong --sweep memory=caches",
    .reading = "Lower is better. A pool that keeps a task near its data gains while that fits in a "
               "core's own cache.",
    .x = {"Working set", UNIT_BYTES},
    .query = {.key = "memory", .skip_zero = true},
};

const struct figure figure_latency_load = {
    .name = "latency-load",
    .title = "Latency against offered load",
    .needs = "--workload open --sweep rate=1000,10000,100000",
    .reading = READING_OF_LOAD,
    .x = {"Tasks offered per second", UNIT_COUNT},
    .query = {.suits = figure_times_tasks, .key = "rate"},
    .panels = {LATENCIES},
};

const struct figure figure_latency_clients = {
    .name = "latency-clients",
    .title = "Latency against clients",
    .needs = "--workload closed --sweep clients=1,4,16",
    .reading = "Lower is better. Clients wait for their answers, so a slow pool gets less load.",
    .x = {"Clients", UNIT_COUNT},
    .query = {.suits = figure_times_tasks, .key = "clients"},
    .panels = {LATENCIES},
};

const struct figure figure_latency_speed = {
    .name = "latency-speed",
    .title = "Latency against the speed of a trace",
    .needs = "--workload trace:file=FILE --sweep speed=1,2,4",
    .reading = READING_OF_LOAD,
    .x = {"Speed of the replay", UNIT_RATIO},
    .query = {.suits = figure_times_tasks, .key = "speed"},
    .panels = {LATENCIES},
};

const struct figure figure_latency_workers = {
    .name = "latency-workers",
    .title = "Latency against workers",
    .needs = "--workload open:sleep=1ms,rate=1500 --sweep workers=2,4,8",
    .reading = "Lower is better. Where a curve flattens, more workers no longer help.",
    .x = {"Workers", UNIT_COUNT},
    .query = {.suits = tasks_can_queue, .key = "workers"},
    .panels = {LATENCIES},
};

const struct figure figure_loop_grain = {
    .name = "loop-grain",
    .title = "A loop's time against its grain",
    .needs = "--pool inline --pool steal --workload loop --sweep grain=1,16,256",
    .reading = "Lower is better. Small pieces cost more to hand out, and large ones leave workers "
               "idle. A grain pays where a curve is under inline's.",
    .x = {"Items in one piece", UNIT_COUNT},
    .query = {.suits = figure_is_of_fork_join, .key = "grain"},
    .panels = {{{"Time per loop", UNIT_DURATION}, METRIC_REAL_TIME, NULL}},
};
