/* Draws a chart as curves in stacked panels, with the legend under them. */
#include "plots/draw/canvas.h"
#include "plots/draw/text.h"

#include <math.h>

enum { PANEL_GAP = 16, TICS_HEIGHT = 26, SAMPLE_WIDTH = 40, LEGEND_GAP = 8, RIGHT_PAD = 10 };

enum { GUIDE_RANKS = 4, SAMPLE_MARKERS = 8 };

/* Curves are moved apart sideways so that tied pools all show: by this many pixels each, and in all
 * by at most this share of the axis. */
static const double DODGE_STEP = 7, WIDEST_DODGE = 0.06;

static const char *const PANEL_NAMES[CHART_MAX_PANELS] = {"first", "second", "third", "fourth",
                                                          "fifth"};

struct drawing {
    struct canvas *canvas;
    const struct chart *chart;
    struct scale x, y[CHART_MAX_PANELS];
    char *y_titles[CHART_MAX_PANELS];
    struct box plot; /* Around all the panels. */
    int panel_height;
};

/* Chooses the scales, and leaves room on the left for the widest tic and the titles. */
static void measure(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    const struct paper *paper = drawing->canvas->paper;
    drawing->panel_height =
        chart->panels == 1 ? paper->lone_panel_height : paper->stacked_panel_height;
    if (chart->panels > 2)
        drawing->panel_height = drawing->panel_height * 2 / 3;
    int titles = 0, tics = 0;
    for (guint panel = 0; panel < chart->panels; panel++) {
        g_assert(panel < CHART_MAX_PANELS);
        struct scale y = drawing->y[panel] = scale_for_y(chart, panel);
        char *title = drawing->y_titles[panel] =
            g_strconcat(chart->y[panel].title, y.log ? " (log\u00a0scale)" : "", NULL);
        titles = MAX(titles, canvas_text_height(title, drawing->panel_height, FONT_BODY));
        for (guint i = 0; i < y.tics->len; i++) {
            g_autofree char *tic =
                scale_format(chart->y[panel].unit, g_array_index(y.tics, double, i));
            tics = MAX(tics, canvas_text_width(tic, FONT_NOTE));
        }
    }
    drawing->plot.left = drawing->canvas->left + titles + tics + 18;
    drawing->plot.right = drawing->canvas->right - RIGHT_PAD;
    drawing->x =
        scale_for_x(chart, (double)(drawing->plot.right - drawing->plot.left) / FONT_NOTE.size);
}

static int x_in_pixels(const struct drawing *drawing, double x)
{
    struct box plot = drawing->plot;
    return plot.left + (int)lround(scale_fraction(&drawing->x, x) * (plot.right - plot.left));
}

/* Each mark is labelled on a row of its own above the plot, on the side that has more room. */
static void put_marks(struct drawing *drawing)
{
    struct canvas *canvas = drawing->canvas;
    for (guint i = 0; i < drawing->chart->marks->len; i++) {
        const struct mark *mark = &g_array_index(drawing->chart->marks, struct mark, i);
        int x = x_in_pixels(drawing, mark->x);
        g_string_append_printf(canvas->surroundings,
                               "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(plot_top) "
                               "nohead dt (4,4) lc rgb \"#444444\"\n",
                               x, canvas->y + 3, x);
        bool on_left = x > canvas->paper->width / 2;
        struct box room = {on_left ? canvas->left : x + 6, canvas->y,
                           on_left ? x - 6 : canvas->right, 0};
        canvas->y =
            canvas_text(canvas, mark->label, room, on_left ? ALIGN_RIGHT : ALIGN_LEFT, FONT_NOTE);
    }
}

/* Fills rows from left to right, and wraps a label that is too long for one. */
static void put_legend(struct drawing *drawing)
{
    struct canvas *canvas = drawing->canvas;
    const GPtrArray *curves = drawing->chart->curves;
    int left = canvas_is_narrow(canvas) ? canvas->left : drawing->plot.left;
    int x = left, top = canvas->y;
    for (guint i = 0; i < curves->len; i++) {
        const struct curve *curve = curves->pdata[i];
        int width = SAMPLE_WIDTH + LEGEND_GAP + canvas_text_width(curve->label, FONT_BODY);
        if (x + width > canvas->right) {
            x = left;
            top = canvas->y;
        }
        int y = top + canvas_line_height(FONT_BODY) / 2;
        g_string_append_printf(canvas->surroundings,
                               "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(%d) nohead "
                               "ls %u\n",
                               x, y, x + SAMPLE_WIDTH, y, i + 1);
        if (!curve->guide)
            g_string_append_printf(canvas->surroundings,
                                   "set label \"\" at screen X(%d), Y(%d) point pt %d ps marker "
                                   "lw 1.6 lc rgb \"#%06x\"\n",
                                   x + SAMPLE_WIDTH / 2, y, curve->style.marker,
                                   curve->style.colour);
        struct box room = {x + SAMPLE_WIDTH + LEGEND_GAP, top, canvas->right, 0};
        canvas->y = canvas_text(canvas, curve->label, room, ALIGN_LEFT, FONT_BODY);
        x += width + 2 * LEGEND_GAP;
    }
}

