/* The page is laid out here, in pixels from its top left corner, and grows to hold its legend and
 * notes. gnuplot's own legend guesses text widths, and would shrink the plot or cover the data. */
#include "plots/gnuplot.h"

#include "plots/scale.h"
#include "plots/text.h"
#include "results/error.h"

#include <math.h>
#include <string.h>

const char *const image_formats[] = {"svg", "png", "pdf", NULL};

enum {
    PAGE_WIDTH = 860,
    PAGE_MARGIN = 20,
    PLOT_LEFT = 96,
    PLOT_RIGHT = PAGE_WIDTH - 28,
    LONE_PANEL_HEIGHT = 360,
    STACKED_PANEL_HEIGHT = 230,
    PANEL_GAP = 16,
    X_AXIS_HEIGHT = 58,
    LEGEND_SAMPLE_WIDTH = 52,
};

/* A generous mean width of a character, as a share of the font size. */
static const double CHARACTER_WIDTH = 0.58;
/* Curves are moved apart sideways by this much, in pixels, so that tied pools all show. */
static const double DODGE_STEP = 7, WIDEST_DODGE = 42;

struct font {
    int size;
    unsigned colour;
};
static const struct font TITLE = {18, 0x111111}, BODY = {13, 0x333333}, NOTE = {12, 0x333333},
                         SMALL_PRINT = {11, 0x666666};

struct page {
    const struct chart *chart;
    struct scale x;
    GString *out;
    int y; /* The top of what is still free. */
    int plot_top, panel_height;
};

static size_t columns_in(int width, struct font font)
{
    return (size_t)(width / (font.size * CHARACTER_WIDTH));
}

/* Writes wrapped text from page->y down, and moves page->y past it. */
static void put_text(struct page *page, const char *text, int x, const char *align,
                     struct font font)
{
    int room = strcmp(align, "right") == 0 ? x : PAGE_WIDTH - x;
    g_auto(GStrv) lines = text_wrap(text, columns_in(room - PAGE_MARGIN, font));
    int line_height = font.size * 3 / 2;
    for (char **line = lines; *line; line++) {
        g_string_append(page->out, "set label ");
        text_append_quoted(page->out, *line);
        g_string_append_printf(page->out,
                               " at screen X(%d), Y(%d) %s font \",%d\" tc rgb \"#%06x\"\n", x,
                               page->y + line_height / 2, align, font.size, font.colour);
        page->y += line_height;
    }
}

static void put_paragraphs(struct page *page, const GPtrArray *texts, struct font font)
{
    for (guint i = 0; i < texts->len; i++)
        put_text(page, texts->pdata[i], PAGE_MARGIN, "left", font);
}

static int x_in_pixels(const struct page *page, double x)
{
    return PLOT_LEFT + (int)lround(scale_fraction(&page->x, x) * (PLOT_RIGHT - PLOT_LEFT));
}

static int panel_top(const struct page *page, guint panel)
{
    return page->plot_top + (int)panel * (page->panel_height + PANEL_GAP);
}

static int plot_bottom(const struct page *page)
{
    return panel_top(page, page->chart->panels) - PANEL_GAP;
}

/* Each mark is labelled on a row of its own above the plot, on the side that has more room. */
static void put_marks(struct page *page)
{
    for (guint i = 0; i < page->chart->marks->len; i++) {
        const struct mark *mark = &g_array_index(page->chart->marks, struct mark, i);
        int x = x_in_pixels(page, mark->x);
        g_string_append_printf(page->out,
                               "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(plot_bottom) "
                               "nohead dt (4,4) lc rgb \"#444444\"\n",
                               x, page->y + 3, x);
        bool on_left = x > PAGE_WIDTH / 2;
        put_text(page, mark->label, on_left ? x - 6 : x + 6, on_left ? "right" : "left", NOTE);
    }
}

static void put_legend(struct page *page)
{
    const GPtrArray *curves = page->chart->curves;
    size_t longest = 0;
    for (guint i = 0; i < curves->len; i++)
        longest = MAX(longest, strlen(((struct curve *)curves->pdata[i])->label));
    int width = LEGEND_SAMPLE_WIDTH + (int)((double)(longest + 3) * BODY.size * CHARACTER_WIDTH);
    guint columns = MAX(1, (PLOT_RIGHT - PLOT_LEFT) / width);

    int row_top = page->y;
    for (guint i = 0; i < curves->len; i++) {
        if (i % columns == 0)
            row_top = page->y;
        page->y = row_top;
        int x = PLOT_LEFT + (int)(i % columns) * width;
        int y = row_top + BODY.size * 3 / 4;
        const struct curve *curve = curves->pdata[i];
        g_string_append_printf(
            page->out,
            "set arrow from screen X(%d), Y(%d) to screen X(%d), Y(%d) nohead ls %u\n"
            "set label \"\" at screen X(%d), Y(%d) point pt %d ps marker lw 1.6 lc rgb \"#%06x\"\n",
            x, y, x + 44, y, i + 1, x + 22, y, curve->style.marker, curve->style.colour);
        put_text(page, curve->label, x + LEGEND_SAMPLE_WIDTH, "left", BODY);
    }
}

