#include "plots/report/report.h"

#include "plots/report/parts.h"
#include "results/explain/differences.h"
#include "results/explain/pitfalls.h"
#include "results/explain/summary.h"

/* Made from style.css by the build. */
extern const char report_style[];

/* What the page opens with, for each file: sentences, under a heading if it has one. */
static const struct {
    const char *heading;
    GPtrArray *(*write)(const struct comparison *comparison);
} summaries[] = {
    {NULL, summary_write},
    {"What the data show about the configurations", pitfalls_write},
};

enum question { THROUGHPUT, LATENCY, CREATION, SATURATION, OTHER, WHY, QUESTIONS };

static const struct {
    const char *id, *title, *text;
    const char *figure; /* NULL, or one that goes here whatever its cases are. */
} questions[QUESTIONS] = {
    [THROUGHPUT] = {"throughput", "Throughput",
                    "How many tasks does each pool finish, given all that it can take?", NULL},
    [LATENCY] = {"latency", "Latency", "How long does a task take, from its arrival to its finish?",
                 NULL},
    [CREATION] = {"creation", "Creation against reuse",
                  "What does a new thread cost, and when does it matter?", "creation"},
    [SATURATION] = {"saturation", "Saturation",
                    "What does it cost a full pool to turn a task away?", NULL},
    [OTHER] = {"other", "Other workloads", "How do the pools compare on the rest of the run?",
               NULL},
    [WHY] = {"why", "Why", "In which counts do the pools differ most?", "causes"},
};

static enum question question_of_case(const struct result_case *each)
{
    switch (each->traits.topic) {
    case TOPIC_THROUGHPUT:
        return THROUGHPUT;
    case TOPIC_LATENCY:
        return figure_is_of_bursts(&each->traits) ? CREATION : LATENCY;
    case TOPIC_CREATION:
        return CREATION;
    case TOPIC_OVERLOAD:
        return SATURATION;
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
    for (guint i = 0; figures[i]; i++) {
        const GPtrArray *all = charts->pdata[i];
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (guint j = 0; j < all->len; j++)
            if (question_of_chart(figures[i], all->pdata[j]) == question)
                g_ptr_array_add(own, all->pdata[j]);
        report_add_figure(report, figures[i], own);
    }
}

/* Empty if the files have nothing on the question. */
static GString *answer(struct report *report, const GPtrArray *charts, enum question question)
{
    GString *html = report->html = g_string_new(NULL);
    add_figures(report, charts, question);
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < report->source->cases->len; i++) {
        const struct source_case *each = report->source->cases->pdata[i];
        if (question_of_case(each->first) == question)
            g_array_append_val(cases, i);
    }
    if (cases->len)
        report_add_table(report, cases);
    if (question == WHY)
        report_add_causes(report);
    return html;
}

static void add_header(struct report *report, const char *title, GString *const *answers)
{
    GString *html = report->html;
    /* The policy keeps the page from running or fetching anything. */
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
        const struct result_set *set = sets->pdata[file];
        g_autofree char *name = source_label(sets, file, set->path);
        g_autofree char *machine = differences_machine(set);
        html_add(html, "<p class=quiet>%s: %s; %s</p>\n", name, machine, differences_date(set));
    }
    html_add(html, "<nav><a href=#findings>Findings</a>");
    for (size_t i = 0; i < QUESTIONS; i++)
        if (answers[i]->len)
            html_add(html, " <a href=#%s>%s</a>", questions[i].id, questions[i].title);
    html_add(html, " <a href=#failures>Failures</a> <a href=#unsupported>Not run</a> "
                   "<a href=#warnings>Warnings</a> "
                   "<a href=#machine>Machine</a> <a href=#method>Method</a> "
                   "<a href=#repeat>Repeat the run</a></nav>\n</header>\n");
}

static void add_summaries(struct report *report, const struct comparison *comparison)
{
    guint sentences = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(summaries); i++) {
        g_autoptr(GPtrArray) texts = summaries[i].write(comparison);
        if (texts->len && summaries[i].heading)
            html_add(report->html, "<h4>%s</h4>\n", summaries[i].heading);
        html_add_list(report->html, texts);
        sentences += texts->len;
    }
    if (sentences == 0)
        html_add(report->html,
                 "<p>No case has both a baseline and a pool to compare with it.</p>\n");
}

/* Links to the failures and warnings at the end of the page, since they qualify the findings. */
static void add_cautions(struct report *report)
{
    g_autoptr(GPtrArray) failures = report_failures(report->source);
    g_autoptr(GPtrArray) warnings = report_warnings(report->source);
    if (failures->len)
        html_add(report->html,
                 "<p class=caution>%u <a href=#failures>result%s missing</a> because a pool "
                 "failed.</p>\n",
                 failures->len, failures->len == 1 ? " is" : "s are");
    if (warnings->len)
        html_add(report->html,
                 "<p class=caution>Read the <a href=#warnings>%u warning%s</a> before relying on "
                 "these results.</p>\n",
                 warnings->len, warnings->len == 1 ? "" : "s");
    if (report->missing)
        html_add(report->html, "<p class=caution>Figures are missing: %s.</p>\n",
                 report->missing->message);
}

static void add_findings(struct report *report)
{
    const struct source *source = report->source;
    html_add(report->html, "<section id=findings>\n<h2>Findings</h2>\n");
    add_cautions(report);
    if (source->sets->len > 1)
        html_add(report->html, "<p>The files stand side by side. Each ratio is to the baseline in "
                               "the same file, and rounds are never pooled.</p>\n");
    for (guint file = 0; file < source->sets->len; file++) {
        const struct comparison *comparison = source->comparisons->pdata[file];
        if (source->sets->len > 1)
            html_add(report->html, "<h3>[%u] %s</h3>\n", file + 1, comparison->set->path);
        add_summaries(report, comparison);
    }
    report_add_matrix(report);
    html_add(report->html, "</section>\n");
}

static void free_charts(void *charts)
{
    g_ptr_array_unref(charts);
}

char *report_write(const struct source *source, const char *title, GError **missing)
{
    struct report report = {.source = source};
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(free_charts);
    for (size_t i = 0; figures[i]; i++)
        g_ptr_array_add(charts, figure_charts_from(figures[i], source));
    /* First, since the top of the page says which there are, and whether figures are missing. */
    GString *answers[QUESTIONS];
    for (size_t i = 0; i < QUESTIONS; i++)
        answers[i] = answer(&report, charts, i);

    report.html = g_string_new(NULL);
    add_header(&report, title, answers);
    html_add(report.html, "<main>\n");
    add_findings(&report);
    for (size_t i = 0; i < QUESTIONS; i++) {
        if (answers[i]->len) {
            html_add(report.html, "<section id=%s>\n<h2>%s</h2>\n<p class=question>%s</p>\n",
                     questions[i].id, questions[i].title, questions[i].text);
            g_string_append_printf(report.html, "%s</section>\n", answers[i]->str);
        }
        g_string_free(answers[i], TRUE);
    }
    report_add_closing(&report);
    html_add(report.html, "</main>\n</html>\n");
    if (report.missing)
        g_propagate_error(missing, report.missing);
    return g_string_free(report.html, FALSE);
}
