#include "harness/trial/timings.h"

#include "workloads/runtime/ledger.h"

static const struct {
    const char *name;
    double percentile; /* A percentile of 0 stands for the mean. */
    /* If true, the figure is reported even if the timing's histogram is not saved. */
    bool always;
} points[] = {{"mean", 0, true}, {"p50", 50, false},    {"p90", 90, false},
              {"p99", 99, true}, {"p999", 99.9, false}, {"max", 100, true}};

struct timing {
    char *name;
    bool saved;
    struct histogram *all;
};

struct timings {
    GPtrArray *each; /* Each element is a struct timing. */
    struct facts counts;
};

static void timing_free(void *data)
{
    struct timing *timing = data;
    histogram_free(timing->all);
    g_free(timing->name);
    g_free(timing);
}

struct timings *timings_new(void)
{
    struct timings *timings = g_new0(struct timings, 1);
    timings->each = g_ptr_array_new_with_free_func(timing_free);
    return timings;
}

void timings_free(struct timings *timings)
{
    g_ptr_array_unref(timings->each);
    facts_clear(&timings->counts);
    g_free(timings);
}

static struct timing *timing_named(struct timings *timings, const char *name)
{
    for (guint i = 0; i < timings->each->len; i++)
        if (g_str_equal(((struct timing *)timings->each->pdata[i])->name, name))
            return timings->each->pdata[i];
    struct timing *timing = g_new0(struct timing, 1);
    timing->name = g_strdup(name);
    timing->all = histogram_new();
    g_ptr_array_add(timings->each, timing);
    return timing;
}

static double point_of(const struct histogram *histogram, size_t point)
{
    double percentile = points[point].percentile;
    return percentile > 0 ? (double)histogram_percentile(histogram, percentile)
                          : histogram_mean(histogram);
}

/* Merges and frees the run's histogram. Returns the number of tasks in all runs so far. */
static int64_t add(struct timings *timings, const char *name, struct histogram *run, bool saved)
{
    struct timing *timing = timing_named(timings, name);
    timing->saved = saved;
    histogram_merge(timing->all, run);
    histogram_free(run);
    return histogram_count(timing->all);
}

static void add_ideal_queue(struct timings *timings, const struct workload_setting *setting)
{
    struct ideal_queue queue = workload_ideal_queue(setting);
    struct histogram *wait = histogram_new(), *latency = histogram_new();
    if (service_log_replay(queue, wait, latency))
        facts_put_count(&timings->counts, METRIC_IDEAL_WORKERS, queue.workers);
    add(timings, "ideal_wait", wait, true);
    add(timings, "ideal_latency", latency, true);
}

void timings_add(struct timings *timings, const struct workload_setting *setting)
{
    add(timings, "wait", ledger_timings(TIMING_WAIT), true);
    add(timings, "service", ledger_timings(TIMING_SERVICE), true);
    facts_put_count(&timings->counts, METRIC_TASKS_TIMED,
                    add(timings, "latency", ledger_timings(TIMING_LATENCY), true));
    add(timings, "submit_lag", ledger_timings(TIMING_SUBMIT_LAG), false);
    add_ideal_queue(timings, setting);
    const struct key_distribution *mix = workload_mix(&setting->params);
    for (int i = 0; i < mix->class_count; i++) {
        g_autofree char *tasks = g_strconcat("class_", mix->classes[i].name, "_tasks", NULL);
        g_autofree char *name = g_strconcat("class_", mix->classes[i].name, "_latency", NULL);
        facts_put_count(&timings->counts, tasks,
                        add(timings, name, ledger_timings(TIMING_CLASS_LATENCY + i), true));
    }
}

static void report(const struct timing *timing, struct row *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        g_autofree char *key = g_strconcat(timing->name, "_", points[i].name, "_ns", NULL);
        if (timing->saved || points[i].always)
            facts_put_number(&row->figures, key, point_of(timing->all, i));
    }
    g_autofree char *encoded = timing->saved ? histogram_encode(timing->all) : NULL;
    facts_put_text(&row->histograms, timing->name, encoded);
}

void timings_report(const struct timings *timings, struct row *row)
{
    facts_put_all(&row->figures, &timings->counts);
    for (guint i = 0; i < timings->each->len; i++) {
        const struct timing *timing = timings->each->pdata[i];
        if (histogram_count(timing->all) > 0)
            report(timing, row);
    }
}