/* Everything but the panels, from the top of the page to the bottom. */
static void put_surroundings(struct page *page)
{
    const struct chart *chart = page->chart;
    page->y = 12;
    put_text(page, chart->title, PAGE_MARGIN, "left", TITLE);
    put_text(page, chart->subtitle, PAGE_MARGIN, "left", BODY);
    page->y += 10;
    put_marks(page);
    page->plot_top = page->y + 2;
    page->y = plot_bottom(page) + X_AXIS_HEIGHT;
    put_legend(page);
    page->y += 8;
    put_paragraphs(page, chart->findings, NOTE);
    put_text(page,
             "Markers are medians over the rounds and bars are quartiles, set slightly apart "
             "sideways so that ties show.",
             PAGE_MARGIN, "left", SMALL_PRINT);
    if (page->x.zero > 0)
        put_text(page, "The x axis is logarithmic, with 0 added at its left end.", PAGE_MARGIN,
                 "left", SMALL_PRINT);
    put_paragraphs(page, chart->sources, SMALL_PRINT);
    page->y += 12;
}

/* The factors give text, lines and markers the same size in each format. A PNG has two pixels for
 * each of the page's, to stay sharp in print. */
static void put_terminal(struct page *page, enum image_format format)
{
    GString *out = page->out;
    if (format == IMAGE_SVG)
        g_string_append_printf(out, "marker = 1.0\nset terminal svg size %d,%d", PAGE_WIDTH,
                               page->y);
    else if (format == IMAGE_PNG)
        g_string_append_printf(
            out, "marker = 3.0\nset terminal pngcairo size %d,%d fontscale 1.5 linewidth 2",
            2 * PAGE_WIDTH, 2 * page->y);
    else
        g_string_append_printf(out,
                               "marker = 1.0\nset terminal pdfcairo size %gin,%gin fontscale 0.54",
                               PAGE_WIDTH / 100.0, page->y / 100.0);
    g_string_append_printf(out,
                           " noenhanced font \"sans-serif,%d\" background \"#ffffff\"\n"
                           "set output \"%s.%s\"\n"
                           "X(pixels) = pixels / %d.0\n"
                           "Y(pixels) = 1 - pixels / %d.0\n"
                           "plot_bottom = %d\n",
                           BODY.size, page->chart->name, image_formats[format], PAGE_WIDTH, page->y,
                           plot_bottom(page));
}

static void put_block(GString *out, const char *name, guint curve, const GArray *points)
{
    if (points->len == 0)
        return;
    g_string_append_printf(out, "$curve%u_%s <<EOD\n", curve + 1, name);
    for (guint i = 0; i < points->len; i++) {
        const struct point *point = &g_array_index(points, struct point, i);
        g_string_append_printf(out, "%.9g %.9g %.9g %.9g\n", point->x, point->y, point->low,
                               point->high);
    }
    g_string_append(out, "EOD\n");
}

static const char *const PANEL_NAMES[CHART_MAX_PANELS] = {"first", "second"};

static void put_curves(struct page *page)
{
    static const char *const dashes[] = {"solid", "(8,5)", "(2,4)", "(10,4,2,4)", "(16,8)"};
    g_string_append(page->out, "\n# Curves, in the legend's order. Columns: x, y, low, high.\n");
    for (guint i = 0; i < page->chart->curves->len; i++) {
        const struct curve *curve = page->chart->curves->pdata[i];
        g_string_append_printf(
            page->out, "set style line %u lc rgb \"#%06x\" pt %d ps marker lw 1.6 dt %s\n", i + 1,
            curve->style.colour, curve->style.marker, dashes[curve->file % G_N_ELEMENTS(dashes)]);
        put_block(page->out, "path", i, curve->path);
        for (guint panel = 0; panel < CHART_MAX_PANELS; panel++)
            put_block(page->out, PANEL_NAMES[panel], i, curve->points[panel]);
    }
}

static void put_axis(GString *out, char name, struct axis axis, const struct scale *scale,
                     bool labelled)
{
    g_string_append_printf(out, "unset logscale %c\nset %crange [%.9g:%.9g]\n", name, name,
                           scale->min, scale->max);
    if (scale->log)
        g_string_append_printf(out, "set logscale %c\n", name);
    g_string_append_printf(out, "set %ctics nomirror out scale 0.5,0 (", name);
    for (guint i = 0; i < scale->tics->len; i++) {
        double tic = g_array_index(scale->tics, double, i);
        g_autofree char *text = scale_format(axis.unit, tic);
        /* A tic's label is a format string. */
        g_autoptr(GString) label = g_string_new(labelled ? text : " ");
        g_string_replace(label, "%", "%%", 0);
        g_string_append(out, i > 0 ? ", " : "");
        text_append_quoted(out, label->str);
        g_string_append_printf(out, " %.9g", tic > 0 ? tic : scale->zero);
    }
    g_string_append(out, ")\n");
}

