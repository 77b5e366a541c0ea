#include "plots/draw/forms/rows.h"

#include "plots/draw/scale.h"
#include "plots/draw/text.h"
#include "results/stats/verdict.h"

#include <math.h>

static char *explain(const struct chart *chart)
{
    enum rows_kind kind = ((const struct rows *)chart->content)->kind;
    if (kind == ROWS_RATIOS)
        return g_strdup_printf("Markers are medians of the pool over the baseline in the same "
                               "round, and bars are %g%% intervals. The grey band is within %g%% "
                               "of the baseline.",
                               100 * (1 - VERDICT_RISK), 100 * chart->margin);
    if (kind == ROWS_ROUNDS)
        return g_strdup("Each dot is a round, from the first at the top of its row to the last at "
                        "the bottom. The line is the median, and the box spans the quartiles.");
    if (kind == ROWS_RANKS)
        return g_strdup_printf(
            "A number is the pool's figure over the best pool's. \"Best\" includes "
            "ties within %g%%, and ? marks what is too noisy to tell from the "
            "best. An empty cell is not ranked.",
            100 * chart->margin);
    return g_strdup("Markers are medians over the rounds, and bars span the quartiles. Each column "
                    "has its own log scale, on which 0 has no marker.");
}

static void write_csv(GString *csv, const struct chart *chart)
{
    const struct rows *rows = chart->content;
    g_string_append(csv, "group,series,file,statistic,round,unit,value,low,high,remark\n");
    for (guint i = 0; i < rows->groups->len; i++) {
        const struct row_group *group = group_at(rows, i);
        const char *unit = scale_unit_name(group->unit);
        for (guint j = 0; j < group->rows->len; j++) {
            const struct chart_row *row = row_at(group, j);
            text_append_csv_row(csv, "ssgsgsgggs", group->name, row->label, row->file + 1.0,
                                rows->kind == ROWS_RATIOS || rows->kind == ROWS_RANKS ? "ratio"
                                                                                      : "median",
                                NAN, unit, row->value, row->low, row->high, row->remark);
            if (row->rank)
                text_append_csv_row(csv, "ssgsgsgggs", group->name, row->label, row->file + 1.0,
                                    "rank", NAN, "count", (double)row->rank, NAN, NAN, "");
            for (guint k = 0; row->rounds && k < row->rounds->len; k++) {
                struct round_value each = g_array_index(row->rounds, struct round_value, k);
                text_append_csv_row(csv, "ssgsgsgggs", group->name, row->label, row->file + 1.0,
                                    "round", (double)each.round, unit, each.value, NAN, NAN, "");
            }
        }
    }
}

struct chart *rows_new(const char *title, struct axis x, enum rows_kind kind)
{
    static const struct chart_form form = {row_layout_draw, write_csv, .explain = explain};
    static const struct chart_form ranks = {rank_grid_draw, write_csv, .explain = explain};
    struct chart *chart = chart_new(title, x);
    struct rows rows = {kind, chart_array(chart, sizeof(struct row_group))};
    chart->form = kind == ROWS_RANKS ? &ranks : &form;
    chart->content = chart_own(chart, g_memdup2(&rows, sizeof rows), g_free);
    return chart;
}

void rows_add_group(struct chart *chart, const char *name, const char *heading, enum unit unit)
{
    struct row_group group = {name, heading, unit, chart_array(chart, sizeof(struct chart_row))};
    g_array_append_val(((struct rows *)chart->content)->groups, group);
}

void rows_add(struct chart *chart, struct chart_row row)
{
    const struct rows *rows = chart->content;
    g_array_append_val(group_at(rows, rows->groups->len - 1)->rows, row);
}

guint rows_height(const struct chart *chart)
{
    const struct rows *rows = chart->content;
    guint length = 0;
    for (guint i = 0; i < rows->groups->len; i++)
        length += group_at(rows, i)->rows->len + (rows->kind == ROWS_RATIOS ? 1 : 2);
    return length;
}
