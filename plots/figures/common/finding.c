#include "plots/figures/common/finding.h"

#include "results/explain/titles.h"
#include "results/explain/verdict_sentences.h"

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

static const struct compared_case *seen_by(const struct compared_case *each, enum view view)
{
    return each && view != VIEWS ? each->views[view] : each;
}

static const char *place_of(enum view view)
{
    static const char *const places[VIEWS + 1] = {
        [VIEW_MEDIAN] = "for a typical task", [VIEW_P99] = "in the tail", [VIEW_CPU] = "in cost"};
    return places[view] ? places[view] : "here";
}

void finding_add_view(struct chart *chart, const struct source *source,
                      const struct source_case *each, enum view view)
{
    for (guint file = 0; file < source->sets->len; file++)
        finding_add_case(chart, source, seen_by(each->in_file[file], view), place_of(view));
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
                sweep->key ? title_of_setting(each, sweep->key) : g_strdup(place_of(view));
            if (i == 0 || i + 1 == longest->steps->len)
                finding_add_case(chart, source, seen_by(each, view), place);
        }
    }
}
