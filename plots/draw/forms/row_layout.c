/* Draws a chart of rows whose values are marked along a horizontal axis. */
#include "plots/draw/canvas.h"
#include "plots/draw/forms/rows.h"

#include <math.h>

enum { GUTTER = 10, TICS_HEIGHT = 30, GROUP_GAP = 10, ROW_PADDING = 3, ROUNDS_HEIGHT = 26 };
/* This many pixels are left past the end of the axis, for half of the last tic's label. */
enum { OVERHANG = 16 };
enum { NARROWEST_COLUMN = 140, WIDEST_COLUMN = 340, REMARK_GAP = 8 };

/* Every row is labelled, so all rows can use the same gnuplot point type. */
enum { DOT = 7 };

struct drawing {
    struct canvas *canvas;
    const struct rows *rows;
    double margin;
    struct box plot; /* Only left and right are set. */
    /* Whether the remarks stand to the right of the plot. On a narrow page, long remarks go under
     * their labels instead. */
    bool remarks_beside;
};

static void measure(struct drawing *drawing)
{
    int labels = 0, remarks = 0;
    for (guint i = 0; i < drawing->rows->groups->len; i++) {
        const struct row_group *group = group_at(drawing->rows, i);
        for (guint j = 0; j < group->rows->len; j++) {
            labels = MAX(labels, canvas_text_width(row_at(group, j)->label, FONT_NOTE));
            remarks = MAX(remarks, canvas_text_width(row_at(group, j)->remark, FONT_SMALL));
        }
    }
    const struct canvas *canvas = drawing->canvas;
    int width = canvas->right - canvas->left;
    if (drawing->rows->kind == ROWS_COLUMNS)
        remarks = 0; /* The remarks go inside the columns. */
    drawing->remarks_beside = !canvas_is_narrow(canvas) || MAX(labels, remarks) <= width * 3 / 10;
    if (drawing->remarks_beside) {
        drawing->plot.left = canvas->left + MIN(labels, width * 3 / 10) + GUTTER;
        drawing->plot.right = canvas->right - MIN(remarks, width * 3 / 10) - GUTTER;
    } else {
        drawing->plot.left = canvas->left + MIN(MAX(labels, remarks), width * 2 / 5) + GUTTER;
        drawing->plot.right = canvas->right - OVERHANG;
    }
}

static void widen(double range[2], double value)
{
    if (isfinite(value) && value > 0) {
        range[0] = fmin(range[0], value);
        range[1] = fmax(range[1], value);
    }
}

/* A chart of ratios uses one scale for all groups; any other chart fits the scale to the group
 * `own`. Zero and infinity are ignored, because a log axis cannot show them. */
static struct scale choose_scale(const struct drawing *drawing, const struct row_group *own,
                                 int width)
{
    const struct rows *rows = drawing->rows;
    double range[2] = {INFINITY, 0};
    for (guint i = 0; i < rows->groups->len; i++) {
        const struct row_group *group = group_at(rows, i);
        for (guint j = 0; (group == own || rows->kind == ROWS_RATIOS) && j < group->rows->len;
             j++) {
            const struct chart_row *row = row_at(group, j);
            widen(range, row->value);
            widen(range, row->low);
            widen(range, row->high);
            for (guint k = 0; row->rounds && k < row->rounds->len; k++)
                widen(range, g_array_index(row->rounds, struct round_value, k).value);
        }
    }
    if (rows->kind == ROWS_RATIOS) {
        widen(range, 1 / (1 + drawing->margin));
        widen(range, 1 + drawing->margin);
    } else if (rows->kind == ROWS_COLUMNS) {
        /* Span at least a factor of three, so that a tie does not look like a contrast. */
        widen(range, 3 * range[0]);
    }
    return scale_for_range(own->unit, fmin(range[0], range[1]), range[1],
                           (double)width / FONT_NOTE.size);
}

/* Writes the row's label and remark at canvas->y, and moves y below them. Returns the y of the
 * row's middle. */
static int put_words(struct drawing *drawing, const struct chart_row *row)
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

/* Adds a dot for each round. Later rounds are drawn lower in the row, so that drift over time shows
 * as a slope. */
static void add_dots(GString *dots, const struct chart_row *row, int y)
{
    for (guint i = 0; i < row->rounds->len; i++) {
        double place = (i + 0.5) / row->rounds->len - 0.5;
        g_string_append_printf(dots, "%.9g %.1f 0x%06x\n",
                               g_array_index(row->rounds, struct round_value, i).value,
                               y + place * (ROUNDS_HEIGHT - 10), row->style.colour);
    }
}

static void put_row(GString *out, GString *dots, enum rows_kind kind, const struct scale *scale,
                    const struct chart_row *row, int y)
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
    if (!isnan(row->low))
        put_line(out, low, high, y, y, "front lw 1.6", colour);
    if (inside)
        g_string_append_printf(out,
                               "set label \"\" at %.9g,%d front point pt %d ps marker lw 1.6 "
                               "lc rgb \"#%06x\"\n",
                               row->value, y, DOT, colour);
}

