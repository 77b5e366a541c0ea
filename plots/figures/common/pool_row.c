#include "plots/figures/common/pool_row.h"

#include "plots/figures/common/caption.h"
#include "plots/figures/common/finding.h"

#include <math.h>

struct chart_row pool_row(const struct source *source, GHashTable *palette,
                          const struct shown_pool *shown)
{
    return (struct chart_row){.label = source_pool_label(source, shown),
                              .file = shown->file,
                              .style = palette_style(palette, shown->pool->label),
                              .value = NAN,
                              .low = NAN,
                              .high = NAN};
}

static struct quartiles value_of(const struct pool_column *column, const struct compared_pool *pool)
{
    if (column->measure)
        return column->measure(pool->set, pool->result);
    return comparison_figure(pool->result, column->metric);
}

static char *format(enum unit unit, double value)
{
    g_autofree char *ratio = finding_ratio(value);
    if (unit == UNIT_RATIO)
        return g_strconcat(ratio, "x", NULL);
    return metric_format(unit == UNIT_DURATION ? METRIC_NS
                         : unit == UNIT_BYTES  ? METRIC_BYTES
                                               : METRIC_COUNT,
                         value);
}

static void add_column(struct chart *chart, const struct source *source, const GArray *pools,
                       const struct pool_column *column)
{
    const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, 0);
    bool any = false;
    for (guint i = 0; i < pools->len; i++)
        any |= value_of(column, shown[i].pool).count > 0;
    if (!any)
        return;
    struct axis axis = column->axis;
    rows_add_group(chart, axis.title, axis.title, axis.unit);
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint i = 0; i < pools->len; i++) {
        struct quartiles value = value_of(column, shown[i].pool);
        struct chart_row row = pool_row(source, palette, &shown[i]);
        if (value.count) {
            row.value = value.median;
            row.low = value.low_quartile;
            row.high = value.high_quartile;
        }
        row.remark = value.count ? format(axis.unit, value.median) : g_strdup("");
        rows_add(chart, row);
    }
}

struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct pool_column *columns)
{
    struct chart *chart = rows_new(title, (struct axis){"", UNIT_COUNT}, ROWS_COLUMNS);
    g_autoptr(GArray) pools = caption_add_case(chart, source, each);
    if (pools->len == 0) {
        chart_free(chart);
        return NULL;
    }
    struct metric own = g_array_index(pools, struct shown_pool, 0).each->metric;
    add_column(chart, source, pools,
               &(struct pool_column){{own.name, chart_unit_of(own)}, own.name, NULL});
    for (; columns->axis.title; columns++)
        add_column(chart, source, pools, columns);
    finding_add_case(chart, source, each, "In this case");
    g_ptr_array_add(charts, chart);
    return chart;
}
