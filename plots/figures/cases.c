/* Two figures that list every case of a workload, pool by pool: the ratios, and the rounds. */
#include "plots/figures/common/caption.h"
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"
#include "results/explain/sentences.h"
#include "results/explain/titles.h"
#include "results/print/wording.h"

#include <math.h>

struct listing {
    enum rows_kind kind;
    guint most_rows; /* This many rows fill about one page. Further cases go in another chart. */
    /* Makes a case's heading. The figure passes a title and a metric in words, and the CSV file
     * passes their exact names. */
    char *(*heading)(const struct compared_case *each, const char *name, const char *metric);
    /* Scores how remarkable a row is. The chart's finding describes the row with the top score. */
    double (*weigh)(const struct compared_pool *pool);
    void (*describe)(GString *text, const struct analysis *analysis,
                     const struct compared_pool *pool);
    /* Fills in what is particular to the figure. `first` is the case that gave the heading. */
    void (*fill)(struct chart_row *row, const struct shown_pool *shown,
                 const struct compared_case *first);
};

static char *ratio_heading(const struct compared_case *each, const char *name, const char *metric)
{
    return g_strdup_printf("%s: %s against %s", name, metric, each->baseline);
}

static void fill_ratio(struct chart_row *row, const struct shown_pool *shown,
                       const struct compared_case *first)
{
    const struct compared_pool *pool = shown->pool;
    if (g_strcmp0(shown->each->baseline, first->baseline) != 0) {
        g_autofree char *label = row->label;
        row->label = g_strdup_printf("%s against %s", label, shown->each->baseline);
    }
    row->value = pool->verdict.ratio;
    row->low = pool->verdict.low;
    row->high = pool->verdict.high;
    g_autofree char *ratio = wording_ratio(pool->verdict);
    row->remark = g_strconcat(ratio, *ratio ? ", " : "", wording_outcome(shown->each, pool), NULL);
}

static char *rounds_heading(const struct compared_case *each, const char *name, const char *metric)
{
    (void)each;
    return g_strdup_printf("%s: %s", name, metric);
}

static void fill_rounds(struct chart_row *row, const struct shown_pool *shown,
                        const struct compared_case *first)
{
    (void)first;
    const struct compared_pool *pool = shown->pool;
    if (pool->value.count == 0) {
        row->remark =
            g_strdup(pool->result->failure.status ? wording_outcome(shown->each, pool) : "none");
        return;
    }
    row->value = pool->value.median;
    row->low = pool->value.low_quartile;
    row->high = pool->value.high_quartile;
    row->rounds = result_pool_values(pool->result, shown->each->metric.name);
    g_autofree char *median = wording_median(shown->each, pool);
    row->remark = g_strconcat(median, pool->humps.low > 0 ? ", two humps" : "", NULL);
}

/* Any difference scores higher than an undecided verdict, which scores higher than a tie. */
static double weigh_ratio(const struct compared_pool *pool)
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

static double weigh_spread(const struct compared_pool *pool)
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
        place, pool->label, weigh_spread(pool));
}

/* Holds a chart while its rows are being added. */
struct sheet {
    struct chart *chart;
    const struct source *source;
    const struct listing *listing;
    /* The pool with the top score so far, or NULL if no row is worth describing. */
    const struct compared_pool *remarkable;
};

static void finish_sheet(void *data)
{
    struct sheet *sheet = data;
    if (sheet->remarkable) {
        guint file = source_file_of(sheet->source, sheet->remarkable->each);
        GString *text = g_string_new(NULL);
        sheet->listing->describe(text, source_answer(sheet->source, file)->analysis,
                                 sheet->remarkable);
        finding_add_text(sheet->chart, sheet->source, file, text);
    }
    g_free(sheet);
}

/* Returns the pools that get a row. The array is empty if no row would have anything to draw. */
static GArray *listed_pools(const struct source *source, const struct source_case *each,
                            enum rows_kind kind)
{
    GArray *pools = source_shown_pools(source, each);
    bool any = false;
    for (guint i = pools->len; i-- > 0;) {
        const struct compared_pool *pool = g_array_index(pools, struct shown_pool, i).pool;
        any |= kind == ROWS_RATIOS ? !isnan(pool->verdict.ratio) : pool->value.count > 0;
        if (kind == ROWS_RATIOS && pool->baseline)
            g_array_remove_index(pools, i);
    }
    return g_array_set_size(pools, any ? pools->len : 0);
}

static void add_case(struct sheet *sheet, const struct source *source, GHashTable *palette,
                     const GArray *pools, const struct listing *listing)
{
    struct chart *chart = sheet->chart;
    const struct compared_case *first = g_array_index(pools, struct shown_pool, 0).each;
    g_autofree char *title = title_of_case(first->pools[0].owner);
    g_autofree char *name = listing->heading(first, first->name, first->metric.name);
    g_autofree char *heading = listing->heading(first, title, title_of_metric(first));
    rows_add_group(chart, name, heading,
                   listing->kind == ROWS_RATIOS ? UNIT_RATIO : chart_unit_of(first->metric));
    for (guint i = 0; i < pools->len; i++) {
        const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, i);
        struct chart_row row = pool_row(source, palette, shown);
        listing->fill(&row, shown, first);
        rows_add(chart, row);
        if (listing->weigh(shown->pool) >
            (sheet->remarkable ? listing->weigh(sheet->remarkable) : -1))
            sheet->remarkable = shown->pool;
        caption_add_pool(chart, source, shown);
        if (listing->kind == ROWS_RATIOS && !isnan(row.value) && isnan(row.low))
            chart_add_note(chart, "A ratio without a bar has too few rounds for an interval.");
    }
}

static void list_cases(GPtrArray *charts, const struct figure *figure, const struct source *source,
                       const struct listing *listing)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    g_autoptr(GHashTable) sheets =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, finish_sheet);
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source_case_at(source, i);
        g_autoptr(GArray) pools = listed_pools(source, each, listing->kind);
        if (pools->len == 0)
            continue;
        struct sheet *sheet = g_hash_table_lookup(sheets, each->first->id.workload);
        if (!sheet || rows_length(sheet->chart) + pools->len > listing->most_rows) {
            sheet = g_new(struct sheet, 1);
            *sheet = (struct sheet){rows_new(figure->title, figure->x, listing->kind), source,
                                    listing, NULL};
            sheet->chart->a_case = each->first;
            sheet->chart->subtitle = g_strdup(each->first->id.workload);
            sheet->chart->margin = source_margin(source);
            g_hash_table_insert(sheets, (char *)each->first->id.workload, sheet);
            g_ptr_array_add(charts, sheet->chart);
        }
        add_case(sheet, source, palette, pools, listing);
    }
}

static void build_forest(GPtrArray *charts, const struct figure *figure,
                         const struct source *source)
{
    list_cases(
        charts, figure, source,
        &(struct listing){ROWS_RATIOS, 32, ratio_heading, weigh_ratio, describe_ratio, fill_ratio});
}

static void build_rounds(GPtrArray *charts, const struct figure *figure,
                         const struct source *source)
{
    list_cases(charts, figure, source,
               &(struct listing){ROWS_ROUNDS, 28, rounds_heading, weigh_spread, describe_spread,
                                 fill_rounds});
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
