#include "harness/run/sizing.h"

#include "results/model/metrics.h"

#include <math.h>

/* A short trial lasts a twentieth of the horizon, within two limits. Below SHORTEST_NS, starting
 * the process would take most of the time. A trial longer than LONGEST_SHORT_NS would be no more
 * precise, and fewer rounds would fit in the budget. */
enum { SHORT_TRIALS_IN_HORIZON = 20, SHORTEST_NS = 5000000, LONGEST_SHORT_NS = 20000000 };
/* Short trials are used only if they are this many times shorter than long trials. A smaller saving
 * is not worth the risk that the two disagree. */
enum { LEAST_SAVING = 3 };
/* A trial should submit BACKLOGS times the workload's backlog, so that the queue fills and is then
 * replaced once. It should also give each thread TASKS_FOR_EACH_THREAD tasks. To meet these goals,
 * a trial may grow to LONGEST_STRETCH times its length. If that is not enough, the tasks are so
 * long that queue length and thread start-up hardly affect the result. */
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

/* Returns the operations that fill a trial, given that each takes operation_ns. A workload with a
 * schedule ignores operation_ns. */
static int64_t fitting_count(const struct case_pool *case_pool, bool is_short, double operation_ns)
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
    double operations = (double)fitting_count(case_pool, is_short, task_ns / threads);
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
    /* Calibrate for longer if the trial time is fixed or the task is the user's, because the first
     * count then matters more. */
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

void sizing_calibrate(struct pool_state *state, const struct case_pool *case_pool,
                      double operation_ns, int64_t least_operations)
{
    state->least_operations = least_operations;
    for (int is_short = 0; is_short <= 1; is_short++)
        if (state->sizes[is_short].operations == 0)
            state->sizes[is_short].operations =
                MAX(least_operations, fitting_count(case_pool, is_short, operation_ns));
}

/* Raises a count that is over 10% too small, but lowers a count only if it is three times too
 * large. A pool that pauses or slows with age overruns its planned time, and a smaller count would
 * end the trial just before that cost appears. */
void sizing_correct(struct pool_state *state, const struct case_pool *case_pool,
                    const struct facts *figures)
{
    const double most_shortfall = 1.1, most_excess = 3;
    bool is_short = facts_number(figures, METRIC_SHORT_TRIAL) == 1;
    double iterations = facts_number(figures, METRIC_ITERATIONS);
    double operation_ns = facts_number(figures, METRIC_TIMED_NS) / iterations;
    if (!(iterations >= 1 && iterations < 0x1p62 && operation_ns > 0))
        return; /* The figures may be invalid, because a journal can be edited. */
    int64_t *count = &state->sizes[is_short].operations;
    /* A resumed run skips calibration, so start from the saved trial's count. */
    *count = *count ? *count : (int64_t)iterations;
    sizing_calibrate(state, case_pool, operation_ns, state->least_operations);
    int64_t fitting =
        MAX(state->least_operations, fitting_count(case_pool, is_short, operation_ns));
    double share = (double)*count / (double)fitting;
    if (!case_pool->setting.time_is_set && (share < 1 / most_shortfall || share > most_excess))
        *count = fitting;
}

/* Returns the count that suits the pool itself, or 0 if the pool is not calibrated or cannot run. A
 * schedule's count comes from `case_pool`, since each trace that `tune` replays has its own. */
static int64_t own_count(GHashTable *states, bool is_short, const struct case_pool *case_pool)
{
    struct pool_state state = pool_state_of(states, case_pool);
    if (!pool_state_can_run(state))
        return 0;
    int64_t scheduled = length_of(case_pool, is_short).scheduled;
    return scheduled ? scheduled : state.sizes[is_short].operations;
}

static bool shares_inputs(GHashTable *states, bool is_short, const struct case_pool *case_pool)
{
    /* Leave out a pool with no limit on its threads: it needs so many tasks that the other pools
     * would take minutes to run them. */
    return case_pool->setting.params.task && own_count(states, is_short, case_pool) > 0 &&
           workload_concurrency(&case_pool->setting) < POOL_MAX_THREADS;
}

/* Returns the operation count that all pools share when they run a user's task. The task picks its
 * input by index, so pools get the same inputs only if their counts are equal. The fastest pool's
 * count is used, up to MOST_SLOWDOWN times the slowest pool's. */
static int64_t count_for_same_inputs(GHashTable *states, bool is_short,
                                     const struct plan_case *plan_case)
{
    enum { MOST_SLOWDOWN = 4 };
    int64_t fewest = INT64_MAX, most = 0, widest = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        if (!shares_inputs(states, is_short, case_pool))
            continue;
        fewest = MIN(fewest, own_count(states, is_short, case_pool));
        most = MAX(most, own_count(states, is_short, case_pool));
        widest = MAX(widest, case_pool->length.unit);
    }
    return MAX(widest, MIN(most, MOST_SLOWDOWN * fewest));
}

/* Returns an operation count that pools of similar speed share. They then run the same tasks, so
 * that neither random task sizes nor a trial's fixed costs look like a difference between them. */
static int64_t count_beside_similar(GHashTable *states, bool is_short,
                                    const struct plan_case *plan_case,
                                    const struct case_pool *case_pool)
{
    int64_t own = own_count(states, is_short, case_pool), count = own;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        int64_t other = own_count(states, is_short, case_pool_at(plan_case, i));
        if (other <= own + own / 4 && other % case_pool->length.unit == 0)
            count = MAX(count, other);
    }
    return count;
}

int64_t sizing_trial(GHashTable *states, bool is_short, const struct plan_case *plan_case,
                     const struct case_pool *case_pool)
{
    if (plan_case && shares_inputs(states, is_short, case_pool))
        return count_for_same_inputs(states, is_short, plan_case);
    if (plan_case && !case_pool->setting.time_is_set)
        return count_beside_similar(states, is_short, plan_case, case_pool);
    return own_count(states, is_short, case_pool);
}

int64_t sizing_cap_recorded(const struct case_pool *case_pool, int64_t operations)
{
    enum { MOST_RECORDED = 1000000 };
    int64_t unit = case_pool->length.unit;
    return case_pool->length.scheduled ? operations
                                       : MIN(operations, MAX(1, MOST_RECORDED / unit) * unit);
}
