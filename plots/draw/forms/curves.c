/* Draws a chart as curves in stacked panels, with the legend under them. */
#include "plots/draw/forms/curve_plot.h"
#include "plots/draw/text.h"

#include <math.h>

enum { PANEL_GAP = 16, TICS_HEIGHT = 26, SAMPLE_WIDTH = 40, LEGEND_GAP = 8, RIGHT_PAD = 10 };

/* Curves are shifted sideways, this many pixels from each other, so that tied pools all show. */
static const double DODGE_STEP = 7;
/* All the shifts together span at most this share of the axis, so that x stays readable. */
static const double WIDEST_DODGE = 0.06;

struct drawing {
    struct canvas *canvas;
    const struct chart *chart;
    struct scale x, y[CHART_MAX_PANELS];
    char *y_titles[CHART_MAX_PANELS];
    struct box plot; /* The box around all the panels. */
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
        tics = MAX(tics, canvas_tics_width(chart->y[panel].unit, &y));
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

static int outermost_first(const void *first, const void *second, void *context)
{
    const struct drawing *drawing = context;
    int middle = drawing->canvas->paper->width / 2;
    return abs(x_in_pixels(drawing, ((const struct mark *)second)->x) - middle) -
           abs(x_in_pixels(drawing, ((const struct mark *)first)->x) - middle);
}

/* Each mark is labelled on a row of its own above the plot, on the side that has more room. The
 * outermost marks get the highest rows, so that their labels pass above the other marks' lines. */
static void put_marks(struct drawing *drawing)
{
    struct canvas *canvas = drawing->canvas;
    g_autoptr(GArray) marks = g_array_copy(drawing->chart->marks);
    g_array_sort_with_data(marks, outermost_first, drawing);
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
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

/* Lays out the legend's entries in rows, from left to right. A label that is too long for a row is
 * wrapped. */
static void put_legend(struct canvas *canvas, const struct chart *chart, int left, bool only_guides)
{
    int x = left, top = canvas->y;
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(chart, i);
        if (only_guides && !curve->guide)
            continue;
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
    for (guint i = 0; i < chart->limits->len; i++) {
        const struct limit *limit = &g_array_index(chart->limits, struct limit, i);
        if (limit->panel != panel)
            continue;
        g_string_append_printf(canvas->panels,
                               "set arrow from graph 0, first %.9g to graph 1, first %.9g nohead "
                               "dt (2,3) lc rgb \"#444444\"\nset style textbox opaque noborder "
                               "margins 0.2,0\nset label ",
                               limit->y, limit->y);
        text_append_quoted(canvas->panels, limit->label);
        g_string_append_printf(
            canvas->panels,
            " at graph 1, first %.9g right front boxed offset -0.3,0.55 font \",%d\"\n", limit->y,
            FONT_SMALL.size);
    }

    guint count = 0; /* Counts the curves to shift sideways. Guides are not shifted. */
    for (guint i = 0; i < chart->curves->len; i++)
        count += !chart_curve_at(chart, i)->guide;
    double step = fmin(DODGE_STEP / (box.right - box.left), WIDEST_DODGE / MAX(count, 1));
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0, place = 0; i < chart->curves->len; i++) {
        /* On a log axis, a constant shift in pixels is a constant factor in x. */
        double dodge = pow(drawing->x.max / drawing->x.min, step * (place - (count - 1.0) / 2));
        curve_plot_add(parts, chart, i, panel, drawing->x.log && !chart->steep ? dodge : 1);
        place += !chart_curve_at(chart, i)->guide;
    }
    curve_plot_end(canvas, parts);
}

static void draw_together(struct canvas *canvas, const struct chart *chart)
{
    struct drawing drawing = {.canvas = canvas, .chart = chart};
    measure(&drawing);
    put_marks(&drawing);
    struct box *plot = &drawing.plot;
    plot->top = canvas->y + 2;
    plot->bottom = plot->top + (int)chart->panels * (drawing.panel_height + PANEL_GAP) - PANEL_GAP;
    g_string_append_printf(canvas->data, "plot_top = %d\nplace(x) = x > 0 ? x : %.9g\n", plot->top,
                           drawing.x.zero);
    struct box under = {plot->left, plot->bottom + TICS_HEIGHT, plot->right, 0};
    canvas->y = canvas_text(canvas, chart->x.title, under, ALIGN_CENTRE, FONT_BODY) + 8;
    put_legend(canvas, chart, canvas_is_narrow(canvas) ? canvas->left : plot->left, false);
    for (guint panel = 0; panel < chart->panels; panel++) {
        put_panel(&drawing, panel);
        g_free(drawing.y_titles[panel]);
    }
}

static void draw(struct canvas *canvas, const struct chart *chart)
{
    curve_plot_put_data(canvas->data, chart);
    if (multiples_are_needed(chart)) {
        multiples_draw(canvas, chart);
        put_legend(canvas, chart, canvas->left, true);
    } else {
        draw_together(canvas, chart);
    }
}

static char *explain(const struct chart *chart)
{
    struct scale x = scale_for_x(chart, 0);
    const char *layout =
        multiples_are_needed(chart)
            ? ". Each pool has its own plot on the same axes, with the others in grey."
        : chart->steep ? "."
                       : ", set slightly apart sideways so that ties show.";
    return g_strconcat(
        "Markers are medians over the rounds and bars are quartiles", layout,
        x.zero > 0 ? " The x axis is logarithmic, with 0 added at its left end." : "", NULL);
}

static void write_points(GString *csv, const struct chart *chart, const struct curve *curve,
                         guint panel, const GArray *points)
{
    bool merged = points == curve->path, bare = merged || chart->form == &form_samples;
    for (guint i = 0; i < points->len; i++) {
        struct point point = *point_at(points, i);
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
        const struct curve *curve = chart_curve_at(chart, i);
        for (guint panel = 0; panel < chart->panels; panel++)
            write_points(csv, chart, curve, panel, curve->points[panel]);
        write_points(csv, chart, curve, 0, curve->path);
    }
}

const struct chart_form form_curves = {draw, write_csv, .explain = explain};

const struct chart_form form_samples = {
    draw, write_csv,
    .explanation =
        "Each line is a single pass, so there is no spread. Markers only tell the lines apart."};

const struct chart_form form_merged = {
    draw, write_csv, .explanation = "Each curve is of the tasks of all the long rounds together."};
