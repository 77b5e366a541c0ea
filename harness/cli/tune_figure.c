#include "harness/cli/tune_figure.h"

#include "plots/draw/files.h"
#include "plots/figures/tuning.h"

#include <stdio.h>
#include <string.h>

void tune_figure_write(struct result_set *set, bool force)
{
    size_t stem = strlen(set->path) - (g_str_has_suffix(set->path, ".json") ? strlen(".json") : 0);
    g_autofree char *folder = g_strdup_printf("%.*s-figures", (int)stem, set->path);
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    g_ptr_array_add(sets, set);
    g_autoptr(GPtrArray) charts = figure_charts(&figure_tuning, sets);
    g_ptr_array_extend_and_steal(charts, figure_charts(&figure_traffic, sets));
    const char *const kinds[] = {figure_tuning.name, figure_traffic.name, NULL};
    g_autoptr(GError) error = NULL;
    /* With no chart too, since an earlier search may have left its own. */
    if (charts->len == 0 && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!files_write_charts(charts, kinds, IMAGE_SVG, folder, force, paths, &error))
        fprintf(stderr, "poolbench: warning: no figure: %s\n", error->message);
    else
        for (guint i = 0; i < paths->len; i++)
            fprintf(stderr, "A figure is in %s\n", (char *)paths->pdata[i]);
}
