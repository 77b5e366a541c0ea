#include "plots/draw/files.h"

#include "plots/draw/folder.h"
#include "results/base/error.h"

/* Decides whether to remove a file left by an earlier figure. An image is kept if the figure's CSV
 * file has not changed. Files of figures that are not in `kinds` are kept too. */
static bool is_stale(const char *name, GHashTable *unchanged, const void *kinds)
{
    enum { CHART = 1, KIND, EXTENSION };
    g_auto(GStrv) parts = g_regex_split_simple("^((.+?)(?:-\\d+)?)\\.(gp|csv|txt|svg|png|pdf)$",
                                               name, G_REGEX_RAW, 0);
    if (g_strv_length(parts) <= EXTENSION || (kinds && !g_strv_contains(kinds, parts[KIND])))
        return false;
    g_autofree char *csv = g_strconcat(parts[CHART], ".csv", NULL);
    return !g_strv_contains(image_formats, parts[EXTENSION]) ||
           !g_hash_table_contains(unchanged, csv);
}

static void add_texts(GHashTable *files, const struct chart *chart, enum image_format format)
{
    GString *csv = g_string_new(NULL);
    chart->form->write_csv(csv, chart);
    folder_files_take_text(files, chart->name, "csv", g_string_free(csv, false));
    folder_files_take_text(files, chart->name, "gp", gnuplot_script(chart, format));
    if (chart->bare)
        folder_files_take_text(files, chart->name, "txt", chart_caption(chart));
}

bool files_write_charts(const GPtrArray *charts, const char *const *kinds, enum image_format format,
                        const char *folder, bool force, GPtrArray *paths, GError **error)
{
    g_autoptr(GError) undrawn = NULL;
    if (charts->len > 0 && !gnuplot_is_installed())
        g_set_error(&undrawn, INPUT_ERROR, 0,
                    "gnuplot is not installed, so only the scripts and data were written; install "
                    "it (on Debian: apt install gnuplot-nox) and use 'poolbench plot'");
    g_autoptr(GHashTable) files = folder_files_new();
    for (guint i = 0; i < charts->len; i++) {
        const struct chart *chart = charts->pdata[i];
        add_texts(files, chart, format);
        GBytes *image = undrawn ? NULL : gnuplot_draw(chart, format, &undrawn);
        char *name = g_strconcat(chart->name, ".", image ? image_formats[format] : "gp", NULL);
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        if (image)
            g_hash_table_insert(files, name, image);
        else
            g_free(name);
    }
    if (!folder_write(folder, files, force, is_stale, kinds, error)) {
        g_ptr_array_set_size(paths, 0);
        return false;
    }
    return !undrawn || input_error(error, "%s", undrawn->message);
}
