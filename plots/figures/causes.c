/* What the pools did differently, in the case of each workload where a difference is largest. */
#include "plots/figures/common/caption.h"
#include "plots/draw/forms/rows.h"
#include "plots/figures/figure.h"

#include <math.h>

static const struct {
    const char *metric, *heading;
} measures[] = {
    {"cpu_time_per_task_ns", "CPU time per task"},
    {"context_switches_voluntary", "Sleeps per operation"},
    {"context_switches_involuntary", "Preemptions per operation"},
};

/* The size of the largest difference that has a cause to suggest; negative if there is none. */
static double largest_difference(const struct source *source, const struct source_case *each)
{
    g_autoptr(GArray) entries = source_entries(source, each);
    double largest = -1;
    for (guint i = 0; i < entries->len; i++) {
        const struct compared_pool *pool = g_array_index(entries, struct source_entry, i).pool;
        if (*pool->causes)
            largest = fmax(largest, fabs(log(pool->verdict.ratio)));
    }
    return largest;
}

/* A NULL heading means the metric's name. */
static void add_measure(struct chart *chart, const struct source *source, guint index,
                        const char *heading)
{
    g_autoptr(GArray) entries = source_entries(source, source->cases->pdata[index]);
    bool started = false;
    for (guint i = 0; i < entries->len; i++) {
        const struct source_entry *entry = &g_array_index(entries, struct source_entry, i);
        struct metric measure = entry->each->metric;
        struct quartiles value = entry->pool->value;
        if (value.count == 0)
            continue;
        if (!started)
            rows_add_group(chart, heading ? heading : measure.name, chart_unit_of(measure));
        started = true;
        struct row row = rows_start(source, entry);
        row.value = value.median;
        row.low = value.low_quartile;
        row.high = value.high_quartile;
        row.remark = metric_format(measure.unit, value.median);
        rows_add(chart, row);
    }
}

/* measured has the same cases as source, compared on each of the measures. */
static struct chart *chart_of(const struct figure *figure, const struct source *source,
                              struct source *const *measured, guint index)
{
    const struct source_case *each = source->cases->pdata[index];
    struct chart *chart = rows_new(figure->title, figure->x, ROWS_BARS);
    chart->workload = each->workload;
    chart->subtitle = g_strdup(each->name);
    g_autoptr(GArray) entries = source_entries(source, each);
    add_measure(chart, source, index, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        add_measure(chart, measured[i], index, measures[i].heading);
    for (guint i = 0; i < entries->len; i++) {
        const struct source_entry *entry = &g_array_index(entries, struct source_entry, i);
        caption_add_entry(chart, source, entry);
        if (entry->pool->result->status)
            chart_add_finding(chart, "Not drawn: %s (%s).", entry->pool->label,
                              entry->pool->result->status);
    }
    return chart;
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->cases->len; i++) {
        struct source_case *each = source->cases->pdata[i];
        const struct source_case *rival = g_hash_table_lookup(chosen, each->workload);
        if (largest_difference(source, each) > (rival ? largest_difference(source, rival) : -1))
            g_hash_table_insert(chosen, (char *)each->workload, each);
    }
    if (g_hash_table_size(chosen) == 0)
        return;
    struct source *measured[G_N_ELEMENTS(measures)];
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        measured[i] = source_new(source->sets, NULL, measures[i].metric);
        measured[i]->pools = source->pools;
    }
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (g_hash_table_lookup(chosen, each->workload) == each)
            g_ptr_array_add(charts, chart_of(figure, source, measured, i));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        source_free(measured[i]);
}

const struct figure figure_causes = {
    .name = "causes",
    .title = "What the pools did differently",
    .needs = "--pool jdk6 --pool jdk8 --workload saturate --rounds 15",
    .reading = "This is the workload's case with the largest difference. Look for the count that "
               "rises with the time in the first group.",
    .x = {"", UNIT_COUNT},
    .build = build,
};
