#include "plots/report/report.h"

#include "plots/report/parts.h"
#include "results/explain/run_conditions.h"
#include "results/print/tables.h"

/* The build generates this string from style.css. */
extern const char report_style[];

enum question {
    THROUGHPUT,
    LATENCY,
    OVERLOAD,
    CREATION,
    REJECTION,
    FUTURES,
    FORK_JOIN,
    MEMORY,
    OTHER,
    WHY,
    NOISE,
    QUESTIONS
};

static const struct {
    const char *id, *title, *text;
    const char *figure; /* Names a figure that always goes in this section, or is NULL. */
} questions[QUESTIONS] = {
    [THROUGHPUT] = {"throughput", "Throughput",
                    "How many tasks does each pool finish, given all that it can take?", NULL},
    [LATENCY] = {"latency", "Latency", "How long does a task take, from its arrival to its finish?",
                 NULL},
    [OVERLOAD] = {"overload", "Overload",
                  "How many tasks does each pool finish within the deadline?", NULL},
    [CREATION] = {"creation", "Creation against reuse",
                  "What does a new thread cost, and when does it matter?", "creation"},
    [REJECTION] = {"rejection", "Rejection", "What does it cost a full pool to turn a task away?",
                   NULL},
    [FUTURES] = {"futures", "Futures", "What does it cost to submit a call and wait for its value?",
                 NULL},
    [FORK_JOIN] = {"fork-join", "Fork-join and loops",
                   "How much sooner does one computation finish when a pool shares it out?", NULL},
    [MEMORY] = {"memory", "Memory", "What does a waiting task take?", NULL},
    [OTHER] = {"other", "Other workloads", "How do the pools compare on the rest of the run?",
               NULL},
    [WHY] = {"why", "Why", "What does the slower pool do more of?", "causes"},
    [NOISE] = {"noise", "Noise", "How much do the rounds differ from each other?", "rounds"},
};

static enum question question_of_case(const struct result_case *each)
{
    switch (each->traits.topic) {
    case TOPIC_THROUGHPUT:
        return THROUGHPUT;
    case TOPIC_LATENCY:
        return each->traits.times_tasks ? LATENCY : CREATION;
    case TOPIC_OVERLOAD:
        return OVERLOAD;
    case TOPIC_CREATION:
        return CREATION;
    case TOPIC_REJECTION:
        return REJECTION;
    case TOPIC_FUTURES:
        return FUTURES;
    case TOPIC_FORK_JOIN:
        return FORK_JOIN;
    case TOPIC_MEMORY:
        return MEMORY;
    default:
        return OTHER;
    }
}

static enum question question_of_chart(const struct figure *figure, const struct chart *chart)
{
    for (enum question question = 0; question < QUESTIONS; question++)
        if (g_strcmp0(questions[question].figure, figure->name) == 0)
            return question;
    return question_of_case(chart->a_case);
}

/* charts holds an array of charts for each figure of the registry. */
static void add_figures(struct report *report, const GPtrArray *charts, enum question question)
{
    for (guint i = FIGURE_RANKING + 1; figures[i]; i++) {
        const GPtrArray *all = charts->pdata[i];
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (guint j = 0; j < all->len; j++)
            if (question_of_chart(figures[i], all->pdata[j]) == question)
                g_ptr_array_add(own, all->pdata[j]);
        report_add_figure(report, figures[i], own);
    }
}

static void add_pitfalls(struct report *report)
{
    for (guint file = 0; file < report->source->sets->len; file++) {
        const GPtrArray *texts = source_answer(report->source, file)->remarks;
        g_autofree char *heading =
            source_label(report->source->sets, file, "What the data show about the configurations");
        if (texts->len)
            html_add(report->html, "<h3>%s</h3>\n", heading);
        html_add_list(report->html, texts);
    }
}

/* Returns the HTML of the question's section, which is empty if the files have no results for
 * it. */
static GString *write_section(struct report *report, const GPtrArray *charts,
                              enum question question)
{
    GString *html = report->html = g_string_new(NULL);
    add_figures(report, charts, question);
    if (question == WHY)
        add_pitfalls(report);
    return html;
}

/* Adds the same tables that `poolbench compare` prints. */
static void add_tables(struct report *report)
{
    const struct source *source = report->source;
    html_add(report->html, "<section id=numbers>\n<h2>The numbers</h2>\n");
    for (guint file = 0; file < source->sets->len; file++) {
        const struct analysis *analysis = source_answer(source, file)->analysis;
        g_autofree char *heading =
            source_label(source->sets, file, "Every case, against its baseline");
        struct page *summary = page_new(), *cases = page_new();
        if (source->sets->len > 1)
            html_add(report->html, "<h3>[%u] %s</h3>\n", file + 1, analysis->set->path);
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

static void add_header(struct report *report, const char *title, const GString *links,
                       GString *const *sections)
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
        g_autofree char *name = source_label(sets, file, set->path);
        g_autofree char *machine = conditions_machine(set);
        html_add(html, "<p class=quiet>%s: %s; %s</p>\n", name, machine, conditions_date(set));
    }
    html_add(html, "<nav><a href=#answer>The answer</a>");
    g_string_append(html, links->str);
    for (size_t i = 0; i < QUESTIONS; i++)
        if (sections[i]->len)
            html_add(html, " <a href=#%s>%s</a>", questions[i].id, questions[i].title);
    html_add(html, " <a href=#numbers>The numbers</a> "
                   "<a href=#machine>Machine</a> <a href=#method>Method</a> "
                   "<a href=#repeat>Repeat the run</a></nav>\n</header>\n");
}

char *report_write(const struct source *source, const char *title, GError **missing)
{
    struct report report = {.source = source};
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; figures[i]; i++)
        g_ptr_array_add(charts, figure_charts_from(figures[i], source));
    /* Write the sections first, because the top of the page depends on them. It links only to the
     * sections that exist, and says whether any figure is missing. */
    g_autoptr(GString) links = g_string_new(NULL), story = report.html = g_string_new(NULL);
    report_add_story(&report, charts, links);
    GString *sections[QUESTIONS];
    for (size_t i = 0; i < QUESTIONS; i++)
        sections[i] = write_section(&report, charts, (enum question)i);

    report.html = g_string_new(NULL);
    add_header(&report, title, links, sections);
    html_add(report.html, "<main>\n");
    report_add_opening(&report, charts->pdata[FIGURE_RANKING]);
    g_string_append(report.html, story->str);
    for (size_t i = 0; i < QUESTIONS; i++) {
        if (sections[i]->len) {
            html_add(report.html, "<section id=%s>\n<h2>%s</h2>\n<p class=question>%s</p>\n",
                     questions[i].id, questions[i].title, questions[i].text);
            g_string_append_printf(report.html, "%s</section>\n", sections[i]->str);
        }
        g_string_free(sections[i], TRUE);
    }
    add_tables(&report);
    report_add_problems(&report);
    report_add_machine(&report);
    report_add_method(&report);
    report_add_commands(&report);
    html_add(report.html, "</main>\n</html>\n");
    if (report.missing)
        g_propagate_error(missing, report.missing);
    return g_string_free(report.html, FALSE);
}
