#include "plots/draw/forms/rows.h"

#include "plots/draw/canvas.h"
#include "plots/draw/text.h"
#include "results/stats/verdict.h"

#include <math.h>

enum { GUTTER = 10, TICS_HEIGHT = 30, GROUP_GAP = 10, ROW_PADDING = 3, ROUNDS_HEIGHT = 26 };
/* Room for half a tic's label, past the end of the axis. */
enum { OVERHANG = 16 };
static const double WIDEST_BAR_RATIO = 20;

struct group {
    char *heading;
    enum unit unit;
    GArray *rows; /* Of struct row. */
};

struct rows {
    enum rows_kind kind;
    GArray *groups; /* Of struct group. */
};

static struct group *group_at(const struct rows *rows, guint index)
{
    return &g_array_index(rows->groups, struct group, index);
}

static struct row *row_at(const struct group *group, guint index)
{
    return &g_array_index(group->rows, struct row, index);
}

struct drawing {
    struct canvas *canvas;
    const struct rows *rows;
    struct box plot; /* Only left and right are set. */
    /* On a narrow page, long remarks go under their labels. */
    bool remarks_beside;
};

static void measure(struct drawing *drawing)
{
    int labels = 0, remarks = 0;
    for (guint i = 0; i < drawing->rows->groups->len; i++) {
        const struct group *group = group_at(drawing->rows, i);
        for (guint j = 0; j < group->rows->len; j++) {
            labels = MAX(labels, canvas_text_width(row_at(group, j)->label, FONT_NOTE));
            remarks = MAX(remarks, canvas_text_width(row_at(group, j)->remark, FONT_SMALL));
        }
    }
    const struct canvas *canvas = drawing->canvas;
    int width = canvas->right - canvas->left;
    drawing->remarks_beside = !canvas_is_narrow(canvas) || MAX(labels, remarks) <= width * 3 / 10;
    if (drawing->remarks_beside) {
        drawing->plot.left = canvas->left + MIN(labels, width * 3 / 10) + GUTTER;
        drawing->plot.right = canvas->right - MIN(remarks, width * 3 / 10) - GUTTER;
    } else {
        drawing->plot.left = canvas->left + MIN(MAX(labels, remarks), width * 2 / 5) + GUTTER;
        drawing->plot.right = canvas->right - OVERHANG;
    }
}

static void widen(double range[2], double value, bool from_zero)
{
    if (isfinite(value) && (value > 0 || from_zero)) {
        range[0] = fmin(range[0], value);
        range[1] = fmax(range[1], value);
    }
}

/* Whether the longest bar of a group would leave another too short to see. */
static bool is_too_wide_for_bars(const struct group *group)
{
    double range[2] = {INFINITY, 0};
    for (guint i = 0; i < group->rows->len; i++)
        widen(range, row_at(group, i)->value, false);
    return range[1] / range[0] > WIDEST_BAR_RATIO;
}

/* Ratios share one scale. Zero and infinity lie past the ends of a log axis. */
static struct scale choose_scale(const struct drawing *drawing, const struct group *own)
{
    enum rows_kind kind = drawing->rows->kind;
    bool from_zero = kind == ROWS_BARS && !is_too_wide_for_bars(own);
    double range[2] = {from_zero ? 0 : INFINITY, 0};
    for (guint i = 0; i < drawing->rows->groups->len; i++) {
        const struct group *group = group_at(drawing->rows, i);
        for (guint j = 0; (group == own || kind == ROWS_RATIOS) && j < group->rows->len; j++) {
            const struct row *row = row_at(group, j);
            widen(range, row->value, from_zero);
            widen(range, row->low, from_zero);
            widen(range, row->high, from_zero);
            for (guint k = 0; row->rounds && k < row->rounds->len; k++)
                widen(range, g_array_index(row->rounds, struct round_value, k).value, false);
        }
    }
    if (kind == ROWS_RATIOS) {
        widen(range, 1 - VERDICT_MARGIN, false);
        widen(range, 1 + VERDICT_MARGIN, false);
    }
    return scale_for_range(own->unit, fmin(range[0], range[1]), range[1],
                           (double)(drawing->plot.right - drawing->plot.left) / FONT_NOTE.size);
}

