#include "plots/figures/common/finding.h"

#include "results/base/units.h"
#include "results/explain/phrases.h"

#include <math.h>

char *finding_list(const GPtrArray *names)
{
    GString *list = g_string_new(NULL);
    phrase_list(list, names, G_MAXUINT);
    return g_string_free(list, FALSE);
}

char *finding_ratio(double ratio)
{
    return ratio > 0.5 && ratio < 2 ? g_strdup_printf("%.2f", ratio) : units_ratio(ratio);
}

static const char *measure_of(const struct compared_case *each)
{
    if (g_str_equal(each->metric.name, METRIC_REAL_TIME))
        return each->pools[0].owner->traits.times_tasks ? "mean latency" : "time";
    if (g_str_equal(each->metric.name, METRIC_LATENCY_P99_NS))
        return "p99 latency";
    return each->metric.unit == METRIC_BYTES ? "memory" : each->metric.name;
}

/* How far behind the first the others are. */
static void append_rest(GString *text, const struct compared_case *each, const GPtrArray *rest)
{
    double least = INFINITY;
    const struct ranked_pool *last = rest->pdata[0];
    for (guint i = 0; i < rest->len; i++) {
        const struct ranked_pool *pool = rest->pdata[i];
        least = fmin(least, pool->verdict.ratio);
        last = pool->verdict.ratio > last->verdict.ratio ? pool : last;
    }
    if (!isfinite(least + last->verdict.ratio))
        return;
    g_autofree char *from = finding_ratio(least);
    g_autofree char *to = finding_ratio(last->verdict.ratio);
    if (rest->len == 1)
        g_string_append_printf(text, "; %s takes %s times the %s", last->label, to,
                               measure_of(each));
    else
        g_string_append_printf(text, "; the others take %s to %s times the %s (most for %s)", from,
                               to, measure_of(each), last->label);
}

static void append_order(GString *text, const struct source *source,
                         const struct compared_case *each, const struct topic_ranking *ranking)
{
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    int first = 0;
    bool tied = true;
    for (size_t i = 0; ranking && i < ranking->pool_count; i++) {
        struct ranked_pool *pool = &ranking->pools[i];
        if (pool->cases == 0 || !source_shows(source, pool->label))
            continue;
        first = first ? first : pool->rank;
        tied &= pool->rank != first || i == 0 || pool->verdict.kind == VERDICT_EQUIVALENT;
        if (pool->rank == first)
            g_ptr_array_add(leaders, (char *)pool->label);
        else
            g_ptr_array_add(rest, pool);
    }
    g_autofree char *names = finding_list(leaders);
    if (leaders->len + rest->len < 2)
        g_string_append(text, "there are no two pools to rank");
    else if (rest->len == 0)
        g_string_append_printf(text, "the pools %s on their %s",
                               tied ? "tie" : "cannot yet be told apart", measure_of(each));
    else if (leaders->len > 1)
        g_string_append_printf(
            text, tied ? "%s tie for the lead" : "the lead is undecided among %s", names);
    else
        g_string_append_printf(text, "%s leads", names);
    /* The ratios are to the first pool, so they mean nothing if it is not drawn. */
    if (ranking && rest->len && source_shows(source, ranking->pools[0].label))
        append_rest(text, each, rest);
}

static void add_sentence(struct chart *chart, const struct source *source, guint file,
                         const struct compared_case *each, const char *place)
{
    g_autofree char *opening = source_label(source->sets, file, place);
    g_autoptr(GString) text = g_string_new(NULL);
    struct topic_ranking *ranking = ranking_of_case(source->comparisons->pdata[file], each);
    append_order(text, source, each, ranking);
    g_clear_pointer(&ranking, topic_ranking_free);
    chart_add_finding(chart, "%s, %s.", opening, text->str);
}

void finding_add_case(struct chart *chart, const struct source *source,
                      const struct source_case *each, const char *opening)
{
    for (guint file = 0; file < source->sets->len; file++)
        if (each->in_file[file])
            add_sentence(chart, source, file, each->in_file[file], opening);
}

static void add_step(struct chart *chart, const struct source *source, guint file, const char *key,
                     const struct sweep_step *step)
{
    g_autofree char *place =
        key ? g_strdup_printf("At %s=%s", key, step->text) : g_strdup("In this case");
    add_sentence(chart, source, file, step->each, place);
}

void finding_add_sweep(struct chart *chart, const struct source *source,
                       const struct swept_cases *sweep)
{
    for (guint file = 0; file < source->sets->len; file++) {
        const struct sweep_line *longest = NULL;
        for (guint i = 0; i < sweep->lines->len; i++) {
            const struct sweep_line *line = sweep->lines->pdata[i];
            if (line->file == file && (!longest || line->steps->len > longest->steps->len))
                longest = line;
        }
        if (longest)
            add_step(chart, source, file, sweep->key, sweep_step_at(longest, 0));
        if (longest && longest->steps->len > 1)
            add_step(chart, source, file, sweep->key,
                     sweep_step_at(longest, longest->steps->len - 1));
    }
}
