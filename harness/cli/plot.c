#include "harness/cli/command.h"

#include "plots/draw/canvas.h"
#include "plots/draw/files.h"
#include "plots/draw/gnuplot.h"
#include "plots/figures/figure.h"
#include "plots/report/report.h"
#include "results/base/error.h"
#include "results/base/suggest.h"

#include <stdio.h>

struct plot_choice {
    char *folder, *baseline, *metric;
    char **pools;    /* The labels of the pools to show, or NULL to show all. */
    GPtrArray *sets; /* Each element is a struct result_set. plot_load fills the array. */
};

/* These options use G_OPTION_ARG_FILENAME, which passes text on as typed. G_OPTION_ARG_STRING
 * refuses non-ASCII text in the C locale. */
#define PLOT_CHOICE_OPTIONS(choice)                                                            \
    {                                                                                          \
        "output", 'o', 0, G_OPTION_ARG_FILENAME, &(choice).folder, "The folder to write into", \
        "DIR"},                                                                                \
        {"pool",                                                                               \
         0,                                                                                    \
         0,                                                                                    \
         G_OPTION_ARG_FILENAME_ARRAY,                                                          \
         &(choice).pools,                                                                      \
         "Show only these pools; a list, or repeated",                                         \
         "LABEL"},                                                                             \
        {"baseline",                                                                           \
         0,                                                                                    \
         0,                                                                                    \
         G_OPTION_ARG_FILENAME,                                                                \
         &(choice).baseline,                                                                   \
         "The pool that ratios are to (default: each case's first)",                           \
         "LABEL"},                                                                             \
    {                                                                                          \
        "metric", 0, 0, G_OPTION_ARG_FILENAME, &(choice).metric,                               \
            "What to compare (default: each case's headline metric)", "NAME"                   \
    }

/* Loads the result files, and checks the chosen pools, baseline and metric against them. The
 * returned source borrows from `choice`. */
struct source *plot_load(const struct command *command, char **paths, struct plot_choice *choice,
                         GError **error);
void plot_choice_clear(struct plot_choice *choice);

struct request {
    struct plot_choice choice;
    char *format_name, *size_name, *title;
    char **figures; /* The names of the figures to draw, or NULL to draw all. */
    gboolean bare, force;
    int format, size;
};

static char *describe_figures(void)
{
    GString *text = g_string_new("Figures, and options of 'poolbench run' that give them data:\n");
    for (size_t i = 0; figures[i]; i++)
        g_string_append_printf(text, "  %-21s %s\n%24s%s\n", figures[i]->name, figures[i]->title,
                               "", figures[i]->needs);
    g_string_append(text, "\nEach figure is written beside NAME.gp, a gnuplot script that redraws "
                          "it, and\nNAME.csv, its data.\n");
    return g_string_free(text, FALSE);
}

/* Replaces *word with the entry of `choices` that it matches. */
static bool respell(const char *what, char **word, const char *const *choices, GError **error)
{
    int index = suggest_choice(what, *word, choices, error);
    if (index < 0)
        return false;
    g_free(*word);
    *word = g_strdup(choices[index]);
    return true;
}

static bool respell_all(const char *what, char **words, const char *const *choices, GError **error)
{
    for (; words && *words; words++)
        if (!respell(what, words, choices, error))
            return false;
    return true;
}

/* Splits each --pool value at commas, unless the whole value is a label: labels may hold commas. */
static void split_pools(char ***pools, const char *const *labels)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (char **word = *pools; *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, ",", -1);
        if (!*parts || g_strv_contains(labels, *word))
            g_strv_builder_add(all, *word);
        else
            g_strv_builder_addv(all, (const char **)parts);
    }
    g_strfreev(*pools);
    *pools = g_strv_builder_end(all);
}

struct source *plot_load(const struct command *command, char **paths, struct plot_choice *choice,
                         GError **error)
{
    if (!*paths || !choice->folder || !*choice->folder) {
        g_set_error(error, INPUT_ERROR, 0, "no %s given; try 'poolbench %s FILE -o DIR'",
                    *paths ? "folder" : "result file", command->name);
        return NULL;
    }
    choice->sets = source_load_sets(paths, error);
    if (!choice->sets)
        return NULL;
    g_autofree const char **labels = source_labels(choice->sets);
    if (choice->pools)
        split_pools(&choice->pools, labels);
    const char *metric = NULL;
    if ((choice->baseline && !respell("baseline", &choice->baseline, labels, error)) ||
        !respell_all("pool", choice->pools, labels, error) ||
        (choice->metric && !(metric = source_choose_metric(choice->sets, choice->metric, error))))
        return NULL;
    struct source *source = source_new(choice->sets, choice->baseline, metric);
    source->pools = (const char *const *)choice->pools;
    return source;
}

void plot_choice_clear(struct plot_choice *choice)
{
    g_free(choice->folder);
    g_free(choice->baseline);
    g_free(choice->metric);
    g_strfreev(choice->pools);
    g_clear_pointer(&choice->sets, g_ptr_array_unref);
}

/* Gathers the charts that have data. A figure with no data gets its own message if it was asked for
 * by name; otherwise all such figures share one line. */
static GPtrArray *find_charts(const struct request *request, const struct source *source)
{
    GPtrArray *all = NULL;
    size_t empty = 0;
    for (size_t i = 0; figures[i]; i++) {
        if (request->figures &&
            !g_strv_contains((const char *const *)request->figures, figures[i]->name))
            continue;
        GPtrArray *charts = figure_charts_from(figures[i], source);
        empty += charts->len == 0;
        if (charts->len == 0 && request->figures)
            fprintf(stderr, "No data for %s; it needs a run with, say, %s\n", figures[i]->name,
                    figures[i]->needs);
        if (all)
            g_ptr_array_extend_and_steal(all, charts);
        else
            all = charts;
    }
    if (empty && !request->figures)
        fprintf(stderr,
                "No data for %zu other figures; 'poolbench plot --help' says what each needs.\n",
                empty);
    return all;
}

