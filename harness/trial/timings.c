#include "harness/trial/timings.h"

#include "workloads/runtime/ledger.h"

static void put_timing(struct facts *figures, const char *name, const char *statistic, double ns)
{
    g_autofree char *key = g_strconcat(name, "_", statistic, "_ns", NULL);
    facts_put_number(figures, key, ns);
}

/* Frees the histogram. With no `histograms` to keep it in, the row gets only its mean and tail. */
static void report(const char *name, struct histogram *histogram, struct facts *figures,
                   struct facts *histograms)
{
    static const struct {
        const char *name;
        double percentile;
        bool always;
    } points[] = {{"p50", 50, false},
                  {"p90", 90, false},
                  {"p99", 99, true},
                  {"p999", 99.9, false},
                  {"max", 100, true}};

    if (histogram_count(histogram) > 0) {
        put_timing(figures, name, "mean", histogram_mean(histogram));
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            if (histograms || points[i].always)
                put_timing(figures, name, points[i].name,
                           (double)histogram_percentile(histogram, points[i].percentile));
        g_autofree char *encoded = histograms ? histogram_encode(histogram) : NULL;
        if (encoded)
            facts_put_text(histograms, name, encoded);
    }
    histogram_free(histogram);
}

static void report_ideal_queue(const struct workload_setting *setting, struct facts *figures,
                               struct facts *histograms)
{
    struct ideal_queue queue = workload_ideal_queue(setting);
    struct histogram *wait = histogram_new(), *latency = histogram_new();
    if (service_log_replay(queue, wait, latency))
        facts_put_count(figures, "ideal_workers", queue.workers);
    report("ideal_wait", wait, figures, histograms);
    report("ideal_latency", latency, figures, histograms);
}

static void report_classes(const struct key_distribution *mix, struct facts *figures,
                           struct facts *histograms)
{
    for (int i = 0; i < mix->class_count; i++) {
        g_autofree char *tasks = g_strconcat("class_", mix->classes[i].name, "_tasks", NULL);
        g_autofree char *name = g_strconcat("class_", mix->classes[i].name, "_latency", NULL);
        struct histogram *latency = ledger_timings(TIMING_CLASS_LATENCY + i);
        facts_put_count(figures, tasks, histogram_count(latency));
        report(name, latency, figures, histograms);
    }
}

void timings_report(const struct workload_setting *setting, struct row *row)
{
    struct facts *figures = &row->figures, *histograms = &row->histograms;
    report("wait", ledger_timings(TIMING_WAIT), figures, histograms);
    report("service", ledger_timings(TIMING_SERVICE), figures, histograms);
    struct histogram *latency = ledger_timings(TIMING_LATENCY);
    facts_put_count(figures, METRIC_TASKS_TIMED, histogram_count(latency));
    report("latency", latency, figures, histograms);
    report("submit_lag", ledger_timings(TIMING_SUBMIT_LAG), figures, NULL);
    report_ideal_queue(setting, figures, histograms);
    report_classes(workload_mix(&setting->params), figures, histograms);
}
