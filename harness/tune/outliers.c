#include "harness/tune/outliers.h"

#include "workloads/kinds/trace.h"

#include <stdlib.h>

/* There are at most MOST_OUTLIERS outliers, and at most one for every PERIODS_PER_OUTLIER periods.
 */
enum { MOST_OUTLIERS = 5, PERIODS_PER_OUTLIER = 3 };
/* A trace has outliers only if its worst period needs FAR_MORE times the usual number of threads.
 */
static const double FAR_MORE = 2;
/* The worst period must also need this many extra threads, so that 2 against 1 does not count. */
enum { LEAST_EXCESS = 4 };
/* Any other period then counts as an outlier if it needs MORE times the usual threads. This factor
 * is lower because a stall may overlap only a few seconds of a neighbouring minute. */
static const double MORE = 1.5;
/* The thread count of a period in which no pool size meets the target. */
enum { NO_SIZE = 1000 * POOL_MAX_THREADS };
static const int64_t SECOND_NS = 1000000000;

struct need {
    struct span span;
    int threads;
};

static int threads_for(struct scenario scenario, struct trace_part part)
{
    int threads;
    scenario.traffic.part = part;
    return scenario_fewest_threads(scenario, &threads) ? threads : NO_SIZE;
}

static int neediest_first(const void *a, const void *b)
{
    return ((const struct need *)b)->threads - ((const struct need *)a)->threads;
}

/* Sizes a pool for each period alone. In the whole trace, a small pool would carry the backlog of a
 * stall into the minutes after it, and those would seem to need more threads too. */
static struct need *list_needs(struct scenario scenario, const GArray *periods)
{
    struct need *needs = g_new(struct need, periods->len);
    for (guint i = 0; i < periods->len; i++) {
        struct span span = g_array_index(periods, struct period, i).span;
        struct trace_part part = {scenario.traffic.part.tasks + span.first, span.end - span.first};
        needs[i] = (struct need){span, threads_for(scenario, part)};
    }
    qsort(needs, periods->len, sizeof *needs, neediest_first);
    return needs;
}

/* Returns how many periods are outliers. `needs` is sorted with the largest first. The usual number
 * of threads is the largest need that remains once the first `few` are set aside. */
static guint count_outliers(const struct need *needs, guint few)
{
    int usual = needs[few].threads;
    if (needs[0].threads < FAR_MORE * usual || needs[0].threads < usual + LEAST_EXCESS)
        return 0;
    guint count = 0;
    while (needs[count].threads >= MORE * usual)
        count++;
    return count;
}

static struct skip seconds_around(int64_t first_ns, int64_t last_ns)
{
    return (struct skip){first_ns / SECOND_NS * SECOND_NS, (last_ns / SECOND_NS + 1) * SECOND_NS};
}

struct skip outliers_logged_period(const struct workload_params *params, struct span span)
{
    const struct trace *trace = workload_own(params);
    g_autoptr(GArray) skips = skips_parse(trace->window.skip, NULL);
    return seconds_around(skips_logged_ns(skips, trace->part.tasks[span.first].arrival_ns),
                          skips_logged_ns(skips, trace->part.tasks[span.end - 1].arrival_ns));
}

static double total_length_ns(struct trace_part part)
{
    double total_ns = 0;
    for (size_t i = 0; i < part.count; i++)
        total_ns += (double)(part.tasks[i].work_ns + part.tasks[i].sleep_ns);
    return total_ns;
}

static void compare_with_rest(struct outliers *outliers, struct trace_part whole,
                              struct trace_part rest)
{
    double tasks_ratio = (double)(whole.count - rest.count) / (double)rest.count;
    double time_ratio =
        (double)(trace_span_ns(whole) - trace_span_ns(rest)) / (double)trace_span_ns(rest);
    outliers->longer = (total_length_ns(whole) / total_length_ns(rest) - 1) / tasks_ratio;
    outliers->faster = tasks_ratio / time_ratio;
}

static void name_periods(struct outliers *outliers, const struct need *needs, guint count,
                         const struct workload_params *params)
{
    const struct trace *trace = workload_own(params);
    g_autoptr(GArray) periods = skips_parse(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        struct skip period = outliers_logged_period(params, needs[i].span);
        g_array_append_val(periods, period);
    }
    g_autoptr(GArray) all = skips_parse(trace->window.skip, NULL);
    g_array_append_vals(all, periods->data, periods->len);
    skips_merge(periods);
    skips_merge(all);
    outliers->periods = skips_text(periods);
    outliers->skip = skips_text(all);
}

struct outliers outliers_find(struct scenario scenario, const GArray *periods,
                              const struct workload_params *params, int headroom_percent)
{
    struct outliers outliers = {0};
    guint few = MIN(MOST_OUTLIERS, periods->len / PERIODS_PER_OUTLIER);
    if (few == 0)
        return outliers;
    scenario.traffic.growth = 1 + headroom_percent / 100.0;
    g_autofree struct need *needs = list_needs(scenario, periods);
    guint count = count_outliers(needs, few);
    if (count == 0)
        return outliers;

    const struct trace_part whole = scenario.traffic.part;
    g_autoptr(GArray) skips = skips_parse(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        struct skip skip = seconds_around(whole.tasks[needs[i].span.first].arrival_ns,
                                          whole.tasks[needs[i].span.end - 1].arrival_ns);
        g_array_append_val(skips, skip);
    }
    skips_merge(skips);
    struct trace_part rest = whole;
    g_autofree struct trace_task *kept = g_new(struct trace_task, whole.count);
    if (!skips_remove(skips, &rest, kept, NULL))
        return outliers;
    int threads = threads_for(scenario, whole);
    outliers.threads = threads == NO_SIZE ? 0 : threads;
    outliers.threads_without = threads_for(scenario, rest);
    /* Report nothing if skipping the outliers saves few threads. That happens when a backlog builds
     * up over the other periods, although each looks easy alone. */
    if (outliers.threads_without * MORE > threads)
        return (struct outliers){0};
    compare_with_rest(&outliers, whole, rest);
    name_periods(&outliers, needs, count, params);
    return outliers;
}

void outliers_clear(struct outliers *outliers)
{
    g_clear_pointer(&outliers->periods, g_free);
    g_clear_pointer(&outliers->skip, g_free);
}
