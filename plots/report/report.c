#include "plots/report/report.h"

#include "plots/report/parts.h"
#include "results/explain/run_conditions.h"
#include "results/print/tables.h"

/* The build generates this string from style.css. */
extern const char report_style[];

/* The sections of figures, in page order. A chart goes in the section that names its figure. If no
 * section does, the topic of the chart's case decides. */
static const struct section {
    enum topic topic;
    const char *figure;
    const char *id, *title, *question;
} sections[] = {
    {TOPIC_THROUGHPUT, NULL, "throughput", "Throughput",
     "How many tasks does each pool finish, given all that it can take?"},
    {TOPIC_LATENCY, NULL, "latency", "Latency",
     "How long does a task take, from its arrival to its finish?"},
    {TOPIC_OVERLOAD, NULL, "overload", "Overload",
     "How many tasks does each pool finish within the deadline?"},
    {TOPIC_CREATION, "creation", "creation", "Creation against reuse",
     "What does a new thread cost, and when does it matter?"},
    {TOPIC_REJECTION, NULL, "rejection", "Rejection",
     "What does it cost a full pool to turn a task away?"},
    {TOPIC_FUTURES, NULL, "futures", "Futures",
     "What does it cost to submit a call and wait for its value?"},
    {TOPIC_FORK_JOIN, NULL, "fork-join", "Fork-join and loops",
     "How much sooner does one computation finish when a pool shares it out?"},
    {TOPIC_MEMORY, NULL, "memory", "Memory", "What does a waiting task take?"},
    {TOPIC_NONE, NULL, "other", "Other workloads",
     "How do the pools compare on the rest of the run?"},
    {TOPIC_NONE, "causes", "why", "Why", "What does the slower pool do more of?"},
    {TOPIC_NONE, "rounds", "noise", "Noise", "How much do the rounds differ from each other?"},
};

static const struct section *section_of(const struct figure *figure, const struct chart *chart)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (g_strcmp0(sections[i].figure, figure->name) == 0)
            return &sections[i];
    const struct traits *traits = &chart->a_case->traits;
    /* A latency case that does not time its tasks is a burst, which measures starting threads. */
    enum topic topic =
        traits->topic == TOPIC_LATENCY && !traits->times_tasks ? TOPIC_CREATION : traits->topic;
    /* If no section has the topic, the search stops at "Other workloads". */
    const struct section *section = sections;
    while (section->topic != topic && section->topic != TOPIC_NONE)
        section++;
    return section;
}

static void add_remarks(struct report *report)
{
    for (guint file = 0; file < report->source->sets->len; file++) {
        const GPtrArray *texts = source_answer(report->source, file)->remarks;
        if (texts->len)
            html_add(
                report->html, "<h3>%s</h3>\n",
                source_label(report->source, file, "What the data show about the configurations"));
        html_add_list(report->html, texts);
    }
}

/* Adds the section and a link to it, unless the section would be empty. */
static void add_section(struct report *report, const struct section *section)
{
    GString *html = report->html;
    size_t start = html->len;
    html_add(html, "<section id=%s>\n<h2>%s</h2>\n<p class=question>%s</p>\n", section->id,
             section->title, section->question);
    size_t empty_length = html->len;
    for (guint i = FIGURE_RANKING + 1; figures[i]; i++) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (guint j = 0; j < report->charts[i]->len; j++)
            if (section_of(figures[i], chart_at(report->charts[i], j)) == section)
                g_ptr_array_add(own, chart_at(report->charts[i], j));
        report_add_figure(report, figures[i], own);
    }
    if (g_str_equal(section->id, "why"))
        add_remarks(report);
    if (html->len == empty_length) {
        g_string_truncate(html, start);
        return;
    }
    html_add(html, "</section>\n");
    html_add(report->links, " <a href=#%s>%s</a>", section->id, section->title);
}

/* Adds the same tables that `poolbench compare` prints. */
static void add_tables(struct report *report)
{
    const struct source *source = report->source;
    html_add(report->html, "<section id=numbers>\n<h2>The numbers</h2>\n");
    for (guint file = 0; file < source->sets->len; file++) {
        const struct analysis *analysis = source_answer(source, file)->analysis;
        const char *heading = source_label(source, file, "Every case, against its baseline");
        struct page *summary = page_new(), *cases = page_new();
        report_add_file_heading(report, file);
        scoreboard_table_add_ranking(summary, analysis, source->pools);
        if (!source->pools)
            summary_tables_add(summary, analysis);
        html_add_page(report->html, summary);
        html_add(report->html, "<details class=numbers><summary>%s</summary>\n", heading);
        case_tables_add(cases, analysis, source->pools);
        html_add_page(report->html, cases);
        html_add(report->html, "</details>\n");
    }
    html_add(report->html, "</section>\n");
}

static void add_header(struct report *report, const char *title)
{
    GString *html = report->html;
    /* The Content-Security-Policy keeps the page from running or fetching anything. */
    html_add(html,
             "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
             "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
             "img-src data:; style-src 'unsafe-inline'\">\n<title>%s</title>\n<style>\n",
             title);
    g_string_append(html, report_style);
    html_add(html, "</style>\n<header>\n<h1>%s</h1>\n", title);
    const GPtrArray *sets = report->source->sets;
    for (guint file = 0; file < sets->len; file++) {
        const struct result_set *set = result_set_at(sets, file);
        const char *name = source_label(report->source, file, set->path);
        g_autofree char *machine = conditions_machine(set);
        html_add(html, "<p class=quiet>%s: %s; %s</p>\n", name, machine, conditions_date(set));
    }
    html_add(html, "<nav><a href=#answer>The answer</a>");
    g_string_append(html, report->links->str);
    html_add(html, " <a href=#numbers>The numbers</a> "
                   "<a href=#machine>Machine</a> <a href=#method>Method</a> "
                   "<a href=#repeat>Repeat the run</a></nav>\n</header>\n");
}

char *report_write(const struct source *source, const char *title, GError **missing)
{
    size_t figure_count = 0;
    while (figures[figure_count])
        figure_count++;
    g_autofree GPtrArray **charts = g_new(GPtrArray *, figure_count);
    for (size_t i = 0; i < figure_count; i++)
        charts[i] = figure_charts_from(figures[i], source);
    /* Write the sections first, because the top of the page depends on them. The header links only
     * to the sections that exist, and the opening says whether any figure is missing. */
    g_autoptr(GString) body = g_string_new(NULL), links = g_string_new(NULL);
    struct report report = {.source = source, .charts = charts, .html = body, .links = links};
    report_add_story(&report);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        add_section(&report, &sections[i]);

    report.html = g_string_new(NULL);
    add_header(&report, title);
    html_add(report.html, "<main>\n");
    report_add_opening(&report);
    g_string_append(report.html, body->str);
    add_tables(&report);
    report_add_problems(&report);
    report_add_machine(&report);
    report_add_method(&report);
    report_add_commands(&report);
    html_add(report.html, "</main>\n</html>\n");
    for (size_t i = 0; i < figure_count; i++)
        g_ptr_array_unref(charts[i]);
    if (report.missing)
        g_propagate_error(missing, report.missing);
    return g_string_free(report.html, FALSE);
}
