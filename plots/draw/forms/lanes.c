#include "plots/draw/forms/lanes.h"

#include "plots/draw/canvas.h"
#include "plots/draw/text.h"

#include <math.h>

enum {
    /* Sizes are in pixels. A pool's workers form one group of rows, and its producers another. A
     * group is at most GROUP_HEIGHT tall, unless its rows would be thinner than THINNEST_ROW. */
    GROUP_HEIGHT = 128,
    TALLEST_ROW = 15,
    THINNEST_ROW = 3,
    QUEUE_HEIGHT = 26,
    GUTTER = 6,
    TICS_HEIGHT = 24,
    SWATCH = 14,
    /* With more threads than this, a new thread reuses the row of a thread that has exited. */
    MOST_ROWS = 64,
};

/* Events differ in lightness and in bar height, so that they can be told apart in greyscale. */
static const struct {
    const char *legend;
    unsigned colour;
    double height; /* The bar's height, as a fraction of the row's height. */
} looks[EVENT_KINDS] = {
    [EVENT_THREAD] = {"starts, exits", 0x555555, 0},
    [EVENT_PARKED] = {"parked", 0xDDDDDD, 0.5},
    [EVENT_TASK] = {"runs a task", 0x7DB7E3, 0.8},
    [EVENT_LOCK_WAIT] = {"waits for mainLock", 0xF5C26B, 0.8},
    [EVENT_LOCK_HELD] = {"holds mainLock", 0xB8231B, 0.9},
    [EVENT_THREAD_CREATE] = {"starts a thread", 0x1A1A1A, 0.3},
    [EVENT_REJECTION] = {"rejection", 0x7B3294, 0},
    [EVENT_QUEUE] = {NULL, 0x9AA5AD, 0},
};

struct pool {
    const char *label;
    guint file;
    const struct event_window *window;
    double from_ns, to_ns; /* The chart shows this span of the pool's event window. */
};

struct lanes {
    double length_ns;
    GArray *pools; /* Each element is a struct pool. */
};

/* The vertical position of one thread's row. A height of 0 means that the thread is not drawn. */
struct row {
    double middle, height;
};

struct drawing {
    struct canvas *canvas;
    struct box plot;
    double pixel_ns; /* The time that one pixel spans. */
    int64_t longest_queue;
    /* These hold gnuplot's data. `boxes` has a block for each kind of event, and the block of
     * EVENT_THREAD holds the threads' lifetimes. */
    GString *boxes[EVENT_KINDS], *starts, *exits;
};

static bool is_shown(const struct pool *pool, const struct event *event)
{
    return (double)event->end >= pool->from_ns && (double)event->start <= pool->to_ns;
}

static double shown_time(const struct pool *pool, int64_t time_ns)
{
    return CLAMP((double)time_ns, pool->from_ns, pool->to_ns) - pool->from_ns;
}

static void put_label(struct drawing *drawing, const char *text, double middle)
{
    int top = (int)middle - canvas_line_height(FONT_SMALL) / 2;
    canvas_text(drawing->canvas, text,
                (struct box){drawing->canvas->left, top, drawing->plot.left - GUTTER, 0},
                ALIGN_RIGHT, FONT_SMALL);
}

/* Assigns a row to each thread lifetime in `lives`, and stores the row's index in `indices`, or -1
 * if no row is free. Returns the number of rows used. */
static int assign_rows(const GArray *lives, int *indices)
{
    int64_t free_from[MOST_ROWS];
    int used = 0;
    for (guint i = 0; i < lives->len; i++) {
        const struct event *life = event_at(lives, i);
        int index = lives->len <= MOST_ROWS ? used : 0;
        while (index < used && free_from[index] >= life->start)
            index++;
        indices[i] = index < MOST_ROWS ? index : -1;
        if (index < MOST_ROWS)
            free_from[index] = life->end;
        used = CLAMP(index + 1, used, MOST_ROWS);
    }
    return used;
}

/* Lays out and labels the rows of either the workers or the producers, starting at canvas->y. Adds
 * each thread to `rows`, which maps a thread to its struct row. */
