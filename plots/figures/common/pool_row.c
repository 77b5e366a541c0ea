#include "plots/figures/common/pool_row.h"

#include "plots/figures/common/caption.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

struct chart_row pool_row(struct chart *chart, const struct shown_pool *shown)
{
    return (struct chart_row){.label = chart_printf(chart, "%s", shown->label),
                              .file = shown->file,
                              .style = shown->style,
                              .remark = "",
                              .value = NAN,
                              .low = NAN,
                              .high = NAN};
}

bool pool_has_value(const struct compared_pool *pool)
{
    return pool->value.count > 0;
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

void pool_column_add(struct chart *chart, const GArray *pools, struct axis axis,
                     const struct quartiles *values)
{
    bool any = false;
    for (guint i = 0; i < pools->len; i++)
        any |= values[i].count > 0;
    if (!any)
        return;
    rows_add_group(chart, axis.title, axis.title, axis.unit);
    for (guint i = 0; i < pools->len; i++) {
        struct chart_row row = pool_row(chart, shown_pool_at(pools, i));
        if (values[i].count) {
            row.value = values[i].median;
            row.low = values[i].low_quartile;
            row.high = values[i].high_quartile;
            row.remark = chart_own(chart, format(axis.unit, row.value), g_free);
        }
        rows_add(chart, row);
    }
}

static void add_caption(struct chart *chart, const struct source *source,
                        const struct source_case *each)
{
    caption_name(chart, each->first, NULL, NULL);
    g_autoptr(GArray) pools = source_shown_pools(source, each, NULL);
    g_autoptr(GString) absent = g_string_new(NULL);
    for (guint i = 0; i < pools->len; i++) {
        const struct shown_pool *shown = shown_pool_at(pools, i);
        caption_add_pool(chart, source, shown);
        enum trial_status status = shown->pool->result->failure.status;
        if (!pool_has_value(shown->pool))
            g_string_append_printf(absent, "%s%s (%s)", absent->len ? ", " : "", shown->label,
                                   status ? status_name(status) : "no value");
    }
    if (absent->len)
        chart_add_note(chart, "Not drawn: %s.", absent->str);
    caption_add_stand_ins(chart, each->first);
}

struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct quantity *columns)
{
    struct chart *chart = rows_new(title, (struct axis){"", UNIT_COUNT}, ROWS_COLUMNS);
    g_autoptr(GArray) pools = source_shown_pools(source, each, pool_has_value);
    g_autofree struct quartiles *values = g_new0(struct quartiles, pools->len);
    for (; columns->axis.title; columns++) {
        for (guint i = 0; i < pools->len; i++)
            values[i] = quantity_of(columns, shown_pool_at(pools, i)->pool);
        pool_column_add(chart, pools, columns->axis, values);
    }
    if (rows_height(chart) == 0) {
        chart_free(chart);
        return NULL;
    }
    add_caption(chart, source, each);
    g_ptr_array_add(charts, chart);
    return chart;
}
