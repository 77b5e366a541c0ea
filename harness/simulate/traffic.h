/* A workload's tasks, all known in advance: a trace's, or a draw of those of `open`. */
#ifndef HARNESS_SIMULATE_TRAFFIC_H
#define HARNESS_SIMULATE_TRAFFIC_H

#include "harness/simulate/simulation.h"
#include "workloads/runtime/workload.h"
#include "workloads/traces/trace_task.h"

#define MINUTE_NS 60e9

/* The mean number of tasks that compute, and that sleep, if none has to wait. */
struct demand {
    double work, sleep;
};

struct traffic {
    struct trace_part part;
    struct trace_task *drawn;            /* The part's tasks, if it owns them. */
    const struct workload_params *added; /* NULL, or whose work and sleep each task adds. */
    double speed, stretch;               /* As in a trace. */
    double slowdown;                     /* Of the sleeps alone. */
    struct demand steady;                /* Of a draw at speed 1, in the long run; else 0. */
};

/* Whether its tasks come at a steady rate and are independent of each other and of the pool. */
bool traffic_can_draw(const struct workload *workload, const struct workload_params *params);
/* With no sizes, if they are left to a trial to draw. */
struct traffic traffic_draw(const struct workload *workload, const struct workload_params *params,
                            size_t tasks, uint64_t seed, bool with_sizes);
/* It borrows the parameters, which must be those of `trace`. */
struct traffic traffic_of_trace(const struct workload_params *params);
void traffic_clear(struct traffic *traffic);

/* Time starts at the first arrival. */
struct simulated_task traffic_task(const struct traffic *traffic, size_t index);

/* The tasks from `first` up to `end`. */
struct span {
    size_t first, end;
    double from_ns, to_ns;
};

/* Cuts it into struct span of length_ns each, but for the first. One with fewer than least_tasks
 * runs on until it has them, and a short remainder joins the last. */
GArray *traffic_cut(const struct traffic *traffic, double first_ns, double length_ns,
                    size_t least_tasks);
/* That of the busiest minute, for each of the two. */
struct demand traffic_peak(const struct traffic *traffic);

#endif
