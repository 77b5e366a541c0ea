/* Sets up simulations of a plan's pools, and uses them to find sizes and headroom. */
#ifndef HARNESS_SIMULATE_SCENARIO_H
#define HARNESS_SIMULATE_SCENARIO_H

#include "harness/plan/plan_case.h"
#include "harness/simulate/forecast.h"

/* Whether the pool follows the rules of Java's ThreadPoolExecutor, as Tomcat's pool also does. */
bool scenario_is_executor(const struct case_pool *case_pool);
/* Whether the pool starts some of its threads only once its queue is full. */
bool scenario_delays_growth(const struct case_pool *case_pool);
/* Whether a trial may replay randomly drawn arrivals instead of running the workload. */
bool scenario_can_replay_draw(const struct case_pool *case_pool, const struct target *target);
/* Returns why the simulation cannot judge the pool against the target, or NULL if it can. */
const char *scenario_problem(const struct case_pool *case_pool, const struct target *target);

/* Returns the scenario for a planned pool. Its traffic is the whole trace or, for a steady rate,
 * random tasks from a fixed seed. Call traffic_clear on it afterwards. */
struct scenario scenario_of(const struct case_pool *case_pool, const struct target *target,
                            double cpus);
/* Simulates the scenario in periods of about a minute. `give_up` is as in forecast_run. */
struct forecast scenario_forecast(const struct scenario *scenario, double give_up);

/* Finds the fewest threads with which a fixed pool meets the target. If no size does, returns false
 * and sets *threads to a size that illustrates the miss. */
bool scenario_fewest_threads(struct scenario scenario, int *threads);

/* Returns the forecast for `percent` more traffic. If the pool misses the target at some smaller
 * increase, returns the forecast for that increase instead. */
struct forecast scenario_forecast_raised(struct scenario scenario, int percent, double give_up);

/* Traffic or sleeps can grow by these factors before the pool misses the target. Each factor is
 * right to about 1%. */
struct headroom {
    double traffic, sleep; /* `sleep` is NAN if no task sleeps. */
};
#define HEADROOM_MOST 16.0
/* Finds the pool's headroom. The caller has shown that the pool meets the target with
 * `known_percent` more traffic, so the search starts there. */
struct headroom scenario_headroom(struct scenario scenario, int known_percent);

#endif
