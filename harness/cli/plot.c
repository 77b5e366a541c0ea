/* The `plot` and `report` commands, which share their options for choosing what to show. */
#include "harness/cli/command.h"

#include "plots/draw/canvas.h"
#include "plots/draw/files.h"
#include "plots/figures/figure.h"
#include "plots/report/report.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/text.h"

#include <stdio.h>

struct request {
    char *folder, *baseline, *metric, *title;
    char **pools; /* The labels of the pools to show, or NULL to show all. */
    gboolean force;
    GPtrArray *sets; /* Each element is a struct result_set. */
    struct source *source;

    /* Only `plot` uses the fields below. */
    char *format_name, *size_name;
    char **figures; /* The names of the figures to draw, or NULL to draw all. */
    gboolean bare;
    int format, size;
};

static void request_clear(struct request *request)
{
    g_clear_pointer(&request->source, source_free);
    g_clear_pointer(&request->sets, g_ptr_array_unref);
    g_free(request->folder);
    g_free(request->baseline);
    g_free(request->metric);
    g_free(request->title);
    g_strfreev(request->pools);
    g_free(request->format_name);
    g_free(request->size_name);
    g_strfreev(request->figures);
}

/* Parses the options that both commands have, followed by the command's `own`. */
static bool parse(const struct command *command, struct request *request, const GOptionEntry *own,
                  const char *details, int *argc, char ***argv, GError **error)
{
    /* G_OPTION_ARG_FILENAME passes text on as typed. G_OPTION_ARG_STRING would refuse non-ASCII
     * text in the C locale. */
    const GOptionEntry shared[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->folder, "The folder to write into",
         "DIR"},
        {"pool", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->pools,
         "Show only these pools; a list, or repeated", "LABEL"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &request->baseline,
         "The pool that ratios are to (default: each case's first)", "LABEL"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &request->metric,
         "What to compare (default: each case's headline metric)", "NAME"},
    };
    g_autoptr(GArray) options = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    g_array_append_vals(options, shared, G_N_ELEMENTS(shared));
    for (; own->long_name; own++)
        g_array_append_vals(options, own, 1);
    return command_parse(command, &g_array_index(options, GOptionEntry, 0), details, argc, argv,
                         error);
}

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

/* Loads the result files into request->source, after checking the chosen pools, baseline and metric
 * against them. */
static bool load(const struct command *command, struct request *request, char **paths,
                 GError **error)
{
    if (!*paths || !request->folder || !*request->folder)
        return input_error(error, "no %s given; try 'poolbench %s FILE -o DIR'",
                           *paths ? "folder" : "result file", command->name);
    request->sets = source_load_sets(paths, error);
    if (!request->sets)
        return false;
    g_autofree const char **labels = source_labels(request->sets);
    if (request->pools)
        split_pools(&request->pools, labels);
    const char *metric = NULL;
    if ((request->baseline && !respell("baseline", &request->baseline, labels, error)) ||
        !respell_all("pool", request->pools, labels, error) ||
        (request->metric &&
         !(metric = source_choose_metric(request->sets, request->metric, error))))
        return false;
    request->source = source_new(request->sets, request->baseline, metric);
    request->source->pools = (const char *const *)request->pools;
    return true;
}

/* Gathers the charts that have data. A figure with no data gets its own message if it was asked for
 * by name; otherwise all such figures share one line. */
static GPtrArray *find_charts(const struct request *request)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    size_t empty = 0;
    for (size_t i = 0; figures[i]; i++) {
        if (request->figures &&
            !g_strv_contains((const char *const *)request->figures, figures[i]->name))
            continue;
        GPtrArray *charts = figure_charts_from(figures[i], request->source);
        empty += charts->len == 0;
        if (charts->len == 0 && request->figures)
            fprintf(stderr, "No data for %s; it needs a run with, say, %s\n", figures[i]->name,
                    figures[i]->needs);
        g_ptr_array_extend_and_steal(all, charts);
    }
    if (empty && !request->figures)
        fprintf(stderr,
                "No data for %zu other figures; 'poolbench plot --help' says what each needs.\n",
                empty);
    return all;
}

/* Writes the figures and prints each image's path. Without gnuplot, prints each script's path. */
static bool write_charts(const struct request *request, GError **error)
{
    g_autoptr(GPtrArray) charts = find_charts(request);
    if (charts->len == 0)
        return input_error(error,
                           "no figure has data; 'poolbench run quick' gives most of them some");
    for (guint i = 0; i < charts->len; i++) {
        struct chart *chart = chart_at(charts, i);
        chart->size = request->size;
        chart->bare = request->bare;
        chart->title = request->title ? request->title : chart->title;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool written =
        files_write_charts(charts, (const char *const *)request->figures, request->format,
                           request->folder, request->force, paths, error);
    for (guint i = 0; i < paths->len; i++)
        puts(text_list_at(paths, i));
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

static bool read_plot_options(struct request *request, int *argc, char ***argv, GError **error)
{
    const GOptionEntry options[] = {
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
    if (!parse(&command_plot, request, options, details, argc, argv, error))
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
    bool done = read_plot_options(&request, &argc, &argv, error) &&
                load(&command_plot, &request, argv + 1, error) && write_charts(&request, error);
    request_clear(&request);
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

static bool write_report(const struct request *request, GError **error)
{
    g_autoptr(GError) missing = NULL;
    const char *title =
        request->title && *request->title ? request->title : "Thread pools compared";
    char *html = report_write(request->source, title, &missing);
    if (!files_write_page(html, request->folder, request->force, error))
        return false;
    g_autofree char *path = g_build_filename(request->folder, "index.html", NULL);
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
    struct request request = {0};
    const GOptionEntry options[] = {
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &request.title, "The page's title", "TEXT"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request.force,
         "Also replace a page that poolbench did not write, or that was edited", NULL},
        {0},
    };
    bool done = parse(&command_report, &request, options, report_details, &argc, &argv, error) &&
                load(&command_report, &request, argv + 1, error) && write_report(&request, error);
    request_clear(&request);
    return done ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_report = {
    .name = "report",
    .arguments = "FILE... -o DIR",
    .summary = "Write a report, as one HTML page",
    .main = report_main,
};
