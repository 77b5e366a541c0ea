#include "harness/trial/timings.h"

#include "results/base/json_fields.h"
#include "workloads/runtime/ledger.h"

static void put_timing(json_object *row, const char *name, const char *statistic, double ns)
{
    g_autofree char *key = g_strconcat(name, "_", statistic, "_ns", NULL);
    field_put_number(row, key, ns);
}

/* Frees the histogram. With no `histograms` to keep it in, the row gets only its mean and tail. */
static void report(const char *name, struct histogram *histogram, json_object *row,
                   json_object *histograms)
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
        put_timing(row, name, "mean", histogram_mean(histogram));
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            if (histograms || points[i].always)
                put_timing(row, name, points[i].name,
                           (double)histogram_percentile(histogram, points[i].percentile));
        g_autofree char *encoded = histograms ? histogram_encode(histogram) : NULL;
        if (encoded)
            field_put_text(histograms, name, encoded);
    }
    histogram_free(histogram);
}

static void report_ideal_queue(const struct workload_setting *setting, json_object *row,
                               json_object *histograms)
{
    struct ideal_queue queue = {workload_ideal_workers(setting), setting->params.clients,
                                setting->params.gap_ns};
    struct histogram *wait = histogram_new(), *latency = histogram_new();
    if (service_log_replay(queue, wait, latency))
        field_put_count(row, "ideal_workers", queue.workers);
    report("ideal_wait", wait, row, histograms);
    report("ideal_latency", latency, row, histograms);
}

static void report_classes(const struct key_distribution *mix, json_object *row,
                           json_object *histograms)
{
    for (int i = 0; i < mix->class_count; i++) {
        g_autofree char *tasks = g_strconcat("class_", mix->classes[i].name, "_tasks", NULL);
        g_autofree char *name = g_strconcat("class_", mix->classes[i].name, "_latency", NULL);
        struct histogram *latency = ledger_timings(TIMING_CLASS_LATENCY + i);
        field_put_count(row, tasks, histogram_count(latency));
        report(name, latency, row, histograms);
    }
}

void timings_report(const struct workload_setting *setting, json_object *row,
                    json_object *histograms)
{
    report("wait", ledger_timings(TIMING_WAIT), row, histograms);
    report("service", ledger_timings(TIMING_SERVICE), row, histograms);
    struct histogram *latency = ledger_timings(TIMING_LATENCY);
    field_put_count(row, "tasks_timed", histogram_count(latency));
    report("latency", latency, row, histograms);
    report("submit_lag", ledger_timings(TIMING_SUBMIT_LAG), row, NULL);
    report_ideal_queue(setting, row, histograms);
    report_classes(workload_mix(&setting->params), row, histograms);
}
