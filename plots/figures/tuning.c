/* What each configuration of a search costs, and what it buys. */
#include "plots/figures/tuning.h"

#include "plots/figures/common/caption.h"
#include "results/model/metrics.h"

#include <math.h>
#include <string.h>

/* A search has many configurations of one pool, which the palette would give one style. */
static const struct style styles[] = {
    {0x0072B2, 6}, {0xD55E00, 4},  {0x009E73, 8}, {0xCC79A7, 12},
    {0x000000, 3}, {0xE69F00, 10}, {0x882255, 5}, {0x56B4E9, 14},
};
const struct style tuning_limit_style = {0x444444, 0};

struct search_view {
    const struct result_set *set;
    const struct tuning_record *record;
    const struct facts *winner; /* This is NULL if nothing met the target. */
    const char *load_key;
    struct tuning_metric metric;
    struct chart *chart;
    struct sweep_line drawn; /* The caption describes these points. */
};

static const char *text_of(const struct facts *facts, const char *key)
{
    const char *text = facts_text(facts, key);
    return text ? text : "";
}

/* Finds a candidate's rows by their name, CASE/LABEL. Returns NULL if there are none. */
static const struct result_pool *result_named(const struct result_set *set, const char *name)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    result_set_list_pools(set, all);
    for (guint i = 0; i < all->len; i++) {
        const struct result_pool *result = all->pdata[i];
        if (g_strcmp0(result->name, name) == 0)
            return result;
    }
    return NULL;
}

/* Returns the quartiles of the candidate's confirmation trials or, if it had none, of its screening
 * trials. */
static struct quartiles judged_quartiles(const struct facts *candidate,
                                         const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_values(result, metric);
    double first_fresh = facts_number(candidate, "first_fresh_round");
    guint screening = 0;
    while (screening < values->len &&
           g_array_index(values, struct round_value, screening).round < first_fresh)
        screening++;
    if (screening < values->len)
        g_array_remove_range(values, 0, screening);
    return quartiles_of(values);
}

/* Chooses the target's first duration or share on time. No other count is chosen, because its limit
 * is often 0, which a logarithmic scale cannot show. */
struct tuning_metric tuning_metric_of(const struct tuning_record *record)
{
    for (guint i = 0; i < record->target->len; i++) {
        const struct facts *clause = &g_array_index(record->target, struct facts, i);
        const char *name = text_of(clause, "metric");
        double limit = facts_number(clause, "limit");
        if (strcmp(name, METRIC_TASKS_ON_TIME) == 0)
            return (struct tuning_metric){
                name, {"% late or rejected", UNIT_COUNT}, true, 100 * (1 - limit)};
        if (metric_describe(name).unit == METRIC_NS)
            return (struct tuning_metric){name, {name, UNIT_DURATION}, false, limit};
    }
    return (struct tuning_metric){.limit = NAN};
}

double tuning_metric_value(const struct tuning_metric *metric, double recorded)
{
    return metric->is_on_time ? 100 * (1 - recorded) : recorded;
}

static struct tuning_metric choose_metric(const struct result_set *set)
{
    struct tuning_metric metric = tuning_metric_of(set->run->tuning);
    const char *headline = result_case_at(set, 0)->traits.headline;
    if (!metric.name && headline) {
        metric.name = headline;
        metric.axis = (struct axis){
            headline, metric_describe(headline).unit == METRIC_NS ? UNIT_DURATION : UNIT_COUNT};
    }
    return metric;
}

static struct quartiles measured(const struct search_view *view, const struct facts *candidate,
                                 const struct result_pool *result)
{
    struct quartiles value = judged_quartiles(candidate, result, view->metric.name);
    if (!view->metric.is_on_time)
        return value;
    double due = result_pool_median(result, METRIC_TASKS_DUE);
    struct quartiles late = value;
    late.low_quartile = tuning_metric_value(&view->metric, value.high_quartile / due);
    late.median = tuning_metric_value(&view->metric, value.median / due);
    late.high_quartile = tuning_metric_value(&view->metric, value.low_quartile / due);
    return late;
}

static double place_of(const struct search_view *view, const struct facts *candidate,
                       const struct result_pool *result)
{
    double x = facts_number(candidate, view->load_key ? "load" : "threads");
    return isnan(x) && result
               ? round(judged_quartiles(candidate, result, METRIC_THREADS_PEAK).median)
               : x;
}

/* Finds or adds the family's curve. Returns NULL once the styles have run out. */
static struct curve *curve_of(struct chart *chart, const char *family)
{
    for (guint i = 0; i < chart->curves->len; i++)
        if (strcmp(chart_curve_at(chart, i)->label, family) == 0)
            return chart_curve_at(chart, i);
    if (chart->curves->len < G_N_ELEMENTS(styles))
        return chart_add_curve(chart, family, styles[chart->curves->len], 0);
    chart_add_note(chart, "Only %zu of the lines are drawn.", G_N_ELEMENTS(styles));
    return NULL;
}

