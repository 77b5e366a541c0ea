#include "plots/files.h"

#include "results/error.h"

#include <errno.h>

bool files_make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           input_error(error, "cannot create the folder '%s': %s; choose another with -o", folder,
                       g_strerror(errno));
}

bool files_write(const char *folder, const char *name, const char *extension, const char *text,
                 GError **error)
{
    g_autofree char *file = g_strconcat(name, ".", extension, NULL);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autoptr(GError) cause = NULL;
    /* These can be made again, so a new one is not worth waiting for the disk. */
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, text, -1, flags, 0666, &cause) ||
           input_error(error, "%s; choose another folder with -o", cause->message);
}

bool files_write_chart(const struct chart *chart, const char *folder, enum image_format format,
                       GError **error)
{
    g_autofree char *script = gnuplot_script(chart, format);
    g_autofree char *caption = chart->bare ? chart_caption(chart) : NULL;
    g_autoptr(GString) csv = g_string_new(NULL);
    chart->form->write_csv(csv, chart);
    return files_write(folder, chart->name, "gp", script, error) &&
           files_write(folder, chart->name, "csv", csv->str, error) &&
           (!caption || files_write(folder, chart->name, "txt", caption, error));
}

bool files_draw_chart(const struct chart *chart, const char *folder, GError **error)
{
    g_autofree char *script = g_strconcat(chart->name, ".gp", NULL);
    return gnuplot_run(folder, script, error);
}
