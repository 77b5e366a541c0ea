#include "plots/draw/forms/grid.h"

#include "plots/draw/canvas.h"
#include "plots/draw/text.h"
#include "results/base/text.h"

#include <math.h>

enum { PADDING = 5, TABLE_GAP = 18, WIDEST_CELL = 130, KEY_WIDTH = 320, KEY_STEPS = 40 };
enum { KEY_HEIGHT = 12, TICS_HEIGHT = 26 };
/* On a shade darker than this (from 0 to 1), white text is easier to read than black. */
static const double DARK = 0.62;

struct table {
    const char *label;
    guint file;
    struct grid_cell *cells; /* The cells are stored row by row. */
};

struct grid {
    const char *metric;
    struct grid_key rows, columns;
    GArray *tables; /* Each element is a struct table. */
};

static struct table *table_at(const struct grid *grid, guint index)
{
    return &g_array_index(grid->tables, struct table, index);
}

static guint cell_count(const struct grid *grid)
{
    return grid->rows.values->len * grid->columns.values->len;
}

struct drawing {
    struct canvas *canvas;
    const struct grid *grid;
    struct scale scale; /* Maps a value to its shade. */
    int stub_width;     /* The width of the column of row labels. */
    int cell_width, cell_height;
    guint band; /* The number of columns that fit across the page. The rest wrap below. */
};

static int widest_value(const struct grid_key *key)
{
    int widest = 0;
    for (guint i = 0; i < key->values->len; i++)
        widest = MAX(widest, canvas_text_width(text_list_at(key->values, i), FONT_NOTE));
    return widest;
}

static void measure(struct drawing *drawing, enum unit unit)
{
    const struct grid *grid = drawing->grid;
    int width = drawing->canvas->right - drawing->canvas->left;
    int stub = MAX(widest_value(&grid->rows), canvas_text_width(grid->rows.name, FONT_SMALL));
    drawing->stub_width = MIN(stub, width / 3) + PADDING;
    double least = INFINITY, most = 0;
    int words = widest_value(&grid->columns);
    for (guint i = 0; i < grid->tables->len; i++) {
        for (guint j = 0; j < cell_count(grid); j++) {
            const struct grid_cell *cell = &table_at(grid, i)->cells[j];
            if (cell->text)
                words = MAX(words, MAX(canvas_text_width(cell->text, FONT_NOTE),
                                       canvas_text_width(cell->remark, FONT_SMALL)));
            if (cell->value.count && cell->value.median > 0) {
                least = fmin(least, cell->value.median);
                most = fmax(most, cell->value.median);
            }
        }
    }
    /* The colour key spans at least a factor of two, so that a tie does not look like a
     * contrast. */
    double stretch = most > 0 ? sqrt(fmax(1, 2 * least / most)) : 1;
    drawing->scale = scale_for_range(unit, fmin(least, most) / stretch, most * stretch,
                                     (double)KEY_WIDTH / FONT_NOTE.size);
    int room = width - drawing->stub_width;
    int fair = MAX(room / (int)grid->columns.values->len, 7 * FONT_SMALL.size + 2 * PADDING);
    drawing->cell_width = MIN(MIN(words + 2 * PADDING, WIDEST_CELL), fair);
    drawing->band = MIN(grid->columns.values->len, (guint)MAX(1, room / drawing->cell_width));
    int remark_lines = drawing->cell_width < words + 2 * PADDING ? 2 : 1;
    drawing->cell_height =
        canvas_line_height(FONT_NOTE) + remark_lines * canvas_line_height(FONT_SMALL) + PADDING;
}