static void put_block(GString *out, const char *name, guint curve, const GArray *points)
{
    if (points->len == 0)
        return;
    g_string_append_printf(out, "$curve%u_%s <<EOD\n", curve + 1, name);
    for (guint i = 0; i < points->len; i++) {
        const struct point *point = &g_array_index(points, struct point, i);
        g_string_append_printf(out, "%.9g %.9g %.9g %.9g %d\n", point->x, point->y, point->low,
                               point->high, point->ringed);
    }
    g_string_append(out, "EOD\n");
}

/* Dashes tell the files apart. Where there is one file, they help to follow a pool in grey. */
static const char *dash_of(const struct chart *chart, const struct curve *curve)
{
    static const char *const dashes[] = {"solid", "(7,4)", "(2,3)", "(9,3,2,3)", "(14,5)"};
    bool several_files = false;
    for (guint i = 0; i < chart->curves->len; i++)
        several_files |= ((struct curve *)chart->curves->pdata[i])->file > 0;
    guint choice = several_files ? curve->file : (guint)curve->style.marker / 2 + 2;
    return dashes[choice % G_N_ELEMENTS(dashes)];
}

static void put_data(GString *out, const struct chart *chart)
{
    g_string_append(out, "\n# Curves, in the legend's order. Columns: x, y, low, high, ringed.\n");
    /* Each guide is wider and paler than the last, and lies behind it, so that all show in grey. */
    for (guint i = 0, guides = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart->curves->pdata[i];
        guint rank = curve->guide ? guides++ % GUIDE_RANKS : 0;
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
        if (g_array_index(points, struct point, i).ringed)
            return true;
    return false;
}

/* Adds one curve to the plot command, with its x multiplied by dodge. */
static void put_curve(GPtrArray *parts, const struct chart *chart, guint index, guint panel,
                      double dodge)
{
    const struct curve *curve = chart->curves->pdata[index];
    g_assert(panel < CHART_MAX_PANELS);
    const char *block = PANEL_NAMES[panel];
    guint n = index + 1;
    bool has_path = panel == 0 && curve->path->len > 0;
    if (!has_path && curve->points[panel]->len == 0)
        return;
    g_ptr_array_insert(parts, curve->guide ? 0 : -1,
                       g_strdup_printf("$curve%u_%s using (place($1) * %.6f):2 with lines ls %u", n,
                                       has_path ? "path" : block,
                                       curve->guide ? 1 : dodge, n));
    if (curve->guide || curve->points[panel]->len == 0)
        return;
    if (chart->form == &form_samples) {
        /* A few markers, at other samples for each curve. */
        guint step = curve->points[panel]->len / SAMPLE_MARKERS + 1;
        g_ptr_array_add(parts,
                        g_strdup_printf("$curve%u_%s every %u::%u using 1:2 with points ls %u", n,
                                        block, step, step * index / chart->curves->len, n));
        return;
    }
    if (has_ring(curve->points[panel]))
        g_ptr_array_add(parts, g_strdup_printf("$curve%u_%s using (place($1) * %.6f):($5 ? $2 : NaN) "
                                               "with points pt 6 ps 2.1 * marker lw 0.7 lc rgb \"#555555\"",
                                               n, block, dodge));
    /* yerrorbars would blank out whatever lies under each marker, a tied pool included. */
    g_ptr_array_add(parts, g_strdup_printf("$curve%u_%s using (place($1) * %.6f):3:(0):($4 - $3) "
                                           "with vectors nohead lc rgb \"#%06x\" lw 1.2",
                                           n, block, dodge, curve->style.colour));
    g_ptr_array_add(parts,
                    g_strdup_printf("$curve%u_%s using (place($1) * %.6f):2 with points "
                                    "pt %d ps marker lw 1.6 lc rgb \"#%06x\"",
                                    n, block, dodge, curve->style.marker, curve->style.colour));
}

static void put_panel(struct drawing *drawing, guint panel)
{
    struct canvas *canvas = drawing->canvas;
    const struct chart *chart = drawing->chart;
    struct box box = drawing->plot;
    box.top += (int)panel * (drawing->panel_height + PANEL_GAP);
    box.bottom = box.top + drawing->panel_height;
    canvas_upright_text(canvas, drawing->y_titles[panel],
                        (struct box){canvas->left, box.top, box.left, box.bottom});
    canvas_start_panel(canvas, box);
    canvas_axis(canvas, 'x', chart->x.unit, &drawing->x, panel == chart->panels - 1);
    canvas_axis(canvas, 'y', chart->y[panel].unit, &drawing->y[panel], true);

    for (guint i = 0; i < chart->marks->len; i++) {
        int x = x_in_pixels(drawing, g_array_index(chart->marks, struct mark, i).x);
        g_string_append_printf(canvas->panels,
                               "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(%d) "
                               "nohead dt (4,4) lc rgb \"#444444\"\n",
                               x, box.top, x, box.bottom);
    }

    guint count = 0; /* A guide stays where it is. */
    for (guint i = 0; i < chart->curves->len; i++)
        count += !((const struct curve *)chart->curves->pdata[i])->guide;
    double step = fmin(DODGE_STEP / (box.right - box.left), WIDEST_DODGE / MAX(count, 1));
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0, place = 0; i < chart->curves->len; i++) {
        put_curve(parts, chart, i, panel,
                  drawing->x.log && !chart->steep
                      ? pow(drawing->x.max / drawing->x.min, step * (place - (count - 1.0) / 2))
                      : 1);
        place += !((const struct curve *)chart->curves->pdata[i])->guide;
    }
    g_ptr_array_add(parts, NULL);
    g_autofree char *command = g_strjoinv(", \\\n     ", (char **)parts->pdata);
    g_string_append_printf(canvas->panels, "plot %s", command);
    canvas_end_panel(canvas);
}

