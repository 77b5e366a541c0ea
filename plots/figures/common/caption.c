#include "plots/figures/common/caption.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/pool_notes.h"
#include "results/explain/run_conditions.h"
#include "results/explain/titles.h"
#include "results/explain/verdict_sentences.h"

#include <math.h>

/* Returns the pool's own worker count, which may differ from the case's. Returns NAN if the pool
 * has neither a `max` nor a `workers` key. */
static double workers_of(const struct result_pool *result)
{
    return fmax(facts_number(&result->settings.pool_params, "max"),
                facts_number(&result->settings.pool_params, "workers"));
}

static void append_count(GString *text, double least, double most, const char *noun)
{
    if (isnan(most))
        return;
    g_string_append(text, ", ");
    if (least < most)
        g_string_append_printf(text, "%g to ", least);
    g_string_append_printf(text, "%g %s%s", most, noun, most == 1 ? "" : "s");
}

static GString *describe_machine(const GPtrArray *sets, guint file)
{
    const struct result_set *set = result_set_at(sets, file);
    g_autofree char *machine = conditions_machine(set);
    GString *text = g_string_new(NULL);
    if (sets->len > 1)
        g_string_printf(text, "[%u] %s: ", file + 1, set->path);
    return g_string_append(text, machine);
}

void caption_add_conditions(struct chart *chart, const struct swept_cases *sweep, guint file,
                            bool with_workers)
{
    /* The conditions can change along a sweep. For example, more producers leave fewer CPUs for
     * workers, and threads are pinned only while each has a core. */
    double fewest_workers = NAN, most_workers = NAN, fewest_rounds = NAN, most_rounds = NAN;
    bool workers_change = false; /* The count changes along one pool's line. */
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        for (guint j = 0; line->file == file && j < line->steps->len; j++) {
            const struct result_pool *result = sweep_step_at(line, j)->result;
            double workers = workers_of(result);
            workers_change |= fabs(workers - workers_of(sweep_step_at(line, 0)->result)) > 0;
            fewest_workers = fmin(fewest_workers, workers);
            most_workers = fmax(most_workers, workers);
            fewest_rounds = fmin(fewest_rounds, (double)result->rounds);
            most_rounds = fmax(most_rounds, (double)result->rounds);
            if (*result->settings.pin)
                text_list_add_once(policies, result->settings.pin);
        }
    }
    if (!(most_rounds > 0))
        return;
    GString *text = describe_machine(sweep->sets, file);
    if (with_workers)
        append_count(text, fewest_workers, most_workers, "worker");
    for (guint i = 0; i < policies->len; i++)
        g_string_append_printf(text, "%s%s", i == 0 ? ", pinning: " : " or ",
                               text_list_at(policies, i));
    append_count(text, fewest_rounds, most_rounds, "round");
    g_ptr_array_add(chart->sources, g_string_free(text, FALSE));
    if (with_workers && workers_change && g_strcmp0(sweep->key, "workers") != 0)
        chart_add_note(chart, "The number of workers also changes along this sweep.");
    if (policies->len > 1)
        chart_add_note(chart, "The pin policy also changes along this sweep.");
}

void caption_name(struct chart *chart, const struct result_case *each, const char *key,
                  const char *other_key)
{
    chart->a_case = each;
    chart->subtitle = key ? title_of_sweep(&each->id, key, other_key) : title_of_case(each);
    chart->exact = sweeps_name(&each->id, key, other_key);
}

void caption_add_rejections(struct chart *chart, const struct swept_cases *sweep)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        for (guint j = 0; j < line->steps->len; j++) {
            const struct result_pool *result = sweep_step_at(line, j)->result;
            if (result_pool_quartiles(result, METRIC_TASKS_REJECTED).high_quartile > 0)
                chart_add_note(chart, "%s rejected tasks; only those that ran have a latency.",
                               line->label);
        }
    }
}

void caption_add_stand_ins(struct chart *chart, const struct result_case *each)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < each->results->len; i++) {
        const struct result_pool *result = result_pool_at(each, i);
        if (result_pool_total(result, METRIC_STAND_IN) > 0)
            g_ptr_array_add(labels, result->label);
    }
    g_autofree char *names = text_list_join(labels);
    if (labels->len)
        chart_add_note(chart, "On poolbench's stand-in, for lack of a join or a loop: %s.", names);
}