static void put_cell(const struct drawing *drawing, const struct grid_cell *cell, struct box box)
{
    if (!cell->text)
        return;
    double share = cell->value.count && cell->value.median > 0
                       ? scale_fraction(&drawing->scale, cell->value.median)
                       : 0;
    if (cell->value.count)
        canvas_fill(drawing->canvas, (struct box){box.left, box.top, box.right - 1, box.bottom - 1},
                    palette_shade(share));
    unsigned ink = share > DARK ? 0xFFFFFF : 0;
    box.top = canvas_text(drawing->canvas, cell->text,
                          (struct box){box.left, box.top + PADDING / 2, box.right, 0}, ALIGN_CENTRE,
                          (struct font){FONT_NOTE.size, ink});
    canvas_text(drawing->canvas, cell->remark, box, ALIGN_CENTRE,
                (struct font){FONT_SMALL.size, ink});
}

/* Draws the columns that fit, starting at `first`, under their headings. Returns the bottom y. */
static int put_band(const struct drawing *drawing, const struct table *table, guint first,
                    struct box box)
{
    struct canvas *canvas = drawing->canvas;
    const struct grid *grid = drawing->grid;
    guint columns = grid->columns.values->len, count = MIN(drawing->band, columns - first);
    int left = box.left + drawing->stub_width, width = drawing->cell_width;
    int top = canvas_text(canvas, grid->columns.name,
                          (struct box){left, box.top, left + (int)count * width, 0}, ALIGN_CENTRE,
                          FONT_SMALL);
    struct box stub = {box.left, top, left - PADDING, 0};
    int y = canvas_text(canvas, grid->rows.name, stub, ALIGN_RIGHT, FONT_SMALL);
    for (int i = 0; i < (int)count; i++) {
        struct box head = {left + i * width, top, left + (i + 1) * width, 0};
        int bottom = canvas_text(canvas, text_list_at(grid->columns.values, first + i), head,
                                 ALIGN_CENTRE, FONT_NOTE);
        y = MAX(y, bottom);
    }
    for (guint row = 0; row < grid->rows.values->len; row++) {
        const char *value = text_list_at(grid->rows.values, row);
        int words = canvas_text_height(value, stub.right - stub.left, FONT_NOTE);
        int height = MAX(drawing->cell_height, words);
        stub.top = y + (height - words) / 2;
        canvas_text(canvas, value, stub, ALIGN_RIGHT, FONT_NOTE);
        for (int i = 0; i < (int)count; i++)
            put_cell(drawing, &table->cells[row * columns + first + i],
                     (struct box){left + i * width, y, left + (i + 1) * width, y + height});
        y += height;
    }
    return y;
}

static void put_tables(const struct drawing *drawing)
{
    struct canvas *canvas = drawing->canvas;
    const struct grid *grid = drawing->grid;
    int least = drawing->stub_width + (int)drawing->band * drawing->cell_width + TABLE_GAP;
    int room = canvas->right - canvas->left + TABLE_GAP;
    guint across = MIN(grid->tables->len, (guint)MAX(1, room / least));
    int pitch = room / (int)across;
    for (guint first = 0; first < grid->tables->len; first += across) {
        guint count = MIN(across, grid->tables->len - first);
        int top = canvas->y, labels = 0;
        for (guint i = 0; i < count; i++)
            labels = MAX(labels, canvas_text_height(table_at(grid, first + i)->label,
                                                    pitch - TABLE_GAP, FONT_BODY));
        for (guint i = 0; i < count; i++) {
            const struct table *table = table_at(grid, first + i);
            int left = canvas->left + (int)i * pitch;
            struct box box = {left, top, left + pitch - TABLE_GAP, 0};
            canvas_text(canvas, table->label, box, ALIGN_LEFT, FONT_BODY);
            box.top += labels;
            for (guint column = 0; column < grid->columns.values->len; column += drawing->band)
                box.top = put_band(drawing, table, column, box) + PADDING;
            canvas->y = box.top + PADDING;
        }
    }
}

