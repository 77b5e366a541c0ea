#include "results/stats/overload.h"

#include "results/model/metrics.h"

#include <math.h>

/* Detects a growing backlog from the distribution of the waits. This finds overload that the
 * service times do not show, such as overload from the pool's overhead or from a lack of CPUs. A
 * pool that rejects tasks is excluded, because its queue has stopped growing. */
static bool waits_form_a_ramp(overload_figure *figure, const void *source, double schedule_ns)
{
    /* A steadily growing backlog spreads the waits evenly, so p99 is about twice the median. A
     * settled queue has an exponential tail, whose p99 is six times the median or more. */
    const double least_tail = 1.5, most_tail = 3;
    /* With fewer tasks, p99 is too noisy to show the shape. */
    const double least_tasks = 200;
    /* A median wait of only a few service times is ordinary queueing. */
    const double least_services = 10;
    /* A backlog that grows throughout the trial makes the median wait at least this share of the
     * trial's length. */
    const double least_share_of_schedule = 0.01;
    double median = figure(source, METRIC_WAIT_P50_NS);
    double tail = figure(source, METRIC_WAIT_P99_NS) / median;
    return figure(source, METRIC_TASKS_REJECTED) == 0 && tail > least_tail && tail < most_tail &&
           figure(source, METRIC_TASKS_TIMED) >= least_tasks &&
           median > least_services * figure(source, METRIC_SERVICE_MEAN_NS) &&
           median > least_share_of_schedule * schedule_ns;
}

struct overload overload_judge(const struct setup *setup, double threads, overload_figure *figure,
                               const void *source)
{
    /* Only tasks that arrive at a set rate can overload a pool. Other workloads slow down with the
     * pool. */
    double per_ns = setup->rate / 1e9;
    if (!(per_ns > 0))
        return (struct overload){0};
    double submitted = figure(source, METRIC_TASKS_SUBMITTED);
    double rejected_share = figure(source, METRIC_TASKS_REJECTED) / submitted;
    double callers =
        figure(source, METRIC_TASKS_CALLER_RAN) > 0 || threads == 0 ? setup->producers : 0;
    /* The count of submitted tasks includes subtasks, which do not arrive by the schedule. */
    double schedule_ns = submitted / (1 + fmax(setup->subtasks, 0)) / per_ns;
    double taken_per_ns = per_ns * (1 - rejected_share);
    double thread_utilisation =
        taken_per_ns * figure(source, METRIC_SERVICE_MEAN_NS) / (threads + callers);
    /* If a pool is loaded to u times its capacity, its mean wait should be (u - 1) / 2 of the
     * trial's length. A far shorter wait means that sleeping tasks release their threads, as
     * virtual threads do. The thread count is then not the limit, so ignore it. */
    const double least_share_of_expected = 0.2;
    double expected_wait_ns = (thread_utilisation - 1) / 2 * schedule_ns;
    if (rejected_share == 0 &&
        figure(source, METRIC_WAIT_MEAN_NS) < least_share_of_expected * expected_wait_ns)
        thread_utilisation = 0;
    /* The CPUs may be a tighter limit than the threads, for example in a pool that keeps adding
     * threads. */
    double utilisation =
        fmax(thread_utilisation, taken_per_ns * setup->work_ns / (setup->worker_cpus + callers));
    /* A stall or a surge makes the waits look like a growing backlog, even though the pool catches
     * up. */
    bool is_steady = !(setup->stall_ns > 0) && setup->surge.factor == 0;
    /* Rejecting the excess tasks holds the utilisation at about 1. So a pool that rejects counts as
     * overloaded only if its utilisation exceeds 1 by three standard errors. */
    bool grew = (utilisation >= 1 && rejected_share == 0) ||
                utilisation >= 1 + 3 / sqrt(figure(source, METRIC_TASKS_TIMED)) ||
                (is_steady && waits_form_a_ramp(figure, source, schedule_ns));
    return (struct overload){utilisation, grew};
}

double overload_peak_threads(const struct result_pool *result)
{
    /* Cap the peak at the pool's max, because the process may have other threads too. */
    double peak = result_pool_median(result, METRIC_THREADS_PEAK);
    return peak > result->setup.max ? result->setup.max : peak;
}

static double median_of(const void *result, const char *key)
{
    return result_pool_median(result, key);
}

struct overload overload_of_result(const struct result_pool *result)
{
    return overload_judge(&result->setup, overload_peak_threads(result), median_of, result);
}
