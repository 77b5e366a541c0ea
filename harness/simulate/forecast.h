/* Judges a simulated pool against a target, in each period of its traffic. */
#ifndef HARNESS_SIMULATE_FORECAST_H
#define HARNESS_SIMULATE_FORECAST_H

#include "harness/simulate/target.h"
#include "harness/simulate/traffic.h"

struct scenario {
    struct simulated_pool pool;
    int threads; /* The most threads that the pool can reach. */
    struct traffic traffic;
    const struct target *target;
    double first_period_ns;
};

/* One span of the traffic, and the figures of the tasks that arrive in it. */
struct period {
    struct span span;
    struct reading reading; /* A clause that is not simulated has the value NAN. */
    double latency_p99_ns;
    /* The sum of the work and sleep of the period's tasks. A very long task counts only for the
     * length of the period, or for a minute if the period is shorter. */
    double task_ns;
    bool contended; /* Some task had to wait, or was turned away. */
};

struct forecast {
    /* Each element is a struct period. If cut_short is set, the later periods have no figures. */
    GArray *periods;
    /* The index of the period that trials replay: the one with the worst figures or, if no task
     * ever waits, the busiest one. */
    guint hardest;
    struct reading worst; /* Each clause's worst value over all periods. */
    size_t peak_queue;
    bool met;
    bool cut_short;
    bool threads_would_help; /* Tasks waited or were rejected in every period that missed. */
};

bool forecast_covers(const char *metric);
/* Simulates the spans. Gives up after a period that misses by a factor of `give_up` or more. */
struct forecast forecast_run(const struct scenario *scenario, const GArray *spans, double give_up);
void forecast_clear(struct forecast *forecast);
const struct period *forecast_hardest(const struct forecast *forecast);

#endif
