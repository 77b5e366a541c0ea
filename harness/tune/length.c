/* Makes tune's trials long enough for their figures to represent the traffic. */
#include "harness/tune/tuning.h"
#include "results/base/error.h"

#include <math.h>

/* A default trial lasts at least this long, and this many service times, because a queue near
 * capacity fills and empties slowly. */
static const double LEAST_NS = 1e9, LEAST_SERVICE_TIMES = 200;
static const double LONGEST_DEFAULT_NS = 60e9;
/* At a high rate, a trial may end before LEAST_NS once it has had this many tasks. */
static const double PLENTY_OF_TASKS = 1e6;
/* A trial aims for this many times the fewest samples that its percentile needs. */
static const double SPARE = 2;
/* Below this load the queue is usually short, so a trial may start with it empty. */
static const double SETTLING_LOAD = 0.7;
static const double LONGEST_SETTLING_NS = 30e9;

static void set_time(struct candidate *pool, double time_ns)
{
    struct case_pool *copy = case_pool_with_time(pool->case_pool, llround(time_ns));
    g_clear_pointer(&pool->lengthened, case_pool_free);
    pool->case_pool = pool->lengthened = copy;
}

/* Returns the mean time between arrivals, or 0 if the tasks follow no schedule. */
static double period_of(const struct case_pool *case_pool)
{
    const struct workload_length *length = &case_pool->length;
    double rate = traffic_mean_rate(&case_pool->setting.params);
    if (rate > 0)
        return 1e9 / rate;
    return length->scheduled ? length->paced_ns / (double)length->scheduled : 0;
}

static double default_time_ns(const struct case_pool *case_pool, double least_tasks)
{
    double period_ns = period_of(case_pool);
    double time_ns = period_ns > 0 ? fmin(LEAST_NS, PLENTY_OF_TASKS * period_ns) : LEAST_NS;
    time_ns = fmax(time_ns, LEAST_SERVICE_TIMES * workload_task_ns(&case_pool->setting.params));
    time_ns = fmax(time_ns, SPARE * least_tasks * period_ns);
    return fmin(time_ns, LONGEST_DEFAULT_NS);
}

bool length_fit(struct candidate *pool, const struct target *target, GError **error)
{
    const struct workload *workload = pool->plan_case->workload;
    if (!workload->traits.times_tasks)
        return true;
    double least_tasks = target_least_tasks(target);
    double period_ns = period_of(pool->case_pool);
    if (!pool->case_pool->setting.time_is_set)
        set_time(pool, default_time_ns(pool->case_pool, least_tasks));
    const struct workload_length *length = &pool->case_pool->length;
    if (!length->scheduled || (double)length->scheduled >= least_tasks)
        return true;

    struct workload_setting longer = pool->case_pool->setting;
    longer.time_ns = llround(ceil(least_tasks * period_ns / 1e6) * 1e6);
    g_autofree char *cure =
        workload_length(workload, &longer).scheduled != length->scheduled
            ? g_strdup_printf("give --time %.10gs or more", (double)longer.time_ns / 1e9)
            : g_strdup("give the workload more tasks");
    return input_error(error,
                       "a trial of %s has %" G_GINT64_FORMAT " tasks, and p%g needs %.0f to have "
                       "ten beyond it; %s, or name a lower percentile or share in --target",
                       pool->plan_case->name, length->scheduled, target_percentile(target),
                       least_tasks, cure);
}

int64_t length_fit_calibrated(struct candidate *pool, int64_t operations,
                              const struct target *target)
{
    const struct case_pool *planned = pool->case_pool;
    double time_ns = (double)planned->setting.time_ns;
    double stretch =
        fmin(SPARE * target_least_tasks(target) / (double)operations, LONGEST_DEFAULT_NS / time_ns);
    if (planned->setting.time_is_set || stretch <= 1)
        return operations;
    int64_t unit = planned->length.unit;
    set_time(pool, stretch * time_ns);
    return llround(ceil(stretch * (double)operations / (double)unit)) * unit;
}

void length_fit_settling(struct candidate *pool, const struct target *target, double cpus)
{
    enum { RELAXATIONS = 3 };
    const struct case_pool *case_pool = pool->case_pool;
    const struct workload_params *params = &case_pool->setting.params;
    double per_ns = traffic_mean_rate(params) / 1e9, busy = per_ns * workload_task_ns(params);
    double load = fmax(busy / workload_concurrency(&case_pool->setting),
                       per_ns * workload_work_ns(params) / cpus);
    if (load < SETTLING_LOAD || load >= 1 || !scenario_can_replay_draw(case_pool, target) ||
        scenario_delays_growth(case_pool))
        return;
    /* The threads fill within a few service times. The queue then needs about 1 / (1 -
     * sqrt(load))^2 arrivals to lose the effect of having started empty. */
    double needed = RELAXATIONS * (busy + pow(1 - sqrt(load), -2));
    double most = fmin(per_ns * LONGEST_SETTLING_NS, PLENTY_OF_TASKS);
    pool->settling_tasks = (size_t)fmin(needed, most);
    pool->settles = needed <= most;
}
