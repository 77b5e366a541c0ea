/* Two figures that list every case of a workload, pool by pool: the ratios, and the rounds. */
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"
#include "results/explain/titles.h"
#include "results/explain/verdict_sentences.h"
#include "results/print/table_cells.h"

#include <math.h>

/* Holds what differs between the two figures. */
struct listing {
    enum rows_kind kind;
    guint most_rows; /* This many rows fill about one page. Further cases go in another chart. */
    void (*fill)(struct chart *chart, struct chart_row *row, const struct compared_pool *pool);
    /* The chart's finding describes the row with the highest score. A row that scores -1 is never
     * described. */
    double (*score)(const struct compared_pool *pool);
    void (*describe)(GString *text, const struct analysis *analysis,
                     const struct compared_pool *pool);
};

static void fill_ratio(struct chart *chart, struct chart_row *row, const struct compared_pool *pool)
{
    row->value = pool->verdict.ratio;
    row->low = pool->verdict.low;
    row->high = pool->verdict.high;
    g_autofree char *ratio = cell_ratio(pool->verdict);
    row->remark =
        chart_printf(chart, "%s%s%s", ratio, *ratio ? ", " : "", cell_outcome(pool->each, pool));
    if (!isnan(row->value) && isnan(row->low))
        chart_add_note(chart, "A ratio without a bar has too few rounds for an interval.");
}

static void fill_rounds(struct chart *chart, struct chart_row *row,
                        const struct compared_pool *pool)
{
    if (!pool_has_value(pool)) {
        row->remark = chart_printf(
            chart, "%s", pool->result->failure.status ? cell_outcome(pool->each, pool) : "none");
        return;
    }
    row->value = pool->value.median;
    row->low = pool->value.low_quartile;
    row->high = pool->value.high_quartile;
    row->rounds = chart_own(chart, result_pool_values(pool->result, pool->each->metric.name),
                            (GDestroyNotify)g_array_unref);
    g_autofree char *median = cell_median(pool->each, pool);
    row->remark = chart_printf(chart, "%s%s", median, pool->humps.low > 0 ? ", two humps" : "");
}

/* Any difference scores higher than an undecided verdict, which scores higher than a tie. */
static double score_ratio(const struct compared_pool *pool)
{
    if (verdict_differs(pool->verdict))
        return 2 + fabs(log(pool->verdict.ratio));
    return isnan(pool->verdict.ratio) ? -1 : pool->verdict.kind == VERDICT_INCONCLUSIVE;
}

static void describe_ratio(GString *text, const struct analysis *analysis,
                           const struct compared_pool *pool)
{
    if (verdict_differs(pool->verdict))
        sentence_against_baseline(text, analysis, pool);
    else if (pool->verdict.kind == VERDICT_EQUIVALENT)
        g_string_append(text, "Every pool ties with the baseline.");
    else
        g_string_append(text, "No pool is shown to differ from the baseline.");
}

static double score_spread(const struct compared_pool *pool)
{
    double spread = pool->value.high_quartile / pool->value.low_quartile;
    return pool->value.count > 1 && isfinite(spread) ? spread : -1;
}

static void describe_spread(GString *text, const struct analysis *analysis,
                            const struct compared_pool *pool)
{
    g_autofree char *place = title_as_place(analysis, pool->each, pool->policy);
    g_string_printf(
        text, "The rounds spread most %s for %s, whose upper quartile is %.2f times its lower.",
        place, pool->label, score_spread(pool));
}

static bool is_not_baseline(const struct compared_pool *pool)
{
    return !pool->baseline;
}

/* A chart that is still being filled, and the highest score among its rows. */
struct open_chart {
    struct chart *chart;
    double top_score;
};