static void put_group(struct drawing *drawing, guint index)
{
    struct canvas *canvas = drawing->canvas;
    const struct row_group *group = group_at(drawing->rows, index);
    enum rows_kind kind = drawing->rows->kind;
    struct box box = drawing->plot;
    struct scale scale = choose_scale(drawing, group, box.right - box.left);
    canvas_paragraph(canvas, group->heading, ALIGN_LEFT, FONT_BODY);
    box.top = canvas->y;
    g_autoptr(GString) marks = g_string_new(NULL);
    g_autoptr(GString) dots = g_string_new(NULL);
    for (guint i = 0; i < group->rows->len; i++)
        put_row(marks, dots, kind, &scale, row_at(group, i), put_words(drawing, row_at(group, i)));
    box.bottom = canvas->y;

    bool labelled = kind != ROWS_RATIOS || index + 1 == drawing->rows->groups->len;
    canvas_start_strip(canvas, box, group->unit, &scale, labelled);
    GString *out = canvas->panels;
    if (kind == ROWS_RATIOS) {
        put_band(out, 1 / (1 + drawing->margin), 1 + drawing->margin, box.top, box.bottom,
                 0xDDDDDD);
        put_line(out, 1, 1, box.top, box.bottom, "back lw 1", 0x555555);
    }
    g_string_append(out, marks->str);
    if (dots->len) {
        g_string_append_printf(canvas->data, "$rounds%u <<EOD\n%sEOD\n", index + 1, dots->str);
        g_string_append_printf(
            out, "plot $rounds%u using 1:2:3 with points pt 7 ps 0.45 * marker lc rgb variable",
            index + 1);
    }
    canvas_end_panel(canvas, dots->len ? "" : "plot -1");
    canvas->y += labelled ? TICS_HEIGHT : GROUP_GAP;
}

static int row_height(const struct drawing *drawing, const struct chart_row *row)
{
    int width = drawing->plot.left - GUTTER - drawing->canvas->left;
    return MAX(canvas_text_height(row->label, width, FONT_NOTE), canvas_line_height(FONT_NOTE)) +
           ROW_PADDING;
}

static void put_column(const struct drawing *drawing, const struct row_group *group, struct box box)
{
    struct canvas *canvas = drawing->canvas;
    /* The numbers are printed in a column of their own, where no marker or bar can cover them. */
    struct box numbers = {box.left, 0, box.left, 0};
    for (guint i = 0; i < group->rows->len; i++)
        numbers.right =
            MAX(numbers.right, box.left + canvas_text_width(row_at(group, i)->remark, FONT_SMALL));
    box.left = numbers.right + REMARK_GAP;
    struct scale scale = choose_scale(drawing, group, box.right - box.left);
    canvas_start_strip(canvas, box, group->unit, &scale, true);
    for (guint i = 0, top = (guint)box.top; i < group->rows->len; i++) {
        const struct chart_row *row = row_at(group, i);
        int middle = (int)top + row_height(drawing, row) / 2;
        put_row(canvas->panels, NULL, ROWS_COLUMNS, &scale, row, middle);
        numbers.top = middle - canvas_line_height(FONT_SMALL) / 2;
        canvas_text(canvas, row->remark, numbers, ALIGN_RIGHT,
                    (struct font){FONT_SMALL.size, FONT_NOTE.colour});
        top += (guint)row_height(drawing, row);
    }
    canvas_end_panel(canvas, "unset grid; plot -1");
}

/* Draws the groups in [first, end) as columns beside one list of labels. Each column is `pitch`
 * wide. */
static void put_columns(const struct drawing *drawing, guint first, guint end, int pitch)
{
    struct canvas *canvas = drawing->canvas;
    int left = drawing->plot.left, top = canvas->y;
    for (guint i = first; i < end; i++, left += pitch) {
        int bottom =
            canvas_text(canvas, group_at(drawing->rows, i)->heading,
                        (struct box){left, canvas->y, left + pitch - 4, 0}, ALIGN_LEFT, FONT_BODY);
        top = MAX(top, bottom);
    }
    const struct row_group *any = group_at(drawing->rows, first);
    int y = top;
    for (guint i = 0; i < any->rows->len; y += row_height(drawing, row_at(any, i++))) {
        const struct chart_row *row = row_at(any, i);
        if (i % 2 == 0)
            canvas_fill(canvas, (struct box){canvas->left, y, left, y + row_height(drawing, row)},
                        0xF2F2F2);
        canvas_text(canvas, row->label,
                    (struct box){canvas->left, y + 1, drawing->plot.left - GUTTER, 0}, ALIGN_RIGHT,
                    FONT_NOTE);
    }
    left = drawing->plot.left;
    for (guint i = first; i < end; i++, left += pitch)
        put_column(drawing, group_at(drawing->rows, i),
                   (struct box){left, top, left + pitch - OVERHANG, y});
    canvas->y = y + TICS_HEIGHT;
}

static void put_side_by_side(struct drawing *drawing)
{
    drawing->plot.right = drawing->canvas->right;
    guint count = drawing->rows->groups->len;
    int room = drawing->plot.right - drawing->plot.left;
    /* If the columns do not fit across the page, split them evenly into several bands. */
    guint fit = (guint)MAX(1, room / NARROWEST_COLUMN), bands = (count + fit - 1) / fit;
    g_assert(bands > 0);
    guint across = (count + bands - 1) / bands;
    g_assert(across > 0);
    int pitch = MIN(room / (int)across, WIDEST_COLUMN);
    drawing->plot.right = drawing->plot.left + pitch * (int)across;
    for (guint first = 0; first < count; first += across)
        put_columns(drawing, first, MIN(first + across, count), pitch);
}

void row_layout_draw(struct canvas *canvas, const struct chart *chart)
{
    struct drawing drawing = {.canvas = canvas, .rows = chart->content, .margin = chart->margin};
    measure(&drawing);
    if (drawing.rows->kind == ROWS_COLUMNS)
        put_side_by_side(&drawing);
    else
        for (guint i = 0; i < drawing.rows->groups->len; i++)
            put_group(&drawing, i);
    drawing.plot.top = canvas->y - 4;
    canvas->y = canvas_text(canvas, chart->x.title, drawing.plot, ALIGN_CENTRE, FONT_BODY);
}
