/* Draws small multiples: a separate plot for each pool, with the other pools in grey behind. */

#include "plots/draw/forms/curve_plot.h"

enum { MOST_POOLS_TOGETHER = 6 };
/* The grey background uses only every third point of a path; a small plot cannot show more. */
enum { PATH_STRIDE = 3 };
enum { SAMPLE_WIDTH = 26, COLUMN_GAP = 12, ROW_GAP = 8, TICS_HEIGHT = 22, RIGHT_PAD = 12 };

/* A grid of small plots, one for each pool, that replaces one panel of the chart. */
struct multiples {
    struct canvas *canvas;
    const struct chart *chart;
    const GArray *pools; /* Each element is the struct style of one pool. */
    guint panel, columns;
    struct scale x, y;
    int left, width, height;
};

/* A pool has a curve for each result file, and the pool's style identifies those curves. */
static bool is_of_pool(const struct curve *curve, const GArray *pools, guint index)
{
    struct style style = g_array_index(pools, struct style, index);
    return !curve->guide && curve->style.colour == style.colour &&
           curve->style.marker == style.marker;
}

static GArray *find_pools(const struct chart *chart)
{
    GArray *pools = g_array_new(FALSE, FALSE, sizeof(struct style));
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(chart, i);
        bool is_new = !curve->guide;
        for (guint j = 0; j < pools->len; j++)
            is_new &= !is_of_pool(curve, pools, j);
        if (is_new)
            g_array_append_val(pools, curve->style);
    }
    return pools;
}

bool multiples_are_needed(const struct chart *chart)
{
    g_autoptr(GArray) pools = find_pools(chart);
    /* Panels of samples share one time axis and are read together, so they are never split up. */
    return chart->form != &form_samples && pools->len > MOST_POOLS_TOGETHER;
}

/* Writes the labels of the pool's curves. Returns the y coordinate of their bottom edge. */
static int put_labels(const struct multiples *grid, guint index, struct box box)
{
    int indent = curve_plot_has_several_files(grid->chart) ? SAMPLE_WIDTH + 4 : 0;
    for (guint i = 0; i < grid->chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(grid->chart, i);
        if (!is_of_pool(curve, grid->pools, index))
            continue;
        /* With several files, show each curve's dash pattern, since nothing else tells them
         * apart. */
        int y = box.top + canvas_line_height(FONT_NOTE) / 2;
        if (indent)
            g_string_append_printf(
                grid->canvas->surroundings,
                "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(%d) nohead ls %u\n",
                box.left, y, box.left + SAMPLE_WIDTH, y, i + 1);
        struct box room = {box.left + indent, box.top, box.right, 0};
        box.top = canvas_text(grid->canvas, curve->label, room, ALIGN_LEFT, FONT_NOTE);
    }
    return box.top;
}

static void put_plot(const struct multiples *grid, guint index, struct box box)
{
    struct canvas *canvas = grid->canvas;
    const struct chart *chart = grid->chart;
    canvas_start_panel(canvas, box);
    canvas_axis(canvas, 'x', chart->x.unit, &grid->x, index + grid->columns >= grid->pools->len);
    canvas_axis(canvas, 'y', chart->y[grid->panel].unit, &grid->y, index % grid->columns == 0);
    for (guint i = 0; i < chart->marks->len; i++) {
        double x = scale_fraction(&grid->x, g_array_index(chart->marks, struct mark, i).x);
        g_string_append_printf(canvas->panels,
                               "set arrow from graph %.4f,0 to graph %.4f,1 nohead dt (4,4) "
                               "lc rgb \"#444444\"\n",
                               x, x);
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(
        parts, g_strdup_printf("$crowd%u using (place($1)):2 with lines lw 0.8 lc rgb \"#c4c4c4\"",
                               grid->panel + 1));
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(chart, i);
        if (curve->guide || is_of_pool(curve, grid->pools, index))
            curve_plot_add(parts, chart, i, grid->panel, 1);
    }
    curve_plot_end(canvas, parts);
}

static struct box column_box(const struct multiples *grid, guint index, int top)
{
    int left = grid->left + (int)(index % grid->columns) * (grid->width + COLUMN_GAP);
    return (struct box){left, top, left + grid->width, top + grid->height};
}

