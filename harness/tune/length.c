#include "harness/tune/length.h"

#include "results/base/error.h"

#include <math.h>

/* A trial starts with an empty queue, which near capacity takes many service times to fill. */
static const double LEAST_NS = 1e9, LEAST_SERVICE_TIMES = 200;
static const double LONGEST_DEFAULT_NS = 60e9;
/* Bounds the tasks of a fast schedule, which need no whole second to settle. */
static const double PLENTY_OF_TASKS = 1e6;
/* Twice the fewest samples that back a percentile. */
static const double SPARE = 2;

static void set_time(struct swept_pool *pool, double time_ns)
{
    struct case_pool *case_pool = pool->case_pool;
    case_pool->setting.time_ns = pool->plan_case->setting.time_ns = llround(time_ns);
    case_pool->length = workload_length(pool->plan_case->workload, &case_pool->setting);
    case_pool->operations = case_pool->length.scheduled;
}

bool length_fit(struct swept_pool *pool, const struct target *target, GError **error)
{
    const struct workload *workload = pool->plan_case->workload;
    const struct case_pool *case_pool = pool->case_pool;
    const struct workload_length *length = &case_pool->length;
    if (!workload->times_tasks)
        return true;
    double least_tasks = target_least_tasks(target);
    double period_ns = length->scheduled ? length->paced_ns / (double)length->scheduled : 0;
    if (workload_key(workload, "rate"))
        period_ns = 1e9 / case_pool->setting.params.rate;
    if (!case_pool->setting.time_is_set) {
        double time_ns = period_ns > 0 ? fmin(LEAST_NS, PLENTY_OF_TASKS * period_ns) : LEAST_NS;
        time_ns = fmax(time_ns, LEAST_SERVICE_TIMES * workload_task_ns(&case_pool->setting.params));
        time_ns = fmax(time_ns, SPARE * least_tasks * period_ns);
        set_time(pool, fmin(time_ns, LONGEST_DEFAULT_NS));
    }
    if (!length->scheduled || (double)length->scheduled >= least_tasks)
        return true;

    struct workload_setting longer = case_pool->setting;
    longer.time_ns = llround(ceil(least_tasks * period_ns / 1e6) * 1e6);
    g_autofree char *cure =
        workload_length(workload, &longer).scheduled != length->scheduled
            ? g_strdup_printf("give --time %.10gs or more", (double)longer.time_ns / 1e9)
            : g_strdup("give the workload more tasks");
    return input_error(error,
                       "a trial of %s has %" G_GINT64_FORMAT " tasks, and p%g needs %.0f to have "
                       "ten beyond it; %s, or name a lower percentile in --target",
                       pool->plan_case->name, length->scheduled, target_percentile(target),
                       least_tasks, cure);
}

void length_fit_calibrated(struct case_pool *case_pool, const struct target *target)
{
    double stretch = fmin(SPARE * target_least_tasks(target) / (double)case_pool->operations,
                          LONGEST_DEFAULT_NS / (double)case_pool->setting.time_ns);
    if (case_pool->setting.time_is_set || stretch <= 1)
        return;
    int64_t granule = case_pool->length.granule;
    case_pool->operations =
        llround(ceil(stretch * (double)case_pool->operations / (double)granule)) * granule;
    case_pool->setting.time_ns = llround(stretch * (double)case_pool->setting.time_ns);
}