static void draw(struct canvas *canvas, const struct chart *chart)
{
    struct drawing drawing = {.canvas = canvas, .chart = chart};
    measure(&drawing);
    put_marks(&drawing);
    struct box *plot = &drawing.plot;
    plot->top = canvas->y + 2;
    plot->bottom = plot->top + (int)chart->panels * (drawing.panel_height + PANEL_GAP) - PANEL_GAP;
    g_string_append_printf(canvas->data, "plot_top = %d\nplace(x) = x > 0 ? x : %.9g\n", plot->top,
                           drawing.x.zero);
    put_data(canvas->data, chart);
    struct box under = {plot->left, plot->bottom + TICS_HEIGHT, plot->right, 0};
    canvas->y = canvas_text(canvas, chart->x.title, under, ALIGN_CENTRE, FONT_BODY) + 8;
    put_legend(&drawing);
    for (guint panel = 0; panel < chart->panels; panel++) {
        put_panel(&drawing, panel);
        g_array_unref(drawing.y[panel].tics);
        g_free(drawing.y_titles[panel]);
    }
    g_array_unref(drawing.x.tics);
}

static char *explain(const struct chart *chart)
{
    struct scale x = scale_for_x(chart, 0);
    g_array_unref(x.tics);
    return g_strconcat(
        "Markers are medians over the rounds and bars are quartiles",
        chart->steep ? "." : ", set slightly apart sideways so that ties show.",
        x.zero > 0 ? " The x axis is logarithmic, with 0 added at its left end." : "", NULL);
}

static void write_points(GString *csv, const struct chart *chart, const struct curve *curve,
                         guint panel, const GArray *points)
{
    bool merged = points == curve->path, bare = merged || chart->form == &form_samples;
    for (guint i = 0; i < points->len; i++) {
        struct point point = g_array_index(points, struct point, i);
        text_append_csv_row(csv, "sgsssgssggg", curve->label, curve->file + 1.0,
                            merged ? "merged"
                            : bare ? "sample"
                                   : "median",
                            chart->x.title, scale_unit_name(chart->x.unit),
                            chart->x.unit == UNIT_PERCENTILE ? 100 - 100 / point.x : point.x,
                            chart->y[panel].title, scale_unit_name(chart->y[panel].unit), point.y,
                            bare ? NAN : point.low, bare ? NAN : point.high);
    }
}

static void write_csv(GString *csv, const struct chart *chart)
{
    g_string_append(csv, "series,file,statistic,x_axis,x_unit,x,y_axis,y_unit,y,low,high\n");
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart->curves->pdata[i];
        for (guint panel = 0; panel < chart->panels; panel++)
            write_points(csv, chart, curve, panel, curve->points[panel]);
        write_points(csv, chart, curve, 0, curve->path);
    }
}

const struct chart_form form_curves = {draw, explain, write_csv, NULL};

static char *explain_samples(const struct chart *chart)
{
    (void)chart;
    return g_strdup("Each line is one instrumented trial, so there is no spread. Markers only tell "
                    "the lines apart.");
}

const struct chart_form form_samples = {draw, explain_samples, write_csv, NULL};
