/* What the simulation is asked about a configuration of a plan. */
#ifndef HARNESS_SIMULATE_SCENARIO_H
#define HARNESS_SIMULATE_SCENARIO_H

#include "harness/plan/plan_case.h"
#include "harness/simulate/forecast.h"

/* Whether it follows the rules of Java's ThreadPoolExecutor, as Tomcat's does too. */
bool scenario_is_executor(const struct case_pool *case_pool);
/* Whether it starts some of its threads only once a queue has filled. */
bool scenario_delays_growth(const struct case_pool *case_pool);
/* Whether a trial may replay a draw of its arrivals in the workload's place. */
bool scenario_can_replay_draw(const struct case_pool *case_pool);
/* NULL if the simulation can judge the pool by that target; else why not. */
const char *scenario_problem(const struct case_pool *case_pool, const struct target *target);

/* With all of a trace, or the same draw of a steady rate each time. Clear its traffic afterwards.
 */
struct scenario scenario_of(const struct case_pool *case_pool, const struct target *target,
                            int cpus);
/* Minute by minute, as far as `give_up` lets it. */
struct forecast scenario_forecast(const struct scenario *scenario, double give_up);

/* The fewest threads of a fixed pool that meet the target. If none do, it gives a size to show the
 * miss, and returns false. */
bool scenario_fewest_threads(struct scenario scenario, int *threads);

/* The factors up to which it still meets the target, to within about 1%. */
struct headroom {
    double traffic, sleep; /* The latter is NAN if no task sleeps. */
};
#define HEADROOM_MOST 16.0
struct headroom scenario_headroom(struct scenario scenario);

#endif