void caption_add_machine(struct chart *chart, const struct source *source, guint file)
{
    g_autofree char *line = g_string_free(describe_machine(source->sets, file), FALSE);
    if (!text_list_has(chart->sources, line))
        g_ptr_array_add(chart->sources, g_steal_pointer(&line));
}

void caption_add_pool(struct chart *chart, const struct source *source,
                      const struct shown_pool *shown)
{
    caption_add_machine(chart, source, shown->file);
    if (shown->pool->verdict.withheld)
        chart_add_note(chart, "Where two pools did different jobs, their verdict is inconclusive.");
    if (shown->pool->former_meaning)
        chart_add_note(chart, "Note that %s.", shown->pool->former_meaning);
    bool counts_lateness = metric_counts_lateness(shown->pool->each->metric.name);
    const struct compared_pool *sides[] = {shown->pool, shown->pool->against};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && sides[i]; i++) {
        const char *label = source_label(source, shown->file, sides[i]->label);
        if (notes_rejected_share(sides[i]) > 0 && !counts_lateness)
            chart_add_note(chart, "%s rejected tasks, which can make it look faster.", label);
        if (sides[i]->overloaded)
            chart_add_note(chart, "The queue of %s grew without limit.", label);
        if (sides[i]->few_samples)
            chart_add_note(chart, "Some of these percentiles rest on too few samples.");
    }
}

void finding_add_text(struct chart *chart, const struct source *source, guint file, GString *text)
{
    if (text->len && source->sets->len > 1)
        chart_add_finding(chart, "[%u] %s", file + 1, text->str);
    else if (text->len)
        chart_add_finding(chart, "%s", text->str);
    g_string_free(text, TRUE);
}

void finding_add_ranking(struct chart *chart, const struct source *source,
                         const struct ranking *ranking, const char *place)
{
    const struct compared_case *each = ranking_case(ranking, 0);
    g_autofree char *own_place = title_as_place(NULL, each, ranking->policy);
    struct ranking *shown = ranking_narrow(ranking, source->pools);
    GString *text = g_string_new(NULL);
    sentence_ranking(text, place ? place : own_place, shown, NULL);
    ranking_free(shown);
    finding_add_text(chart, source, source_file_of(source, each), text);
}

void finding_add_case(struct chart *chart, const struct source *source,
                      const struct compared_case *each, const char *place)
{
    if (!each)
        return;
    const GPtrArray *rankings = each->rankings;
    for (guint i = 0; i < rankings->len; i++)
        finding_add_ranking(chart, source, ranking_at(rankings, i),
                            rankings->len > 1 ? NULL : place);
}

static const struct compared_case *view_of(const struct compared_case *each, enum view view)
{
    return each && view != VIEWS ? each->views[view] : each;
}

static const char *opening_of(enum view view)
{
    static const char *const places[VIEWS + 1] = {
        [VIEW_MEDIAN] = "for a typical task", [VIEW_P99] = "in the tail", [VIEW_CPU] = "in cost"};
    return places[view] ? places[view] : "here";
}

void finding_add_view(struct chart *chart, const struct source *source,
                      const struct source_case *each, enum view view)
{
    for (guint file = 0; file < source->sets->len; file++)
        finding_add_case(chart, source, view_of(each->in_file[file], view), opening_of(view));
}

void finding_add_sweep(struct chart *chart, const struct source *source,
                       const struct swept_cases *sweep, enum view view)
{
    for (guint file = 0; file < source->sets->len; file++) {
        const struct sweep_line *longest = NULL;
        for (guint i = 0; i < sweep->lines->len; i++) {
            const struct sweep_line *line = sweep_line_at(sweep, i);
            if (line->file == file && (!longest || line->steps->len > longest->steps->len))
                longest = line;
        }
        for (guint i = 0; longest && i < longest->steps->len; i++) {
            const struct compared_case *each = sweep_step_at(longest, i)->pool->each;
            g_autofree char *place =
                sweep->key ? title_of_setting(each, sweep->key) : g_strdup(opening_of(view));
            if (i == 0 || i + 1 == longest->steps->len)
                finding_add_case(chart, source, view_of(each, view), place);
        }
    }
}
