#include "results/explain/scoreboard.h"

#include "results/explain/titles.h"

bool scoreboard_cost_matters(const struct ranking *ranking, const char *label)
{
    const struct compared_case *each = ranking_case(ranking, 0);
    const struct ranked_pool *pool = ranking_find(ranking, label);
    return pool && pool->verdict.low > 1 + each->design.margin && !each->pools->former_meaning;
}

static bool any_cost_matters(const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->pool_count; i++)
        if (scoreboard_cost_matters(ranking, ranking->pools[i].label))
            return true;
    return false;
}

static char *join(const char *first, const char *separator, const char *second)
{
    return g_strconcat(first, *second ? separator : "", second, NULL);
}

/* A case that measures latency gets its own section, with one row for each metric. */
static void name_latency_row(struct score_row *row, struct title title)
{
    const struct compared_case *each = ranking_case(row->ranking, 0);
    g_autofree char *head = g_strconcat("Latency ", title.preposition, " ", title.head, NULL);
    row->section = join(head, ": ", title.details);
    row->label =
        g_strdup(row->is_cost                                            ? "CPU per task"
                 : g_str_equal(each->metric.name, METRIC_LATENCY_P50_NS) ? "median"
                 : g_str_equal(each->metric.name, METRIC_LATENCY_P99_NS) ? "99th percentile"
                                                                         : "mean");
}

static void name_row(struct score_row *row, const struct analysis *analysis)
{
    const struct compared_case *each = ranking_case(row->ranking, 0);
    const struct traits *traits = &each->source->traits;
    struct title title = title_in_run(analysis, each, row->ranking->policy);
    bool is_action = traits->topic == TOPIC_CREATION || traits->topic == TOPIC_REJECTION;
    if (each->topic == TOPIC_OVERLOAD) {
        row->section = join(title_of_axis(each), ": ", title.details);
        row->label = g_strdup(title.head);
    } else if (traits->times_tasks && !analysis->metric) {
        name_latency_row(row, title);
    } else if (is_action && !analysis->metric) {
        /* title.head names the timed action, such as "starting a thread". */
        row->section = g_strdup(title.head);
        *row->section = g_ascii_toupper(*row->section);
        row->label = g_strdup(*title.details ? title.details : "time");
    } else if (each->topic == TOPIC_CREATION && !analysis->metric) {
        row->section = g_strconcat(title_of_axis(each), ", in ", title.head, NULL);
        row->label = g_strdup(*title.details ? title.details : "time");
    } else {
        row->section = g_strdup(title_of_axis(each));
        row->label = join(title.head, ", ", title.details);
    }
    title_clear(&title);
}

/* Two cases can have the same title, as when one sets a key to its default. The later row then
 * also shows its case's full name. */
static void make_label_distinct(struct score_row *row, const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const struct score_row *earlier = &g_array_index(rows, struct score_row, i);
        if (g_str_equal(earlier->section, row->section) &&
            g_str_equal(earlier->label, row->label)) {
            g_autofree char *label = row->label;
            row->label = g_strdup_printf("%s (%s)", label, ranking_case(row->ranking, 0)->name);
            return;
        }
    }
}

static void add_rows(GArray *rows, const struct analysis *analysis,
                     const struct compared_case *each, bool is_cost)
{
    for (guint i = 0; each && i < each->rankings->len; i++) {
        struct score_row row = {.ranking = ranking_at(each->rankings, i), .is_cost = is_cost};
        if (is_cost && !any_cost_matters(row.ranking))
            continue;
        name_row(&row, analysis);
        make_label_distinct(&row, rows);
        /* Insert the row after the last one of its section. */
        guint at = rows->len;
        while (at > 0 &&
               !g_str_equal(g_array_index(rows, struct score_row, at - 1).section, row.section))
            at--;
        g_array_insert_val(rows, at ? at : rows->len, row);
    }
}

static void add_case(GArray *rows, const struct analysis *analysis,
                     const struct compared_case *each)
{
    if (analysis->metric || !each->source->traits.times_tasks) {
        add_rows(rows, analysis, each, false);
        return;
    }
    if (each != each->views[VIEW_P99])
        add_rows(rows, analysis, each, false);
    if (each->topic == TOPIC_OVERLOAD) {
        add_rows(rows, analysis, each->views[VIEW_RECOVERY], false);
        return;
    }
    add_rows(rows, analysis, each->views[VIEW_MEDIAN], false);
    add_rows(rows, analysis, each->views[VIEW_P99], false);
    add_rows(rows, analysis, each->views[VIEW_CPU], true);
}

static void clear_row(void *row)
{
    g_free(((struct score_row *)row)->section);
    g_free(((struct score_row *)row)->label);
}

GArray *scoreboard_rows(const struct analysis *analysis)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct score_row));
    g_array_set_clear_func(rows, clear_row);
    /* The cases with no topic come last. */
    for (unsigned turn = 1; turn <= TOPICS; turn++)
        for (size_t i = 0; i < analysis->case_count; i++)
            if (analysis->cases[i].topic == turn % TOPICS)
                add_case(rows, analysis, &analysis->cases[i]);
    for (size_t i = 0; i < analysis->case_count && !analysis->metric; i++)
        add_rows(rows, analysis, analysis->cases[i].views[VIEW_MEMORY], true);
    return rows;
}
