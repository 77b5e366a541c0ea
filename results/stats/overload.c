#include "results/stats/overload.h"

#include <math.h>

/* Subtasks complete without being timed. fmin passes over the key that older files lack. */
static double timed_tasks(overload_figure *figure, const void *source)
{
    return fmin(figure(source, "tasks_timed"), figure(source, "tasks_completed"));
}

/* A backlog that grows steadily spreads the waits evenly from nothing to the longest, so that p99
 * is twice the median; a settled queue has an exponential tail, where it is six times or more. This
 * finds the overload that service times do not show: that of the pool's own cost, or of the CPUs.
 * A queue that sheds tasks can have such waits too, but it has stopped growing. */
static bool waits_form_a_ramp(overload_figure *figure, const void *source, double schedule_ns)
{
    const double least_tail = 1.5, most_tail = 3;
    const double least_tasks = 200, least_services = 10, least_share_of_schedule = 0.01;
    double median = figure(source, "wait_p50_ns");
    double tail = figure(source, "wait_p99_ns") / median;
    return figure(source, "tasks_rejected") == 0 && tail > least_tail && tail < most_tail &&
           timed_tasks(figure, source) >= least_tasks &&
           median > least_services * figure(source, "service_mean_ns") &&
           median > least_share_of_schedule * schedule_ns;
}

struct overload overload_judge(const struct setup *setup, double threads, overload_figure *figure,
                               const void *source)
{
    /* Only a steady rate stands for traffic that goes on after the trial has ended. */
    double per_ns = setup->rate / 1e9;
    if (!(per_ns > 0))
        return (struct overload){0};
    double submitted = figure(source, "tasks_submitted");
    double rejected_share = figure(source, "tasks_rejected") / submitted;
    double callers = figure(source, "tasks_caller_ran") > 0 || threads == 0 ? setup->producers : 0;
    /* A pool that grows turns a shortage of CPUs into threads, and never fills those. */
    double task_ns_each = fmax(figure(source, "service_mean_ns") / (threads + callers),
                               setup->work_ns / (setup->worker_cpus + callers));
    double utilisation = per_ns * (1 - rejected_share) * task_ns_each;
    /* Subtasks are among the submitted, but they do not arrive by the schedule. */
    double schedule_ns = submitted / (1 + fmax(setup->subtasks, 0)) / per_ns;
    /* A pool that sheds what it cannot take stays at 1, give or take the sampling. */
    bool grew = (utilisation >= 1 && rejected_share == 0) ||
                utilisation >= 1 + 3 / sqrt(timed_tasks(figure, source)) ||
                (!(setup->stall_ns > 0) && waits_form_a_ramp(figure, source, schedule_ns));
    return (struct overload){utilisation, grew};
}
