/* Where latency takes off as arrivals come faster. */
#include "plots/caption.h"
#include "plots/figure.h"

static struct summary p50(const struct result_set *set, const struct result_series *series)
{
    (void)set;
    return result_series_summary(series, "latency_p50_ns");
}

static struct summary p99(const struct result_set *set, const struct result_series *series)
{
    (void)set;
    return result_series_summary(series, "latency_p99_ns");
}

static bool fill(struct chart *chart, const struct sweep *sweep)
{
    sweep_add_panel(sweep, chart, (struct axis){"p99 latency", UNIT_DURATION}, p99);
    sweep_add_panel(sweep, chart, (struct axis){"p50 latency", UNIT_DURATION}, p50);
    caption_add_rejections(chart, sweep);
    return true;
}

const struct figure figure_latency_load = {
    .name = "latency-load",
    .title = "Latency against offered load",
    .needs = "--workload open --sweep rate=1000,10000,100000",
    .x = {"Tasks offered per second", UNIT_COUNT},
    .queries = {{.workload = "open", .key = "rate"}},
    .fill = fill,
};