static void place_group(struct drawing *drawing, const struct pool *pool, bool of_workers,
                        GHashTable *rows)
{
    g_autoptr(GArray) lives = g_array_new(FALSE, FALSE, sizeof(struct event));
    for (guint i = 0; i < pool->window->events->len; i++) {
        const struct event *event = event_at(pool->window->events, i);
        if (event->kind == EVENT_THREAD && is_shown(pool, event) &&
            event_is_of_worker(pool->window, event) == of_workers)
            g_array_append_vals(lives, event, 1);
    }
    if (lives->len == 0)
        return;
    g_autofree int *indices = g_new(int, lives->len);
    int count = assign_rows(lives, indices), top = drawing->canvas->y, placed = 0;
    int height = CLAMP(GROUP_HEIGHT / MAX(count, 1), THINNEST_ROW, TALLEST_ROW);
    bool names_each = height > FONT_SMALL.size && count == (int)lives->len;
    const char *noun = of_workers ? "worker" : "producer";
    for (guint i = 0; i < lives->len; i++) {
        if (indices[i] < 0)
            continue;
        struct row row = {top + (indices[i] + 0.5) * height, height};
        g_hash_table_insert(rows, GINT_TO_POINTER(event_at(lives, i)->thread),
                            g_memdup2(&row, sizeof row));
        g_autofree char *name = g_strdup_printf("%s %d", noun, ++placed);
        if (names_each)
            put_label(drawing, name, row.middle);
    }
    g_autofree char *all = placed < (int)lives->len
                               ? g_strdup_printf("%d of %u %ss", placed, lives->len, noun)
                               : g_strdup_printf("%d %ss", placed, noun);
    if (!names_each)
        put_label(drawing, all, top + count * height / 2.0);
    drawing->canvas->y += count * height + 3;
}

static void put_box(GString *data, double left, double right, double top, double bottom)
{
    g_string_append_printf(data, "%.1f %.1f %.1f %.1f\n", left, right, top, bottom);
}

static void put_event(struct drawing *drawing, const struct pool *pool, const struct event *event,
                      struct row row)
{
    double left = shown_time(pool, event->start), right = shown_time(pool, event->end);
    double half = fmax(looks[event->kind].height * row.height, 0.7) / 2, pixel = drawing->pixel_ns;
    if (event->kind == EVENT_THREAD && left > 0)
        g_string_append_printf(drawing->starts, "%.1f %.1f %g\n", left, row.middle, row.height);
    if (event->kind == EVENT_THREAD && (double)event->end < pool->to_ns)
        g_string_append_printf(drawing->exits, "%.1f %.1f %g\n", right, row.middle, row.height);
    /* Leave a thin gap between consecutive tasks, and widen very short events so that they show. */
    right = fmax(right - (event->kind == EVENT_TASK ? 0.7 * pixel : 0), left + 0.8 * pixel);
    if (event->kind == EVENT_REJECTION)
        g_string_append_printf(drawing->boxes[event->kind], "%.1f %.1f\n", left, row.middle);
    else
        put_box(drawing->boxes[event->kind], left, right, row.middle - half, row.middle + half);
}

/* Draws the queue's length over time, unless `data` is NULL. Returns the greatest length in the
 * span shown. The boxes overlap a little, or seams would show between them. */
static int64_t put_queue(const struct drawing *drawing, const struct pool *pool, GString *data)
{
    double floor = drawing->canvas->y + QUEUE_HEIGHT, right = pool->to_ns - pool->from_ns;
    int64_t longest = 0;
    for (guint i = pool->window->events->len; i-- > 0 && right > 0;) {
        const struct event *step = event_at(pool->window->events, i);
        if (step->kind != EVENT_QUEUE || (double)step->start > pool->to_ns)
            continue;
        double left = shown_time(pool, step->start);
        if (data && step->value > 0)
            put_box(data, left, right + drawing->pixel_ns / 2,
                    floor - QUEUE_HEIGHT * (double)step->value / (double)drawing->longest_queue,
                    floor);
        longest = MAX(longest, step->value);
        right = left;
    }
    return longest;
}

