#include "plots/draw/forms/scatter.h"

#include "plots/draw/forms/curve_plot.h"

#include <math.h>

enum { PANEL_GAP = 16, TICS_HEIGHT = 26, LEADER = 14, Y_AXIS_WIDTH = 76 };

struct label {
    const struct curve *curve;
    int x, y; /* Of its marker. */
    int top, height;
};

/* Logarithmic, and over a factor of two at least, so that a tie does not look like a contrast. */
static struct scale choose_scale(const struct chart *chart, guint panel, bool of_x, double ems)
{
    double least = INFINITY, most = 0;
    for (guint i = 0; i < chart->curves->len; i++) {
        const GArray *points = ((struct curve *)chart->curves->pdata[i])->points[panel];
        struct point point = g_array_index(points, struct point, 0);
        least = fmin(least, of_x ? point.x : point.low);
        most = fmax(most, of_x ? point.x : point.high);
    }
    double stretch = least > 0 ? sqrt(fmax(1, 2 * least / most)) : 1;
    return scale_for_range(of_x ? chart->x.unit : chart->y[panel].unit, least / stretch,
                           most * stretch, ems);
}

static int by_height(const void *left, const void *right)
{
    return ((const struct label *)left)->y - ((const struct label *)right)->y;
}

/* Each is as near its marker's height as its neighbours and the panel's ends allow. */
static void spread(struct label *labels, guint count, struct box box)
{
    for (guint i = 0; i < count; i++) {
        labels[i].top = MAX(box.top, labels[i].y - labels[i].height / 2);
        box.top = labels[i].top + labels[i].height;
    }
    for (guint i = count; i-- > 0;)
        box.bottom = labels[i].top = MIN(labels[i].top, box.bottom - labels[i].height);
}

static void put_labels(struct canvas *canvas, const struct chart *chart, guint panel,
                       const struct scale scales[2], struct box box)
{
    struct box room = {box.right + LEADER + 3, 0, canvas->right, 0};
    guint count = chart->curves->len;
    g_autofree struct label *labels = g_new(struct label, count);
    for (guint i = 0; i < count; i++) {
        const struct curve *curve = chart->curves->pdata[i];
        struct point point = g_array_index(curve->points[panel], struct point, 0);
        labels[i] = (struct label){
            curve, box.left + (int)(scale_fraction(&scales[0], point.x) * (box.right - box.left)),
            box.bottom - (int)(scale_fraction(&scales[1], point.y) * (box.bottom - box.top)), 0,
            canvas_text_height(curve->label, room.right - room.left, FONT_NOTE)};
    }
    qsort(labels, count, sizeof *labels, by_height);
    spread(labels, count, box);
    for (const struct label *label = labels; label < labels + count; label++) {
        unsigned colour = label->curve->style.colour;
        g_string_append_printf(canvas->surroundings,
                               "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(%d) nohead "
                               "back lw 0.7 lc rgb \"#%06x\"\n",
                               label->x, label->y, box.right + LEADER,
                               label->top + label->height / 2, palette_tint(colour, 0.6));
        room.top = label->top;
        canvas_text(canvas, label->curve->label, room, ALIGN_LEFT,
                    (struct font){FONT_NOTE.size, colour});
    }
}

static void put_panel(struct canvas *canvas, const struct chart *chart, guint panel, struct box box)
{
    struct scale scales[2] = {
        choose_scale(chart, panel, true, (double)(box.right - box.left) / FONT_NOTE.size),
        choose_scale(chart, panel, false, 2.0 * (box.bottom - box.top) / FONT_NOTE.size)};
    canvas_upright_text(canvas, chart->y[panel].title,
                        (struct box){canvas->left, box.top, box.left, box.bottom});
    put_labels(canvas, chart, panel, scales, box);
    canvas_start_panel(canvas, box);
    canvas_axis(canvas, 'x', chart->x.unit, &scales[0], panel == chart->panels - 1);
    canvas_axis(canvas, 'y', chart->y[panel].unit, &scales[1], true);
    g_string_append(canvas->panels, "unset grid\n");
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < chart->curves->len; i++)
        curve_plot_add(parts, chart, i, panel, 1);
    curve_plot_end(canvas, parts);
    g_array_unref(scales[0].tics);
    g_array_unref(scales[1].tics);
}

void scatter_draw(struct canvas *canvas, const struct chart *chart)
{
    curve_plot_put_data(canvas->data, chart);
    g_string_append(canvas->data, "place(x) = x\n");
    int width = 0, height = 0;
    for (guint i = 0; i < chart->curves->len; i++) {
        int own = canvas_text_width(((struct curve *)chart->curves->pdata[i])->label, FONT_NOTE);
        width = MAX(width, MIN(own, (canvas->right - canvas->left) * 3 / 10));
    }
    for (guint i = 0; i < chart->curves->len; i++)
        height +=
            canvas_text_height(((struct curve *)chart->curves->pdata[i])->label, width, FONT_NOTE);
    height = MAX(height, canvas->paper->stacked_panel_height);
    struct box box = {canvas->left + Y_AXIS_WIDTH, canvas->y, canvas->right - width - LEADER - 3,
                      0};
    for (guint panel = 0; panel < chart->panels; panel++, box.top = box.bottom + PANEL_GAP) {
        box.bottom = box.top + height;
        put_panel(canvas, chart, panel, box);
    }
    box.top = box.bottom + TICS_HEIGHT;
    canvas->y = canvas_text(canvas, chart->x.title, box, ALIGN_CENTRE, FONT_BODY);
}
