#include "plots/figures/common/pool_row.h"

#include "plots/figures/common/caption.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

struct chart_row pool_row(const struct source *source, GHashTable *palette,
                          const struct shown_pool *shown)
{
    return (struct chart_row){.label = source_label(source->sets, shown->file, shown->pool->label),
                              .file = shown->file,
                              .style = palette_style(palette, shown->pool->label),
                              .value = NAN,
                              .low = NAN,
                              .high = NAN};
}

static char *format(enum unit unit, double value)
{
    g_autofree char *ratio = units_short_ratio(value);
    if (unit == UNIT_RATIO)
        return g_strconcat(ratio, "x", NULL);
    return metric_format(unit == UNIT_DURATION ? METRIC_NS
                         : unit == UNIT_BYTES  ? METRIC_BYTES
                                               : METRIC_COUNT,
                         value);
}

void pool_column_add(struct chart *chart, const struct source *source, const GArray *pools,
                     struct axis axis, const struct quartiles *values)
{
    bool any = false;
    for (guint i = 0; i < pools->len; i++)
        any |= values[i].count > 0;
    if (!any)
        return;
    rows_add_group(chart, axis.title, axis.title, axis.unit);
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint i = 0; i < pools->len; i++) {
        struct chart_row row =
            pool_row(source, palette, &g_array_index(pools, struct shown_pool, i));
        if (values[i].count) {
            row.value = values[i].median;
            row.low = values[i].low_quartile;
            row.high = values[i].high_quartile;
        }
        row.remark = values[i].count ? format(axis.unit, values[i].median) : g_strdup("");
        rows_add(chart, row);
    }
}

struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct quantity *columns)
{
    struct chart *chart = rows_new(title, (struct axis){"", UNIT_COUNT}, ROWS_COLUMNS);
    g_autoptr(GArray) pools = caption_add_case(chart, source, each);
    g_autofree struct quartiles *values = g_new0(struct quartiles, pools->len);
    for (; columns->axis.title; columns++) {
        for (guint i = 0; i < pools->len; i++)
            values[i] = quantity_of(columns, g_array_index(pools, struct shown_pool, i).pool);
        pool_column_add(chart, source, pools, columns->axis, values);
    }
    if (rows_length(chart) == 0) {
        chart_free(chart);
        return NULL;
    }
    caption_add_stand_ins(chart, each->first);
    g_ptr_array_add(charts, chart);
    return chart;
}