static void put_pool(struct drawing *drawing, const struct pool *pool)
{
    struct canvas *canvas = drawing->canvas;
    canvas_paragraph(canvas, pool->label, ALIGN_LEFT, FONT_BODY);
    g_autoptr(GHashTable) rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    place_group(drawing, pool, false, rows);
    int64_t queued = put_queue(drawing, pool, drawing->boxes[EVENT_QUEUE]);
    if (queued > 0) {
        g_autofree char *label = g_strdup_printf("queue, up to %" G_GINT64_FORMAT, queued);
        put_label(drawing, label, canvas->y + QUEUE_HEIGHT / 4.0);
        canvas->y += QUEUE_HEIGHT + 5;
    }
    place_group(drawing, pool, true, rows);
    for (guint i = 0; i < pool->window->events->len; i++) {
        const struct event *event = event_at(pool->window->events, i);
        const struct row *row = g_hash_table_lookup(rows, GINT_TO_POINTER(event->thread));
        if (row && is_shown(pool, event))
            put_event(drawing, pool, event, *row);
    }
    canvas->y += 4;
}

/* Draws an event's sample in the legend: a bar, or markers for the events that have no bar. */
static void put_swatch(struct canvas *canvas, enum event_kind kind, int x, int middle)
{
    int half = (int)lround(looks[kind].height * TALLEST_ROW / 2);
    const int points[] = {kind == EVENT_THREAD ? 7 : 2, 6};
    if (half)
        canvas_fill(canvas, (struct box){x, middle - half, x + SWATCH, middle + half},
                    looks[kind].colour);
    for (int i = 0; !half && i <= (kind == EVENT_THREAD); i++)
        g_string_append_printf(canvas->surroundings,
                               "set label \"\" at screen X(%d), Y(%d) point pt %d ps 0.7 * marker "
                               "lc rgb \"#%06x\"\n",
                               x + (kind == EVENT_THREAD ? 2 + 9 * i : SWATCH / 2), middle,
                               points[i], looks[kind].colour);
}

static void put_legend(const struct drawing *drawing)
{
    struct canvas *canvas = drawing->canvas;
    int x = canvas->left, top = canvas->y;
    for (enum event_kind kind = 0; kind < EVENT_QUEUE; kind++) {
        if (kind == EVENT_THREAD ? !drawing->starts->len && !drawing->exits->len
                                 : !drawing->boxes[kind]->len)
            continue;
        int width = SWATCH + GUTTER + canvas_text_width(looks[kind].legend, FONT_NOTE);
        if (x + width > canvas->right) {
            x = canvas->left;
            top = canvas->y;
        }
        put_swatch(canvas, kind, x, top + canvas_line_height(FONT_NOTE) / 2);
        canvas->y = canvas_text(canvas, looks[kind].legend,
                                (struct box){x + SWATCH + GUTTER, top, canvas->right, 0},
                                ALIGN_LEFT, FONT_NOTE);
        x += width + GUTTER;
    }
}

/* Adds `data` to the plot as a named block, unless it is empty. Always frees `data`. */
static void plot_data(struct canvas *canvas, const char *name, GString *data, const char *style,
                      unsigned colour)
{
    if (data->len) {
        g_string_append_printf(canvas->data, "$%s <<EOD\n%sEOD\n", name, data->str);
        g_string_append_printf(canvas->panels, ", \\\n     $%s using %s lc rgb \"#%06x\"", name,
                               style, colour);
    }
    g_string_free(data, TRUE);
}

