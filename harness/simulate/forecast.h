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

/* A task counts in the period in which it arrives. */
struct period {
    struct span span;
    struct reading reading; /* NAN for a clause that is not simulated. */
    double latency_p99_ns;
    /* Its tasks' total length, each capped at the period or a minute, whichever is longer. */
    double task_ns;
    bool contended; /* Some task had to wait, or was turned away. */
};

struct forecast {
    GArray *periods; /* Of struct period. If it was cut short, the later ones have no figures. */
    guint hardest;   /* The period to measure: the worst that is contended, else the busiest. */
    struct reading worst; /* Each clause's worst value over all periods. */
    size_t peak_queue;
    bool met;
    bool cut_short;
    bool threads_would_help; /* Every period that missed was contended. */
};

bool forecast_covers(const char *metric);
/* Simulates the spans. Gives up after a period that misses by a factor of `give_up` or more. */
struct forecast forecast_run(const struct scenario *scenario, const GArray *spans, double give_up);
void forecast_clear(struct forecast *forecast);
const struct period *forecast_hardest(const struct forecast *forecast);

#endif
