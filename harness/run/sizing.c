#include "harness/run/sizing.h"

#include "results/model/metrics.h"

#include <math.h>

/* A short trial lasts a twentieth of the horizon, within two limits. Below SHORTEST_NS, starting
 * the process would take most of the time. Above LONGEST_SHORT_NS, fewer rounds would fit, for no
 * gain. */
enum { SHORT_TRIALS_IN_HORIZON = 20, SHORTEST_NS = 5000000, LONGEST_SHORT_NS = 20000000 };
/* Short trials are used only if they are this many times shorter than long trials. A smaller saving
 * is not worth the risk that the two disagree. */
enum { LEAST_SAVING = 3 };
/* A trial should run its backlog twice: once to fill the queue, and once to turn it over. It should
 * also give each thread several tasks. To meet these goals, a trial may grow to LONGEST_STRETCH
 * times its length. Tasks that would need more are so long that queue length and thread start-up
 * are negligible beside them. */
enum { BACKLOGS = 2, TASKS_FOR_EACH_THREAD = 8, LONGEST_STRETCH = 4 };
/* A trial should last as long as this many of the slowest calls of a user's task. One such call
 * more or fewer then changes the trial's time by only 5%. */
enum { SLOW_CALLS = 20 };
#define LONGEST_FOR_SLOW_CALLS_NS 10e9
enum { LONGEST_CALIBRATION_NS = 100000000 };

static double intended_ns(const struct case_pool *case_pool, bool is_short)
{
    const struct workload_setting *setting = &case_pool->setting;
    const struct task_cost *cost = &setting->params.task_cost;
    if (is_short)
        return (double)CLAMP(setting->time_ns / SHORT_TRIALS_IN_HORIZON, SHORTEST_NS,
                             LONGEST_SHORT_NS);
    double outlier_ns =
        setting->time_is_set ? 0 : cost->slowest_run_ns - cost->work_ns - cost->sleep_ns;
    return fmax((double)setting->time_ns, fmin(SLOW_CALLS * outlier_ns, LONGEST_FOR_SLOW_CALLS_NS));
}

static struct workload_length length_of(const struct case_pool *case_pool, bool is_short)
{
    if (!is_short)
        return case_pool->length;
    struct workload_setting setting = case_pool->setting;
    setting.time_ns = llround(intended_ns(case_pool, true));
    setting.time_is_set = true; /* Do not extend a short trial to gather samples for percentiles. */
    return workload_length(case_pool->workload, &setting);
}

int64_t sizing_operations(const struct case_pool *case_pool, bool is_short, double operation_ns)
{
    const struct workload_setting *setting = &case_pool->setting;
    struct workload_length length = length_of(case_pool, is_short);
    if (length.scheduled)
        return length.scheduled;
    double count = intended_ns(case_pool, is_short) / operation_ns;
    if (!setting->time_is_set && length.backlog) {
        double most = LONGEST_STRETCH * count, filled = BACKLOGS * (double)length.backlog;
        count = fmax(count, fmin(TASKS_FOR_EACH_THREAD * workload_concurrency(setting), most));
        count = filled <= most ? fmax(count, filled) : count;
    }
    return MAX(1, llround(count / (double)length.unit)) * length.unit;
}

double sizing_timed_ns(const struct case_pool *case_pool, bool is_short)
{
    const struct workload_params *params = &case_pool->setting.params;
    struct workload_length length = length_of(case_pool, is_short);
    double least_ns = length.scheduled ? length.paced_ns : intended_ns(case_pool, is_short);
    double task_ns =
        workload_operation_ns(params) * (1 + case_pool->handicap) * (1 + params->profile.subtasks);
    if (task_ns == 0)
        return least_ns;
    int threads = workload_concurrency(&case_pool->setting);
    double operations = (double)sizing_operations(case_pool, is_short, task_ns / threads);
    return fmax(least_ns, ceil(operations / threads) * task_ns);
}

bool sizing_has_short_trials(const struct plan_case *plan_case)
{
    /* A user's task gets no short trials, because they would cover only its first inputs. */
    if (plan_case->setting.time_is_set || plan_case->setting.params.task ||
        metric_needs_long_trial(plan_case->traits.headline))
        return false;
    double long_ns = 0, short_ns = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        long_ns += case_pool->unsupported ? 0 : sizing_timed_ns(case_pool, false);
        short_ns += case_pool->unsupported ? 0 : sizing_timed_ns(case_pool, true);
    }
    return LEAST_SAVING * short_ns < long_ns;
}

int64_t sizing_calibration_ns(const struct case_pool *case_pool)
{
    /* Calibrate for longer if later trials will not correct the count. */
    const struct workload_setting *setting = &case_pool->setting;
    return setting->time_is_set || setting->params.task
               ? MIN(setting->time_ns, LONGEST_CALIBRATION_NS)
               : llround(intended_ns(case_pool, true));
}

int64_t sizing_least_ns(const struct case_pool *case_pool)
{
    /* Do not extend a trial whose length is set by a schedule. Do not extend a trial of a user's
     * task either, because every pool must get the same inputs. */
    const struct workload_setting *setting = &case_pool->setting;
    bool fixed = setting->time_is_set || setting->params.task || setting->params.profile.rate > 0 ||
                 case_pool->workload->traits.replays;
    return fixed ? 0 : setting->time_ns;
}
