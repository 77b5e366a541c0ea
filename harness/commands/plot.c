#include "harness/command.h"
#include "plots/figure.h"
#include "plots/gnuplot.h"
#include "results/error.h"

#include <errno.h>
#include <stdio.h>

static char *describe_figures(void)
{
    GString *text = g_string_new("Figures, and options of 'poolbench run' that give them data:\n");
    for (size_t i = 0; figures[i]; i++)
        g_string_append_printf(text, "  %-21s %s\n%24s%s\n", figures[i]->name, figures[i]->title,
                               "", figures[i]->needs);
    g_string_append(text, "\nEach figure is written beside NAME.gp, a gnuplot script that redraws "
                          "it.\n");
    return g_string_free(text, FALSE);
}

static void free_set(void *set)
{
    result_set_free(set);
}

static bool load_sets(GPtrArray *sets, char **paths, GError **error)
{
    for (; *paths; paths++) {
        struct result_set *set = result_set_load(*paths, error);
        if (!set)
            return false;
        g_ptr_array_add(sets, set);
        if (set->foreign)
            return input_error(error,
                               "'%s' is another program's file, and has no pools to draw; "
                               "'poolbench compare' reads it",
                               *paths);
    }
    return true;
}

static GPtrArray *find_charts(const GPtrArray *sets)
{
    GPtrArray *all = NULL;
    for (size_t i = 0; figures[i]; i++) {
        GPtrArray *charts = figure_charts(figures[i], sets);
        if (charts->len == 0)
            fprintf(stderr, "No data for %s; it needs a run with, say, %s\n", figures[i]->name,
                    figures[i]->needs);
        if (all)
            g_ptr_array_extend_and_steal(all, charts);
        else
            all = charts;
    }
    return all;
}

/* Prints the path of the image or, if it is not to be drawn, of the script. */
static bool write_chart(const struct chart *chart, const char *folder, enum image_format format,
                        bool draw, GError **error)
{
    g_autofree char *script = gnuplot_script(chart, format);
    g_autofree char *script_name = g_strconcat(chart->name, ".gp", NULL);
    g_autofree char *script_path = g_build_filename(folder, script_name, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(script_path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                  &cause))
        return input_error(error, "%s; choose another folder with -o", cause->message);
    if (draw && !gnuplot_run(folder, script_name, error))
        return false;
    g_autofree char *stem = g_build_filename(folder, chart->name, NULL);
    printf("%s.%s\n", stem, draw ? image_formats[format] : "gp");
    return true;
}

static bool plot_files(char **paths, const char *folder, enum image_format format, GError **error)
{
    if (!*paths)
        return input_error(error, "no result file given; try 'poolbench plot FILE -o DIR'");
    if (!folder || !*folder)
        return input_error(error, "no folder given for the figures; add -o DIR");
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(free_set);
    if (!load_sets(sets, paths, error))
        return false;
    g_autoptr(GPtrArray) charts = find_charts(sets);
    if (charts->len == 0)
        return input_error(error, "no figure has data; run one of the sweeps above, or "
                                  "'poolbench run quick'");
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return input_error(error, "cannot create the folder '%s': %s; choose another with -o",
                           folder, g_strerror(errno));

    bool draw = gnuplot_is_installed();
    for (guint i = 0; i < charts->len; i++)
        if (!write_chart(charts->pdata[i], folder, format, draw, error))
            return false;
    if (!draw)
        return input_error(error, "gnuplot is not installed, so only the scripts were written; "
                                  "install it (on Debian: apt install gnuplot-nox) and plot again");
    return true;
}

static enum exit_status plot_main(int argc, char **argv, GError **error)
{
    g_autofree char *folder = NULL;
    g_autofree char *format_name = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write into", "DIR"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "svg (the default), png or pdf",
         "FORMAT"},
        {0},
    };
    g_autofree char *details = describe_figures();
    if (!command_parse(&command_plot, options, details, &argc, &argv, error))
        return EXIT_USAGE;
    int format = command_choose("format", format_name ? format_name : "svg", image_formats, error);
    if (format < 0 || !plot_files(argv + 1, folder, format, error))
        return EXIT_USAGE;
    return EXIT_DONE;
}

const struct command command_plot = {
    .name = "plot",
    .arguments = "FILE... -o DIR",
    .summary = "Draw figures from result files",
    .main = plot_main,
};
