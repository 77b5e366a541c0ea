/* Writes a chart's curves as gnuplot data blocks and as the clauses of a plot command. */
#include "plots/draw/forms/curve_plot.h"

enum { GUIDE_WIDTHS = 4, SAMPLE_MARKERS = 8 };

static const char *const PANEL_NAMES[CHART_MAX_PANELS] = {"first",  "second", "third",
                                                          "fourth", "fifth",  "sixth"};

static void put_block(GString *out, const char *name, guint curve, const GArray *points)
{
    if (points->len == 0)
        return;
    g_string_append_printf(out, "$curve%u_%s <<EOD\n", curve + 1, name);
    for (guint i = 0; i < points->len; i++) {
        const struct point *point = point_at(points, i);
        g_string_append_printf(out, "%.9g %.9g %.9g %.9g %d\n", point->x, point->y, point->low,
                               point->high, point->ringed);
    }
    g_string_append(out, "EOD\n");
}

bool curve_plot_has_several_files(const struct chart *chart)
{
    for (guint i = 0; i < chart->curves->len; i++)
        if (chart_curve_at(chart, i)->file > 0)
            return true;
    return false;
}

/* With several files, each file has its own dash pattern. With one file, the pattern varies by
 * pool, so that the pools can be told apart in greyscale. */
static const char *dash_of(const struct chart *chart, const struct curve *curve)
{
    static const char *const dashes[] = {"solid", "(7,4)", "(2,3)", "(9,3,2,3)", "(14,5)"};
    guint choice =
        curve_plot_has_several_files(chart) ? curve->file : (guint)curve->style.marker / 2 + 2;
    return dashes[choice % G_N_ELEMENTS(dashes)];
}

void curve_plot_put_data(GString *out, const struct chart *chart)
{
    g_string_append(out, "\n# Curves, in the legend's order. Columns: x, y, low, high, ringed.\n");
    /* Each guide curve is wider and paler than the previous one and lies behind it, so that all the
     * guides show in greyscale. */
    for (guint i = 0, guides = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(chart, i);
        guint rank = curve->guide ? guides++ % GUIDE_WIDTHS : 0;
        if (curve->guide)
            g_string_append_printf(out, "set style line %u lc rgb \"#%06x\" lw %u\n", i + 1,
                                   palette_tint(curve->style.colour, 0.55 + 0.1 * rank),
                                   4 + 3 * rank);
        else
            g_string_append_printf(
                out, "set style line %u lc rgb \"#%06x\" pt %d ps marker lw 1.6 dt %s\n", i + 1,
                curve->style.colour, curve->style.marker, dash_of(chart, curve));
        put_block(out, "path", i, curve->path);
        for (guint panel = 0; panel < CHART_MAX_PANELS; panel++)
            put_block(out, PANEL_NAMES[panel], i, curve->points[panel]);
    }
}

static bool has_ring(const GArray *points)
{
    for (guint i = 0; i < points->len; i++)
        if (point_at(points, i)->ringed)
            return true;
    return false;
}

void curve_plot_add(GPtrArray *parts, const struct chart *chart, guint index, guint panel,
                    double dodge)
{
    const struct curve *curve = chart_curve_at(chart, index);
    g_assert(panel < CHART_MAX_PANELS);
    const char *block = PANEL_NAMES[panel];
    guint n = index + 1;
    bool has_path = panel == 0 && curve->path->len > 0;
    if (!has_path && curve->points[panel]->len == 0)
        return;
    g_ptr_array_insert(parts, curve->guide ? 0 : -1,
                       g_strdup_printf("$curve%u_%s using (place($1) * %.6f):2 with lines ls %u", n,
                                       has_path ? "path" : block, curve->guide ? 1 : dodge, n));
    if (curve->guide || curve->points[panel]->len == 0)
        return;
    if (chart->form == &form_samples) {
        /* Draw only a few markers, and stagger them so that the curves' markers do not overlap. */
        guint step = curve->points[panel]->len / SAMPLE_MARKERS + 1;
        g_ptr_array_add(parts,
                        g_strdup_printf("$curve%u_%s every %u::%u using 1:2 with points ls %u", n,
                                        block, step, step * index / chart->curves->len, n));
        return;
    }
    if (has_ring(curve->points[panel]))
        g_ptr_array_add(
            parts, g_strdup_printf("$curve%u_%s using (place($1) * %.6f):($5 > 0 ? $2 : NaN) "
                                   "with points pt 6 ps 2.1 * marker lw 0.7 lc rgb \"#555555\"",
                                   n, block, dodge));
    /* Draw the error bars as vectors. yerrorbars would blank out whatever lies under each marker,
     * including the marker of a tied pool. */
    g_ptr_array_add(parts, g_strdup_printf("$curve%u_%s using (place($1) * %.6f):3:(0):($4 - $3) "
                                           "with vectors nohead lc rgb \"#%06x\" lw 1.2",
                                           n, block, dodge, curve->style.colour));
    g_ptr_array_add(parts,
                    g_strdup_printf("$curve%u_%s using (place($1) * %.6f):2 with points "
                                    "pt %d ps marker lw 1.6 lc rgb \"#%06x\"",
                                    n, block, dodge, curve->style.marker, curve->style.colour));
}

void curve_plot_end(struct canvas *canvas, GPtrArray *parts)
{
    g_ptr_array_add(parts, NULL);
    g_autofree char *command = g_strjoinv(", \\\n     ", (char **)parts->pdata);
    g_string_append(canvas->panels, "plot ");
    canvas_end_panel(canvas, command);
}
