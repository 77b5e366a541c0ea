/* Writes the report's sections on how the two JDK designs differ. Each section has a few figures of
 * its own. */
#include "plots/report/parts.h"
#include "results/analysis/sweeps.h"

/* Whether the chart shows the case `each`. A chart of a sweep shows every case that differs from
 * chart->a_case only in the swept key. */
static bool shows(const struct figure *figure, const struct chart *chart,
                  const struct compared_case *each)
{
    if (!chart->a_case)
        return false;
    g_autofree char *own = sweeps_name(&chart->a_case->id, figure->query.key, NULL);
    g_autofree char *wanted = sweeps_name(&each->source->id, figure->query.key, NULL);
    return g_str_equal(own, wanted);
}

/* Finds the chart of the figure `name` that shows the case `each`. If there is one, adds it to the
 * report and removes it from report->charts. */
static void move_chart(struct report *report, const char *name, const struct compared_case *each)
{
    for (guint i = 0; figures[i]; i++) {
        GPtrArray *own = report->charts[i];
        for (guint j = 0; j < own->len && g_str_equal(figures[i]->name, name); j++) {
            struct chart *chart = chart_at(own, j);
            if (!shows(figures[i], chart, each))
                continue;
            /* Drop the chart's finding, because the chapter's own text already covers it. */
            g_clear_pointer(&chart->finding, g_free);
            html_add(report->html, "<h3>%s</h3>\n", chart->title);
            report_add_chart(report, chart, false);
            g_ptr_array_remove_index(own, j);
            return;
        }
    }
}

void report_add_story(struct report *report)
{
    const struct source *source = report->source;
    const GArray *story = source_answer(source, 0)->story;
    /* Skip the chapters if there are several files or some pools are hidden, because the figures
     * would then not match the chapters' text. */
    for (guint i = 0; source->sets->len == 1 && !source->pools && i < story->len; i++) {
        const struct chapter *chapter = &g_array_index(story, struct chapter, i);
        html_add(report->links, " <a href=#story-%s>%s</a>", chapter->id, chapter->title);
        html_add(report->html,
                 "<section id=story-%s>\n<h2>%s</h2>\n<p>%s</p>\n<p class=finding>%s</p>\n",
                 chapter->id, chapter->title, chapter->design, chapter->measured);
        for (const char *const *name = chapter->figures; *name; name++)
            move_chart(report, *name, chapter->shown);
        html_add(report->html, "</section>\n");
    }
}