/* Writes the row's words at y, which it moves past them. Returns the middle of the row. */
static int put_words(struct drawing *drawing, const struct row *row)
{
    struct canvas *canvas = drawing->canvas;
    struct box label = {canvas->left, 0, drawing->plot.left - GUTTER, 0};
    struct box remark = label;
    if (drawing->remarks_beside)
        remark = (struct box){drawing->plot.right + GUTTER, 0, canvas->right, 0};
    int label_height = canvas_text_height(row->label, label.right - label.left, FONT_NOTE);
    int remark_height = canvas_text_height(row->remark, remark.right - remark.left, FONT_SMALL);
    int words =
        drawing->remarks_beside ? MAX(label_height, remark_height) : label_height + remark_height;
    int height = MAX(words + ROW_PADDING, row->rounds ? ROUNDS_HEIGHT : 0);
    int middle = canvas->y + height / 2;
    label.top = middle - (drawing->remarks_beside ? label_height : words) / 2;
    remark.top = drawing->remarks_beside ? middle - remark_height / 2 : label.top + label_height;
    canvas_text(canvas, row->label, label, ALIGN_RIGHT, FONT_NOTE);
    canvas_text(canvas, row->remark, remark, drawing->remarks_beside ? ALIGN_LEFT : ALIGN_RIGHT,
                FONT_SMALL);
    canvas->y += height;
    return middle;
}

static void put_line(GString *out, double from, double to, int top, int bottom, const char *layer,
                     unsigned colour)
{
    g_string_append_printf(out, "set arrow from %.9g,%d to %.9g,%d nohead %s lc rgb \"#%06x\"\n",
                           from, top, to, bottom, layer, colour);
}

static void put_band(GString *out, double from, double to, int top, int bottom, unsigned colour)
{
    g_string_append_printf(
        out, "set object rect from %.9g,%d to %.9g,%d back fc rgb \"#%06x\" fs solid 1 noborder\n",
        from, top, to, bottom, colour);
}

/* The first round is the highest, so that a drift shows as a slope. */
static void add_dots(GString *dots, const struct row *row, int y)
{
    for (guint i = 0; i < row->rounds->len; i++) {
        double place = (i + 0.5) / row->rounds->len - 0.5;
        g_string_append_printf(dots, "%.9g %.1f 0x%06x\n",
                               g_array_index(row->rounds, struct round_value, i).value,
                               y + place * (ROUNDS_HEIGHT - 10), row->style.colour);
    }
}

static void put_row(GString *out, GString *dots, enum rows_kind kind, const struct scale *scale,
                    const struct row *row, int y)
{
    if (isnan(row->value))
        return;
    unsigned colour = row->style.colour;
    double low = CLAMP(row->low, scale->min, scale->max);
    double high = CLAMP(row->high, scale->min, scale->max);
    bool inside = row->value >= scale->min && row->value <= scale->max;
    if (kind == ROWS_ROUNDS) {
        put_band(out, low, high, y - 9, y + 9, palette_tint(colour, 0.8));
        if (inside)
            put_line(out, row->value, row->value, y - 10, y + 10, "back lw 1.2", 0);
        add_dots(dots, row, y);
        return;
    }
    bool bar = kind == ROWS_BARS && !scale->log;
    if (bar)
        put_band(out, 0, row->value, y - 6, y + 6, palette_tint(colour, 0.45));
    if (!isnan(row->low))
        put_line(out, low, high, y, y, "front lw 1.6", bar ? 0 : colour);
    if (!bar && inside)
        g_string_append_printf(out,
                               "set label \"\" at %.9g,%d front point pt %d ps marker lw 1.6 "
                               "lc rgb \"#%06x\"\n",
                               row->value, y, row->style.marker, colour);
}

static void put_group(struct drawing *drawing, guint index)
{
    struct canvas *canvas = drawing->canvas;
    const struct group *group = group_at(drawing->rows, index);
    enum rows_kind kind = drawing->rows->kind;
    struct scale scale = choose_scale(drawing, group);
    g_autofree char *heading =
        g_strconcat(group->heading, kind == ROWS_BARS && scale.log ? " (log scale)" : "", NULL);
    canvas_paragraph(canvas, heading, ALIGN_LEFT, FONT_BODY);
    struct box box = drawing->plot;
    box.top = canvas->y;
    g_autoptr(GString) marks = g_string_new(NULL);
    g_autoptr(GString) dots = g_string_new(NULL);
    for (guint i = 0; i < group->rows->len; i++)
        put_row(marks, dots, kind, &scale, row_at(group, i), put_words(drawing, row_at(group, i)));
    box.bottom = canvas->y;

    bool labelled = kind != ROWS_RATIOS || index + 1 == drawing->rows->groups->len;
    canvas_start_panel(canvas, box);
    canvas_axis(canvas, 'x', group->unit, &scale, labelled);
    GString *out = canvas->panels;
    g_string_append_printf(out, "set border 1; unset ytics; set yrange [%d:%d]\n", box.bottom,
                           box.top);
    if (kind == ROWS_RATIOS) {
        put_band(out, 1 - VERDICT_MARGIN, 1 + VERDICT_MARGIN, box.top, box.bottom, 0xDDDDDD);
        put_line(out, 1, 1, box.top, box.bottom, "back lw 1", 0x555555);
    }
    g_string_append(out, marks->str);
    if (dots->len) {
        g_string_append_printf(canvas->data, "$rounds%u <<EOD\n%sEOD\n", index + 1, dots->str);
        g_string_append_printf(
            out, "plot $rounds%u using 1:2:3 with points pt 7 ps 0.45 * marker lc rgb variable",
            index + 1);
    } else {
        g_string_append(out, "plot -1"); /* gnuplot draws objects only with a plot. */
    }
    canvas_end_panel(canvas);
    canvas->y += labelled ? TICS_HEIGHT : GROUP_GAP;
    g_array_unref(scale.tics);
}

