#include "plots/report/report.h"

#include "harness/cli/command.h"
#include "harness/cli/plot.h"
#include "plots/draw/folder.h"
#include "plots/draw/gnuplot.h"
#include "results/base/error.h"

#include <stdio.h>

static const char details[] =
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
    struct source *source = command_parse(&command_report, options, details, &argc, &argv, error)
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