/* Prints the path of each image or, without gnuplot, of each script. */
static bool write_charts(const struct request *request, const GPtrArray *charts, GError **error)
{
    if (charts->len == 0)
        return input_error(error,
                           "no figure has data; 'poolbench run quick' gives most of them some");
    for (guint i = 0; i < charts->len; i++) {
        struct chart *chart = charts->pdata[i];
        chart->size = request->size;
        chart->bare = request->bare;
        chart->title = request->title ? request->title : chart->title;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool written =
        files_write_charts(charts, (const char *const *)request->figures, request->format,
                           request->choice.folder, request->force, paths, error);
    for (guint i = 0; i < paths->len; i++)
        puts(paths->pdata[i]);
    return written;
}

static bool plot_files(struct request *request, char **paths, GError **error)
{
    struct source *source = plot_load(&command_plot, paths, &request->choice, error);
    if (!source)
        return false;
    GPtrArray *charts = find_charts(request, source);
    bool written = write_charts(request, charts, error);
    g_ptr_array_unref(charts);
    source_free(source);
    return written;
}

/* Splits the --figure values at commas and checks each name. No figure's name holds a comma. */
static bool choose_figures(struct request *request, GError **error)
{
    if (!request->figures)
        return true;
    g_autofree char *joined = g_strjoinv(",", request->figures);
    g_strfreev(request->figures);
    request->figures = g_regex_split_simple("\\s*,\\s*", joined, G_REGEX_RAW, 0);
    if (!*request->figures)
        return input_error(error, "--figure needs a name; 'poolbench plot --help' lists them");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; figures[i]; i++)
        g_ptr_array_add(names, (char *)figures[i]->name);
    g_ptr_array_add(names, NULL);
    return respell_all("figure", request->figures, (const char *const *)names->pdata, error);
}

static bool read_request(struct request *request, int *argc, char ***argv, GError **error)
{
    const GOptionEntry options[] = {
        PLOT_CHOICE_OPTIONS(request->choice),
        {"format", 0, 0, G_OPTION_ARG_STRING, &request->format_name,
         "svg (the default), png or pdf", "FORMAT"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &request->size_name,
         "screen (the default), one-column or two-column", "SIZE"},
        {"figure", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->figures,
         "Draw only this figure; may be repeated", "NAME"},
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &request->title,
         "In place of each figure's own title", "TEXT"},
        {"bare", 0, 0, G_OPTION_ARG_NONE, &request->bare,
         "Put the title and notes in NAME.txt, for a caption", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request->force,
         "Also replace files that poolbench did not write, or that were edited", NULL},
        {0},
    };
    g_autofree char *details = describe_figures();
    if (!command_parse(&command_plot, options, details, argc, argv, error))
        return false;
    const char *format = request->format_name ? request->format_name : "svg";
    const char *size = request->size_name ? request->size_name : "screen";
    return (request->format = suggest_choice("format", format, image_formats, error)) >= 0 &&
           (request->size = suggest_choice("size", size, canvas_sizes, error)) >= 0 &&
           choose_figures(request, error);
}

static enum exit_status plot_main(int argc, char **argv, GError **error)
{
    struct request request = {0};
    bool done =
        read_request(&request, &argc, &argv, error) && plot_files(&request, argv + 1, error);
    plot_choice_clear(&request.choice);
    g_free(request.format_name);
    g_free(request.size_name);
    g_free(request.title);
    g_strfreev(request.figures);
    return done ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_plot = {
    .name = "plot",
    .arguments = "FILE... -o DIR",
    .summary = "Draw figures from result files",
    .main = plot_main,
};

static const char report_details[] =
    "It writes DIR/index.html: one file that works offline, with the answer, figures, tables,\n"
    "warnings and method. Several result files stand side by side, and are never pooled.\n";

static bool write_report(const struct source *source, const char *title, const char *folder,
                         bool force, GError **error)
{
    g_autoptr(GError) missing = NULL;
    g_autoptr(GHashTable) files = folder_files_new();
    char *html = report_write(source, title && *title ? title : "Thread pools compared", &missing);
    folder_files_take_text(files, "index", "html", html);
    if (!folder_write(folder, files, force, NULL, NULL, error))
        return false;
    g_autofree char *path = g_build_filename(folder, "index.html", NULL);
    printf("%s\n", path);
    if (!missing)
        return true;
    if (gnuplot_is_installed())
        return input_error(error, "the report's figures are missing: %s", missing->message);
    command_say("warning: the report's figures are missing: %s", missing->message);
    return true;
}

static enum exit_status report_main(int argc, char **argv, GError **error)
{
    struct plot_choice choice = {0};
    g_autofree char *title = NULL;
    gboolean force = false;
    const GOptionEntry options[] = {
        PLOT_CHOICE_OPTIONS(choice),
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &title, "The page's title", "TEXT"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force,
         "Also replace a page that poolbench did not write, or that was edited", NULL},
        {0},
    };
    struct source *source =
        command_parse(&command_report, options, report_details, &argc, &argv, error)
            ? plot_load(&command_report, argv + 1, &choice, error)
            : NULL;
    bool written = source && write_report(source, title, choice.folder, force, error);
    g_clear_pointer(&source, source_free);
    plot_choice_clear(&choice);
    return written ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_report = {
    .name = "report",
    .arguments = "FILE... -o DIR",
    .summary = "Write a report, as one HTML page",
    .main = report_main,
};