static void draw(struct canvas *canvas, const struct chart *chart)
{
    struct drawing drawing = {.canvas = canvas, .rows = chart->content};
    measure(&drawing);
    for (guint i = 0; i < drawing.rows->groups->len; i++)
        put_group(&drawing, i);
    drawing.plot.top = canvas->y - 4;
    canvas->y = canvas_text(canvas, chart->x.title, drawing.plot, ALIGN_CENTRE, FONT_BODY);
}

static char *explain(const struct chart *chart)
{
    enum rows_kind kind = ((const struct rows *)chart->content)->kind;
    if (kind == ROWS_RATIOS)
        return g_strdup_printf("Markers are medians of the pool over the baseline in the same "
                               "round, and bars are %g%% intervals. The grey band is within %g%% "
                               "of the baseline.",
                               100 * (1 - VERDICT_RISK), 100 * VERDICT_MARGIN);
    return g_strdup(
        kind == ROWS_ROUNDS
            ? "Each dot is a round, from the first at the top of its row to the last at "
              "the bottom. The line is the median, and the box spans the quartiles."
            : "Bars and markers are medians over the rounds, and lines span the quartiles. "
              "On a log scale, 0 has no marker.");
}

static void write_csv(GString *csv, const struct chart *chart)
{
    const struct rows *rows = chart->content;
    g_string_append(csv, "group,series,file,statistic,round,unit,value,low,high,remark\n");
    for (guint i = 0; i < rows->groups->len; i++) {
        const struct group *group = group_at(rows, i);
        const char *unit = scale_unit_name(group->unit);
        for (guint j = 0; j < group->rows->len; j++) {
            const struct row *row = row_at(group, j);
            text_append_csv_row(csv, "ssgsgsgggs", group->heading, row->label, row->file + 1.0,
                                rows->kind == ROWS_RATIOS ? "ratio" : "median", NAN, unit,
                                row->value, row->low, row->high, row->remark);
            for (guint k = 0; row->rounds && k < row->rounds->len; k++) {
                struct round_value each = g_array_index(row->rounds, struct round_value, k);
                text_append_csv_row(csv, "ssgsgsgggs", group->heading, row->label, row->file + 1.0,
                                    "round", (double)each.round, unit, each.value, NAN, NAN, "");
            }
        }
    }
}

static void free_rows(void *content)
{
    struct rows *rows = content;
    for (guint i = 0; i < rows->groups->len; i++) {
        struct group *group = group_at(rows, i);
        for (guint j = 0; j < group->rows->len; j++) {
            g_free(row_at(group, j)->label);
            g_free(row_at(group, j)->remark);
            g_clear_pointer(&row_at(group, j)->rounds, g_array_unref);
        }
        g_array_unref(group->rows);
        g_free(group->heading);
    }
    g_array_unref(rows->groups);
    g_free(rows);
}

struct chart *rows_new(const char *title, struct axis x, enum rows_kind kind)
{
    static const struct chart_form form = {draw, explain, write_csv, free_rows};
    struct rows *rows = g_new(struct rows, 1);
    *rows = (struct rows){kind, g_array_new(FALSE, FALSE, sizeof(struct group))};
    struct chart *chart = chart_new(title, x);
    chart->form = &form;
    chart->content = rows;
    return chart;
}

void rows_add_group(struct chart *chart, const char *heading, enum unit unit)
{
    struct group group = {g_strdup(heading), unit, g_array_new(FALSE, FALSE, sizeof(struct row))};
    g_array_append_val(((struct rows *)chart->content)->groups, group);
}

void rows_add(struct chart *chart, struct row row)
{
    const struct rows *rows = chart->content;
    g_array_append_val(group_at(rows, rows->groups->len - 1)->rows, row);
}

guint rows_length(const struct chart *chart)
{
    const struct rows *rows = chart->content;
    guint length = 0;
    for (guint i = 0; i < rows->groups->len; i++)
        length += group_at(rows, i)->rows->len + (rows->kind == ROWS_RATIOS ? 1 : 2);
    return length;
}
