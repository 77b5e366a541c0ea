#include "harness/trial/timings.h"

static const struct {
    const char *name;
    double percentile; /* A percentile of 0 stands for the mean. */
    /* If true, the figure is reported even if the timing's histogram is not saved. */
    bool always;
} points[] = {{"mean", 0, true}, {"p50", 50, false},    {"p90", 90, false},
              {"p99", 99, true}, {"p999", 99.9, false}, {"max", 100, true}};

/* Merges and frees the run's histogram. */
static void add(struct timings *timings, int kind, struct histogram *run)
{
    if (!timings->merged[kind])
        timings->merged[kind] = histogram_new();
    histogram_merge(timings->merged[kind], run);
    histogram_free(run);
}

void timings_add(struct timings *timings, const struct workload_setting *setting)
{
    int kinds = TIMING_CLASS_LATENCY + workload_mix(&setting->params)->class_count;
    for (int kind = 0; kind < kinds; kind++)
        add(timings, kind, ledger_timings(kind));
    struct ideal_queue queue = workload_ideal_queue(setting);
    struct histogram *wait = histogram_new(), *latency = histogram_new();
    if (service_log_replay(queue, wait, latency))
        timings->ideal_workers = queue.workers;
    add(timings, TIMING_IDEAL_WAIT, wait);
    add(timings, TIMING_IDEAL_LATENCY, latency);
}

/* Adds the histogram's figures to the row, and also the histogram itself if `saved` is set. */
static void report(const struct histogram *histogram, const char *name, bool saved, struct row *row)
{
    if (histogram_count(histogram) == 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        g_autofree char *key = g_strconcat(name, "_", points[i].name, "_ns", NULL);
        double percentile = points[i].percentile;
        if (saved || points[i].always)
            facts_put_number(&row->figures, key,
                             percentile > 0 ? (double)histogram_percentile(histogram, percentile)
                                            : histogram_mean(histogram));
    }
    g_autofree char *encoded = saved ? histogram_encode(histogram) : NULL;
    facts_put_text(&row->histograms, name, encoded);
}

void timings_report(const struct timings *timings, const struct workload_params *params,
                    struct row *row)
{
    struct histogram *const *merged = timings->merged;
    const struct key_distribution *mix = workload_mix(params);
    facts_put_count(&row->figures, METRIC_TASKS_TIMED, histogram_count(merged[TIMING_LATENCY]));
    if (timings->ideal_workers)
        facts_put_count(&row->figures, METRIC_IDEAL_WORKERS, timings->ideal_workers);
    for (int i = 0; i < mix->class_count; i++) {
        g_autofree char *key = g_strconcat("class_", mix->classes[i].name, "_tasks", NULL);
        facts_put_count(&row->figures, key, histogram_count(merged[TIMING_CLASS_LATENCY + i]));
    }
    report(merged[TIMING_WAIT], "wait", true, row);
    report(merged[TIMING_SERVICE], "service", true, row);
    report(merged[TIMING_LATENCY], "latency", true, row);
    report(merged[TIMING_SUBMIT_LAG], "submit_lag", false, row);
    report(merged[TIMING_IDEAL_WAIT], "ideal_wait", true, row);
    report(merged[TIMING_IDEAL_LATENCY], "ideal_latency", true, row);
    for (int i = 0; i < mix->class_count; i++) {
        g_autofree char *name = g_strconcat("class_", mix->classes[i].name, "_latency", NULL);
        report(merged[TIMING_CLASS_LATENCY + i], name, true, row);
    }
}