static void add_candidate(struct search_view *view, const struct facts *candidate)
{
    if (!(facts_number(candidate, "trials") > 0))
        return;
    const struct result_pool *result = result_named(view->set, facts_text(candidate, "name"));
    double x = place_of(view, candidate, result);
    const char *family = text_of(candidate, "family");
    struct curve *curve = result && x >= 0 && isfinite(x) ? curve_of(view->chart, family) : NULL;
    if (!curve)
        return;
    g_array_append_vals(view->drawn.steps, &(struct sweep_step){.x = x, .result = result}, 1);
    chart_add_point(curve->points[0], x, measured(view, candidate, result));
    chart_add_point(curve->points[1], x,
                    judged_quartiles(candidate, result, METRIC_CPU_TIME_PER_TASK_NS));
    if (facts_switch(candidate, "rejected") && !view->metric.is_on_time)
        chart_add_note(view->chart, "%s rejected tasks; only those that ran have a latency.",
                       family);
    if (facts_switch(candidate, "backlog_grew"))
        chart_add_note(view->chart, "%s is overloaded at %g, where a longer trial would be worse.",
                       family, x);
}

/* Draws the candidate's worst simulated minute, on a separate curve from its measurements. */
static void add_simulated(struct search_view *view, const struct facts *candidate)
{
    /* A point this many times over the limit is left out, or it would flatten the others. */
    const double far_miss = 10;
    g_autofree char *key = g_strconcat("simulated_", view->metric.name, NULL);
    g_autofree char *label = g_strconcat(text_of(candidate, "family"), ", simulated", NULL);
    double x = place_of(view, candidate, NULL),
           y = tuning_metric_value(&view->metric, facts_number(candidate, key));
    if (!(x >= 0 && isfinite(x) && y >= 0 && y < far_miss * view->metric.limit))
        return;
    struct curve *curve = curve_of(view->chart, label);
    if (curve)
        chart_add_point(curve->points[0], x, (struct quartiles){1, y, y, y});
    chart_add_note(view->chart, "A simulated point is the worst minute of the traffic.");
}

static void add_limit(const struct search_view *view)
{
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < view->chart->curves->len; i++) {
        const GArray *points = chart_curve_at(view->chart, i)->points[0];
        for (guint j = 0; j < points->len; j++) {
            least = fmin(least, g_array_index(points, struct point, j).x);
            most = fmax(most, g_array_index(points, struct point, j).x);
        }
    }
    if (!(view->metric.limit > 0) || least > most)
        return;
    struct curve *curve = chart_add_curve(view->chart, "target", tuning_limit_style, 0);
    struct quartiles limit = {1, view->metric.limit, view->metric.limit, view->metric.limit};
    curve->guide = true;
    chart_add_point(curve->points[0], least == most ? least * 0.9 : least, limit);
    chart_add_point(curve->points[0], least == most ? most * 1.1 : most, limit);
}

static void add_caption(struct search_view *view, const struct source *source)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_ptr_array_add(lines, &view->drawn);
    /* Each configuration has its own size, so the case's workers say nothing. */
    caption_add_conditions(view->chart, &(struct swept_cases){.sets = source->sets, .lines = lines},
                           view->drawn.file, false);
    view->chart->subtitle = g_strdup(text_of(&view->record->search, "workload"));
    if (!view->winner) {
        chart_add_finding(view->chart, "Nothing was shown to meet the target.");
        return;
    }
    double x =
        place_of(view, view->winner, result_named(view->set, facts_text(view->winner, "name")));
    chart_add_finding(view->chart, "%s meets the target.", text_of(view->winner, "spec"));
    if (x >= 0 && isfinite(x) && view->load_key)
        chart_add_mark(view->chart, x, "Highest that meets the target: %s=%g", view->load_key, x);
    else if (x >= 0 && isfinite(x))
        chart_add_mark(view->chart, x, "Cheapest that meets the target: %s",
                       text_of(view->winner, "spec"));
}

static void fill(struct search_view *view, const struct source *source)
{
    struct chart *chart = view->chart;
    chart->a_case = result_case_at(view->set, 0);
    chart->panels = 2;
    chart->y[0] = view->metric.axis;
    chart->y[1] = (struct axis){"CPU time per task", UNIT_DURATION};
    if (view->winner)
        curve_of(chart, text_of(view->winner, "family"));
    for (guint i = 0; i < view->record->candidates->len; i++) {
        const struct facts *candidate = &g_array_index(view->record->candidates, struct facts, i);
        if (!source_shows(source, text_of(candidate, "pool")))
            continue;
        add_candidate(view, candidate);
        add_simulated(view, candidate);
    }
    for (guint i = 0; i < chart->curves->len; i++)
        for (guint panel = 0; panel < chart->panels; panel++)
            chart_sort_points(chart_curve_at(chart, i)->points[panel]);
    add_limit(view);
    add_caption(view, source);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    for (guint file = 0; file < source->sets->len; file++) {
        const struct result_set *set = result_set_at(source->sets, file);
        const struct tuning_record *record = set->run->tuning;
        if (!record || set->cases->len == 0)
            continue;
        struct search_view view = {
            .set = set,
            .record = record,
            .winner = record->winner.count ? &record->winner : NULL,
            .load_key = facts_text(&record->search, "load_key"),
            .metric = choose_metric(set),
        };
        if (!view.metric.name)
            continue;
        g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct sweep_step));
        view.drawn = (struct sweep_line){.set = set, .file = file, .steps = steps};
        view.chart = view.load_key ? chart_new("Load against the target",
                                               (struct axis){view.load_key, UNIT_COUNT})
                                   : chart_new(figure->title, figure->x);
        fill(&view, source);
        chart_keep_or_free(charts, view.chart);
    }
}

const struct figure figure_tuning = {
    .name = "tuning",
    .title = "Cost against the target",
    .needs = "'poolbench tune' in place of 'poolbench run'",
    .reading = "A point under the band is within the limit; the dashed line is the one that was "
               "confirmed.",
    .x = {"Threads", UNIT_COUNT},
    .build = build,
};