/* Draws the colour key under the tables. */
static void put_key(const struct drawing *drawing, struct axis axis)
{
    struct canvas *canvas = drawing->canvas;
    int left = (canvas->left + canvas->right - KEY_WIDTH) / 2, top = canvas->y + PADDING;
    struct box box = {left, top, left + KEY_WIDTH, top + KEY_HEIGHT};
    /* Each shade extends under the next one, so that no seam shows. */
    for (int step = 0; step < KEY_STEPS; step++)
        canvas_fill(canvas,
                    (struct box){left + step * KEY_WIDTH / KEY_STEPS, top, box.right, box.bottom},
                    palette_shade((step + 0.5) / KEY_STEPS));
    canvas_start_panel(canvas, box);
    canvas_axis(canvas, 'x', axis.unit, &drawing->scale, true);
    canvas_end_panel(canvas, "set border 1; unset grid; unset ytics; set yrange [0:1]\nplot -1");
    canvas->y = box.bottom + TICS_HEIGHT;
    g_autofree char *title =
        g_strconcat(axis.title, drawing->scale.log ? " (log scale)" : "", NULL);
    canvas_paragraph(canvas, title, ALIGN_CENTRE, FONT_BODY);
}

static void draw(struct canvas *canvas, const struct chart *chart)
{
    struct drawing drawing = {.canvas = canvas, .grid = chart->content};
    measure(&drawing, chart->x.unit);
    put_tables(&drawing);
    put_key(&drawing, chart->x);
}

static void write_csv(GString *csv, const struct chart *chart)
{
    const struct grid *grid = chart->content;
    guint columns = grid->columns.values->len;
    g_string_append(csv, "series,file,row_key,row,column_key,column,metric,unit,median,low,high,"
                         "ratio,remark\n");
    for (guint i = 0; i < grid->tables->len; i++) {
        const struct table *table = table_at(grid, i);
        for (guint j = 0; j < cell_count(grid); j++) {
            const struct grid_cell *cell = &table->cells[j];
            struct quartiles value =
                cell->value.count ? cell->value : (struct quartiles){0, NAN, NAN, NAN};
            if (cell->text)
                text_append_csv_row(
                    csv, "sgssssssggggs", table->label, table->file + 1.0, grid->rows.name,
                    text_list_at(grid->rows.values, j / columns), grid->columns.name,
                    text_list_at(grid->columns.values, j % columns), grid->metric,
                    scale_unit_name(chart->x.unit), value.median, value.low_quartile,
                    value.high_quartile, cell->ratio, cell->remark);
        }
    }
}

struct chart *grid_new(struct axis shade, const char *metric, struct grid_key rows,
                       struct grid_key columns)
{
    static const struct chart_form form = {
        draw, write_csv,
        .explanation = "Each cell gives the median over the rounds, then its ratio to the baseline "
                       "and the verdict. A question mark means inconclusive."};
    struct chart *chart = chart_new(NULL, shade);
    chart->title = chart_printf(chart, "%s, by %s and %s", shade.title, rows.name, columns.name);
    struct grid grid = {metric, rows, columns, chart_array(chart, sizeof(struct table))};
    chart_own(chart, g_ptr_array_ref(rows.values), (GDestroyNotify)g_ptr_array_unref);
    chart_own(chart, g_ptr_array_ref(columns.values), (GDestroyNotify)g_ptr_array_unref);
    chart->form = &form;
    chart->content = chart_own(chart, g_memdup2(&grid, sizeof grid), g_free);
    return chart;
}

void grid_set(struct chart *chart, const char *label, guint file, guint row, guint column,
              struct grid_cell cell)
{
    struct grid *grid = chart->content;
    guint index = 0;
    while (index < grid->tables->len && !g_str_equal(table_at(grid, index)->label, label))
        index++;
    if (index == grid->tables->len) {
        struct table table = {chart_printf(chart, "%s", label), file,
                              chart_own(chart, g_new0(struct grid_cell, cell_count(grid)), g_free)};
        g_array_append_val(grid->tables, table);
    }
    table_at(grid, index)->cells[row * grid->columns.values->len + column] = cell;
}
