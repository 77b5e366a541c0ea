#include "harness/tune/drawing.h"

#include "plots/figures/tuning.h"
#include "plots/files.h"

#include <stdio.h>
#include <string.h>

void drawing_write(struct result_set *set)
{
    size_t stem = strlen(set->path) - (g_str_has_suffix(set->path, ".json") ? strlen(".json") : 0);
    g_autofree char *folder = g_strdup_printf("%.*s-figures", (int)stem, set->path);
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    g_ptr_array_add(sets, set);
    g_autoptr(GPtrArray) charts = figure_charts(&figure_tuning, sets);
    if (charts->len == 0)
        return;
    const struct chart *chart = charts->pdata[0];
    g_autoptr(GError) error = NULL;
    if (!gnuplot_is_installed())
        fputs("poolbench: warning: no figure, since gnuplot is not installed; install it (on "
              "Debian: apt install gnuplot-nox) and use 'poolbench plot'\n",
              stderr);
    else if (files_make_folder(folder, &error) &&
             files_write_chart(chart, folder, IMAGE_SVG, &error) &&
             files_draw_chart(chart, folder, &error))
        fprintf(stderr, "The figure is in %s/%s.svg\n", folder, chart->name);
    else
        fprintf(stderr, "poolbench: warning: no figure: %s\n", error->message);
}
