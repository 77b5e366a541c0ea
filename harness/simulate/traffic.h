/* A workload's tasks, all known in advance: read from a trace, or drawn at random for `open`. */
#ifndef HARNESS_SIMULATE_TRAFFIC_H
#define HARNESS_SIMULATE_TRAFFIC_H

#include "harness/simulate/simulation.h"
#include "workloads/runtime/workload.h"
#include "workloads/traces/trace_task.h"

#define MINUTE_NS 60e9

/* How many tasks are computing, and how many are sleeping, on average, if no task has to wait. */
struct demand {
    double work, sleep;
};

struct traffic {
    struct trace_part part;
    struct trace_task *drawn; /* Owns part.tasks if they are random. NULL for a trace. */
    /* If not NULL, the work and sleep of these parameters are added to each task of the trace. */
    const struct workload_params *added;
    double speed, stretch; /* The values of the trace workload's keys of these names. */
    double growth;         /* The speed is also multiplied by this factor, to test for headroom. */
    double slowdown;       /* Sleeps are also multiplied by this factor. */
    struct surge surge;    /* `speed` and `growth` do not shorten the surges. */
    struct demand steady;  /* The mean demand of random tasks, or 0 for a trace. */
    double deadline_ns;    /* This is 0 if the tasks have no deadline. */
};

/* Whether the workload's tasks arrive at a given rate, independent of each other and of the
 * pool. */
bool traffic_can_draw(const struct workload *workload, const struct workload_params *params);
/* Returns the arrivals per second, averaged over any surges; 0 if the workload has no rate. */
double traffic_mean_rate(const struct workload_params *params);
/* Draws random tasks. Without `with_sizes`, work and sleep are 0, for the trial to draw itself. */
struct traffic traffic_draw(const struct workload *workload, const struct workload_params *params,
                            size_t tasks, uint64_t seed, bool with_sizes);
/* `params` must be those of the `trace` workload. The traffic borrows them. */
struct traffic traffic_of_trace(const struct workload_params *params);
void traffic_clear(struct traffic *traffic);

/* Returns a task whose arrival counts from the traffic's first arrival. */
struct simulated_task traffic_task(const struct traffic *traffic, size_t index);

/* A span holds the tasks from index `first` up to, but not including, `end`. */
struct span {
    size_t first, end;
    double from_ns, to_ns;
};

/* Cuts the traffic into an array of struct span. The first lasts first_ns, and the others
 * length_ns. A span is extended until it has least_tasks, and a short remainder joins the last
 * span. */
GArray *traffic_cut(const struct traffic *traffic, double first_ns, double length_ns,
                    size_t least_tasks);
/* Returns the demand of the busiest minute, found separately for work and for sleep. */
struct demand traffic_peak(const struct traffic *traffic);

#endif