static void put_row(const struct multiples *grid, guint first)
{
    guint end = MIN(first + grid->columns, grid->pools->len);
    int top = grid->canvas->y;
    for (guint i = first; i < end; i++) {
        int bottom = put_labels(grid, i, column_box(grid, i, grid->canvas->y));
        top = MAX(top, bottom);
    }
    for (guint i = first; i < end; i++)
        put_plot(grid, i, column_box(grid, i, top));
    grid->canvas->y = top + grid->height + (end == grid->pools->len ? TICS_HEIGHT : ROW_GAP);
}

/* Drops the last x tic if its label would touch the first label of the next plot. */
static void drop_crowded_tic(struct multiples *grid)
{
    struct scale *x = &grid->x;
    if (x->tic_count < 2)
        return;
    double first = scale_fraction(x, x->tics[0]);
    double last = scale_fraction(x, x->tics[x->tic_count - 1]);
    double apart = (1 - last + first) * grid->width + COLUMN_GAP;
    if (apart < canvas_tics_width(grid->chart->x.unit, x) + FONT_NOTE.size / 2.0)
        x->tic_count--;
}

/* Chooses the size of each plot and the x scale. The left margin fits the widest y tic of any
 * panel. */
static void measure(struct multiples *grid)
{
    const struct chart *chart = grid->chart;
    int tics = 0;
    for (guint panel = 0; panel < chart->panels; panel++) {
        struct scale y = scale_for_y(chart, panel);
        tics = MAX(tics, canvas_tics_width(chart->y[panel].unit, &y));
    }
    bool narrow = canvas_is_narrow(grid->canvas);
    /* With several files the labels are longer, so a narrow page gets fewer columns. */
    grid->columns = !narrow ? 4 : curve_plot_has_several_files(chart) ? 2 : 3;
    grid->height = narrow ? 84 : 120;
    grid->left = grid->canvas->left + canvas_line_height(FONT_BODY) + tics + 14;
    grid->width = (grid->canvas->right - RIGHT_PAD - grid->left + COLUMN_GAP) / (int)grid->columns -
                  COLUMN_GAP;
    grid->x = scale_for_x(chart, (double)grid->width / FONT_NOTE.size);
    drop_crowded_tic(grid);
}

/* Writes every pool's line in the panel into one data block, for the grey background of each plot.
 * A single block keeps an SVG file small. */
static void put_background(GString *out, const struct chart *chart, guint panel)
{
    g_string_append_printf(out, "$crowd%u <<EOD\n", panel + 1);
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart_curve_at(chart, i);
        const GArray *points = panel == 0 && curve->path->len ? curve->path : curve->points[panel];
        for (guint j = 0; !curve->guide && j < points->len; j++) {
            const struct point *point = point_at(points, j);
            if (points != curve->path || j % PATH_STRIDE == 0 || j == points->len - 1)
                g_string_append_printf(out, "%.9g %.9g\n", point->x, point->y);
        }
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "EOD\n");
}

static void put_grid(struct multiples *grid)
{
    struct canvas *canvas = grid->canvas;
    grid->y = scale_for_y(grid->chart, grid->panel);
    scale_thin_tics(&grid->y, (double)canvas_line_height(FONT_NOTE) / grid->height);
    put_background(canvas->data, grid->chart, grid->panel);
    int top = canvas->y;
    for (guint first = 0; first < grid->pools->len; first += grid->columns)
        put_row(grid, first);
    g_autofree char *title =
        g_strconcat(grid->chart->y[grid->panel].title, grid->y.log ? " (log scale)" : "", NULL);
    canvas_upright_text(canvas, title, (struct box){canvas->left, top, canvas->left, canvas->y});
    canvas->y += ROW_GAP;
}

void multiples_draw(struct canvas *canvas, const struct chart *chart)
{
    g_autoptr(GArray) pools = find_pools(chart);
    struct multiples grid = {.canvas = canvas, .chart = chart, .pools = pools};
    measure(&grid);
    g_string_append_printf(canvas->data, "place(x) = x > 0 ? x : %.9g\n", grid.x.zero);
    for (guint i = 0; i < chart->marks->len; i++) {
        g_autofree char *text =
            g_strconcat("Vertical line: ", g_array_index(chart->marks, struct mark, i).label, NULL);
        canvas_paragraph(canvas, text, ALIGN_LEFT, FONT_NOTE);
    }
    for (; grid.panel < chart->panels; grid.panel++)
        put_grid(&grid);
    struct box under = {grid.left, canvas->y - ROW_GAP, canvas->right - RIGHT_PAD, 0};
    canvas->y = canvas_text(canvas, chart->x.title, under, ALIGN_CENTRE, FONT_BODY) + ROW_GAP;
}