static void add_rows(struct open_chart *open, const struct source *source, const GArray *pools,
                     const struct listing *listing)
{
    struct chart *chart = open->chart;
    const struct compared_case *first = shown_pool_at(pools, 0)->pool->each;
    bool ratios = listing->kind == ROWS_RATIOS;
    const char *against = ratios ? chart_printf(chart, " against %s", first->baseline) : "";
    g_autofree char *title = title_of_case(first->source);
    rows_add_group(chart, chart_printf(chart, "%s: %s%s", first->name, first->metric.name, against),
                   chart_printf(chart, "%s: %s%s", title, title_of_metric(first), against),
                   ratios ? UNIT_RATIO : chart_unit_of(first->metric));
    for (guint i = 0; i < pools->len; i++) {
        const struct shown_pool *shown = shown_pool_at(pools, i);
        const struct compared_pool *pool = shown->pool;
        struct chart_row row = pool_row(chart, shown);
        if (ratios && g_strcmp0(pool->each->baseline, first->baseline) != 0)
            row.label = chart_printf(chart, "%s against %s", row.label, pool->each->baseline);
        caption_add_pool(chart, source, shown);
        listing->fill(chart, &row, pool);
        rows_add(chart, row);
        if (listing->score(pool) > open->top_score) {
            open->top_score = listing->score(pool);
            g_clear_pointer(&chart->finding, g_free);
            GString *text = g_string_new(NULL);
            listing->describe(text, source_answer(source, shown->file)->analysis, pool);
            finding_add_text(chart, source, shown->file, text);
        }
    }
}

static void list_cases(GPtrArray *charts, const struct figure *figure, const struct source *source,
                       const struct listing *listing)
{
    bool ratios = listing->kind == ROWS_RATIOS;
    /* Maps each workload to its struct open_chart. */
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source_case_at(source, i);
        g_autoptr(GArray) pools = source_shown_pools(source, each, ratios ? is_not_baseline : NULL);
        bool has_data = false;
        for (guint j = 0; j < pools->len; j++) {
            const struct compared_pool *pool = shown_pool_at(pools, j)->pool;
            has_data |= ratios ? !isnan(pool->verdict.ratio) : pool_has_value(pool);
        }
        if (!has_data)
            continue;
        struct open_chart *open = g_hash_table_lookup(latest, each->first->id.workload);
        if (!open || rows_height(open->chart) + pools->len > listing->most_rows) {
            open = g_new(struct open_chart, 1);
            *open = (struct open_chart){rows_new(figure->title, figure->x, listing->kind), -1};
            open->chart->a_case = each->first;
            open->chart->subtitle = g_strdup(each->first->id.workload);
            open->chart->margin = source_margin(source);
            g_hash_table_insert(latest, (char *)each->first->id.workload, open);
            g_ptr_array_add(charts, open->chart);
        }
        add_rows(open, source, pools, listing);
    }
}

static void build_forest(GPtrArray *charts, const struct figure *figure,
                         const struct source *source)
{
    list_cases(charts, figure, source,
               &(struct listing){ROWS_RATIOS, 32, fill_ratio, score_ratio, describe_ratio});
}

static void build_rounds(GPtrArray *charts, const struct figure *figure,
                         const struct source *source)
{
    list_cases(charts, figure, source,
               &(struct listing){ROWS_ROUNDS, 28, fill_rounds, score_spread, describe_spread});
}

const struct figure figure_forest = {
    .name = "forest",
    .title = "Ratios to the baseline, with their intervals",
    .needs = "--pool jdk6 --pool jdk8 --workload flood",
    .reading = "Left of 1x is better. A bar that crosses 1x does not show a difference, and a bar "
               "inside the grey band is a tie.",
    .x = {"Ratio; left is better", UNIT_RATIO},
    .build = build_forest,
};

const struct figure figure_rounds = {
    .name = "rounds",
    .title = "The distribution of rounds",
    .needs = "--workload flood",
    .reading = "Two clusters in a row mean that the machine or the pool has two states, which one "
               "median cannot describe.",
    .x = {"Time (log scale)", UNIT_DURATION},
    .build = build_rounds,
};