static void plot(struct drawing *drawing, const struct scale *time)
{
    struct canvas *canvas = drawing->canvas;
    canvas_start_strip(canvas, drawing->plot, UNIT_DURATION, time, true);
    g_string_append(canvas->data, "\n# Times are in ns, and heights in pixels from the top.\n");
    g_string_append(canvas->panels, "plot -1");
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        plot_data(canvas, event_names[kind], drawing->boxes[kind],
                  kind == EVENT_REJECTION ? "1:2 with points pt 2 ps 0.7 * marker lw 1.4"
                                          : "1:3:1:2:3:4 with boxxyerror fs solid 1 noborder",
                  kind == EVENT_THREAD ? 0xAAAAAA : looks[kind].colour);
    plot_data(canvas, "starts", drawing->starts,
              "1:2:(marker * (0.25 + $3 / 35.0)) with points pt 7 ps variable",
              looks[EVENT_THREAD].colour);
    plot_data(canvas, "exits", drawing->exits,
              "1:2:(marker * (0.25 + $3 / 35.0)) with points pt 6 ps variable",
              looks[EVENT_THREAD].colour);
    canvas_end_panel(canvas, "");
}

static void draw(struct canvas *canvas, const struct chart *chart)
{
    const struct lanes *lanes = chart->content;
    struct box box = {canvas->left + canvas_text_width("producer 10", FONT_SMALL) + GUTTER,
                      canvas->y, canvas->right - 20, 0};
    struct drawing drawing = {.canvas = canvas,
                              .plot = box,
                              .pixel_ns = lanes->length_ns / (box.right - box.left),
                              .starts = g_string_new(NULL),
                              .exits = g_string_new(NULL)};
    for (int kind = 0; kind < EVENT_KINDS; kind++)
        drawing.boxes[kind] = g_string_new(NULL);
    const struct pool *pools = (const void *)lanes->pools->data;
    for (guint i = 0; i < lanes->pools->len; i++) {
        int64_t queued = put_queue(&drawing, &pools[i], NULL);
        drawing.longest_queue = MAX(drawing.longest_queue, queued);
    }
    for (guint i = 0; i < lanes->pools->len; i++)
        put_pool(&drawing, &pools[i]);
    drawing.plot.bottom = canvas->y;
    canvas->y += TICS_HEIGHT;
    put_legend(&drawing);
    struct scale time = scale_for_range(UNIT_DURATION, 0, lanes->length_ns,
                                        (double)(box.right - box.left) / FONT_NOTE.size);
    time.min = 0;
    time.max = lanes->length_ns;
    plot(&drawing, &time);
}

static void write_csv(GString *csv, const struct chart *chart)
{
    const struct lanes *lanes = chart->content;
    g_string_append(csv, "series,file,thread,event,start_ns,end_ns,value\n");
    for (guint i = 0; i < lanes->pools->len; i++) {
        const struct pool *pool = &g_array_index(lanes->pools, struct pool, i);
        for (guint j = 0; j < pool->window->events->len; j++) {
            const struct event *event = event_at(pool->window->events, j);
            g_autofree char *thread = event_thread_name(pool->window, event->thread);
            if (is_shown(pool, event))
                text_append_csv_row(csv, "sgssggg", pool->label, pool->file + 1.0,
                                    event->thread ? thread : "", event_names[event->kind],
                                    (double)event->start - pool->from_ns,
                                    (double)event->end - pool->from_ns, (double)event->value);
        }
    }
}

struct chart *lanes_new(const char *title, double length_ns)
{
    static const struct chart_form form = {
        draw, write_csv,
        .explanation = "Time runs from left to right. Each pool ran in a trial of its own, which "
                       "recording slowed a little. A bar is never drawn thinner than a hairline."};
    struct chart *chart = chart_new(title, (struct axis){"Time", UNIT_DURATION});
    struct lanes lanes = {fmax(length_ns, 1), chart_array(chart, sizeof(struct pool))};
    chart->form = &form;
    chart->content = chart_own(chart, g_memdup2(&lanes, sizeof lanes), g_free);
    return chart;
}

void lanes_add(struct chart *chart, const char *label, guint file,
               const struct event_window *window)
{
    struct lanes *lanes = chart->content;
    double from_ns = facts_number(&window->about, "part_from_ns");
    struct pool pool = {
        chart_printf(chart, "%s", label), file, window, from_ns,
        fmin(from_ns + lanes->length_ns, facts_number(&window->about, "part_to_ns"))};
    g_array_append_val(lanes->pools, pool);
}