static void put_axis_title(GString *out, const char *title, int x, int y, int angle)
{
    g_string_append(out, "set label ");
    text_append_quoted(out, title);
    g_string_append_printf(out, " at screen X(%d), Y(%d) center rotate by %d tc rgb \"#%06x\"\n", x,
                           y, angle, BODY.colour);
}

static void put_plot_command(struct page *page, guint panel)
{
    const GPtrArray *curves = page->chart->curves;
    double step = fmin(DODGE_STEP, WIDEST_DODGE / curves->len) / (PLOT_RIGHT - PLOT_LEFT);
    const char *block = PANEL_NAMES[panel];
    const char *separator = "plot ";
    for (guint n = 1; n <= curves->len; n++) {
        const struct curve *curve = curves->pdata[n - 1];
        double dodge = pow(page->x.max / page->x.min, step * (n - (curves->len + 1) / 2.0));
        bool has_path = panel == 0 && curve->path->len > 0;
        if (!has_path && curve->points[panel]->len == 0)
            continue;
        g_string_append_printf(
            page->out, "%s$curve%u_%s using (place($1) * %.6f):2 with lines ls %u", separator, n,
            has_path ? "path" : block, page->chart->steep ? 1 : dodge, n);
        separator = ", \\\n     ";
        if (curve->points[panel]->len == 0)
            continue;
        /* yerrorbars would blank out whatever lies under each marker, a tied pool included. */
        g_string_append_printf(page->out,
                               "%s$curve%u_%s using (place($1) * %.6f):3:(0):($4 - $3) "
                               "with vectors nohead lc rgb \"#%06x\" lw 1.2",
                               separator, n, block, dodge, curve->style.colour);
        g_string_append_printf(page->out,
                               "%s$curve%u_%s using (place($1) * %.6f):2 with points ls %u",
                               separator, n, block, dodge, n);
    }
    g_string_append_c(page->out, '\n');
}

static void put_panel(struct page *page, guint panel)
{
    const struct chart *chart = page->chart;
    int top = panel_top(page, panel);
    int bottom = top + page->panel_height;
    bool last = panel == chart->panels - 1;
    g_string_append_printf(
        page->out, "\nset tmargin at screen Y(%d)\nset bmargin at screen Y(%d)\n", top, bottom);
    struct scale y = scale_for_y(chart, panel);
    put_axis(page->out, 'x', chart->x, &page->x, last);
    put_axis(page->out, 'y', chart->y[panel], &y, true);
    g_autofree char *title = g_strconcat(chart->y[panel].title, y.log ? " (log scale)" : "", NULL);
    put_axis_title(page->out, title, PAGE_MARGIN + 4, (top + bottom) / 2, 90);
    if (last)
        put_axis_title(page->out, chart->x.title, (PLOT_LEFT + PLOT_RIGHT) / 2, bottom + 40, 0);
    g_array_unref(y.tics);
    put_plot_command(page, panel);
    g_string_append(page->out, "unset label\nunset arrow\n");
}

char *gnuplot_script(const struct chart *chart, enum image_format format)
{
    /* Laid out first, since the terminal must be told the page's height. */
    g_autoptr(GString) surroundings = g_string_new("\n# Titles, marks, the legend and notes.\n");
    struct page page = {.chart = chart,
                        .x = scale_for_x(chart),
                        .out = surroundings,
                        .panel_height =
                            chart->panels == 1 ? LONE_PANEL_HEIGHT : STACKED_PANEL_HEIGHT};
    put_surroundings(&page);

    page.out = g_string_new(NULL);
    g_string_printf(page.out, "# Written by poolbench. Redraw with: gnuplot %s.gp\n", chart->name);
    g_string_append(page.out, "set encoding utf8\n");
    put_terminal(&page, format);
    put_curves(&page);
    g_string_append(page.out, surroundings->str);
    g_string_append_printf(page.out,
                           "\nplace(x) = x > 0 ? x : %.9g\n"
                           "unset key\n"
                           "set border 3 lc rgb \"#555555\"\n"
                           "set grid xtics ytics back lt 1 lw 0.8 lc rgb \"#e4e4e4\"\n"

                           "set lmargin at screen X(%d)\nset rmargin at screen X(%d)\n"
                           "set multiplot\n",
                           page.x.zero, PLOT_LEFT, PLOT_RIGHT);
    for (guint panel = 0; panel < chart->panels; panel++)
        put_panel(&page, panel);
    g_string_append(page.out, "unset multiplot\nunset output\n");
    g_array_unref(page.x.tics);
    return g_string_free(page.out, FALSE);
}

bool gnuplot_is_installed(void)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    return program != NULL;
}

bool gnuplot_run(const char *folder, const char *script, GError **error)
{
    /* -d keeps the user's ~/.gnuplot from changing the figure. */
    const char *argv[] = {"gnuplot", "-d", script, NULL};
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                     NULL, NULL, NULL, &complaint, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return true;
    return input_error(error, "gnuplot could not draw %s in '%s': %s\n%s", script, folder,
                       cause->message, complaint ? g_strchomp(complaint) : "");
}
