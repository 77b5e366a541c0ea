#include "harness/trial/calibration.h"

#include <math.h>

/* Google Benchmark aims this far past the minimum time that it is given. */
#define CALIBRATION_OVERSHOOT 1.4

/* Reports wall time, so that a trial lasts as long as asked even if little of it is timed. */
static double calibration_body(void *context, struct gbench_timer *timer, int64_t units)
{
    struct trial *trial = context;
    trial->timer = timer;
    return (double)trial_run_job(trial, units * trial->unit, false) / 1e9;
}

/* Checks a small calibrated count. One stall can end Google Benchmark's search early, with a count
 * so small that later trials would time only their own start-up. So keep multiplying the count
 * while each unit of operations gets much cheaper. Returns the cost of one unit, or a negative
 * number on failure. */
static double confirm_cost(struct trial *trial, int64_t units, double unit_ns)
{
    enum { FACTOR = 4, LARGE_COUNT = 100000 };
    double tasks_ns = workload_operation_ns(&trial->request->setting.params) * (double)trial->unit;
    while (units < LARGE_COUNT && unit_ns > 2 * tasks_ns) {
        units *= FACTOR;
        int64_t elapsed = trial_run_job(trial, units * trial->unit, true);
        double each_ns = (double)elapsed / (double)units;
        if (each_ns > unit_ns / 2 || elapsed < 0)
            return fmin(each_ns, unit_ns);
        unit_ns = each_ns;
    }
    return unit_ns;
}

void calibration_run(struct trial *trial)
{
    double min_seconds = (double)trial->request->setting.time_ns / 1e9 / CALIBRATION_OVERSHOOT;
    struct gbench_run run;
    if (trial_run_job(trial, trial->unit, true) < 0 ||
        !gbench_measure(calibration_body, trial, 0, min_seconds, &run))
        return;
    double unit_ns = confirm_cost(trial, run.iterations, run.real_ns);
    /* A pool that rejects tasks must run several units of operations, or it might complete no task
     * at all. */
    enum { LEAST_WITH_REJECTIONS = 16 };
    int64_t least = trial->has_rejected ? LEAST_WITH_REJECTIONS : 1;
    trial->measured = unit_ns > 0;
    trial->reply.least_operations = least * trial->unit;
    trial->reply.operation_ns = unit_ns / (double)trial->unit;
}
