/* Draws a chart of ranks: a cell for each pool and topic, shaded by how far the pool is behind. */
#include "plots/draw/canvas.h"
#include "plots/draw/forms/rows.h"

#include <math.h>

enum { GUTTER = 8, PADDING = 5, WIDEST_CELL = 130, BAND_GAP = 10 };
static const struct font HEADING = {11, 0x222222};

/* The best pools are blue and those behind are orange, because colour-blind readers can tell these
 * apart. The orange is deepest for a pool that is ten times worse than the best. */
static unsigned colour_of(const struct chart_row *row)
{
    if (row->rank == 0)
        return 0xF6F6F6;
    /* Use grey if the pool measured far behind but noise left its place undecided. Blue would make
     * the pool look good. */
    if (row->place == PLACE_UNDECIDED && row->value > 1.25)
        return 0xE2E2E2;
    if (row->place != PLACE_BEHIND)
        return row->place == PLACE_BEST ? 0x8FC1EA : 0xE3F0FA;
    return palette_tint(0xF08C3A, 0.88 * (1 - CLAMP(log10(row->value), 0, 1)));
}

/* Draws the columns of the topics in [first, end). The cells are `pitch` wide and start at
 * `left`. */
static void put_band(struct canvas *canvas, const struct rows *rows, guint first, guint end,
                     int left, int pitch)
{
    int top = canvas->y;
    for (guint i = first; i < end; i++) {
        int x = left + (int)(i - first) * pitch;
        top =
            MAX(top, canvas_text(canvas, group_at(rows, i)->heading,
                                 (struct box){x, canvas->y, x + pitch, 0}, ALIGN_CENTRE, HEADING));
    }
    canvas->y = top + 2;
    for (guint j = 0; j < group_at(rows, first)->rows->len; j++) {
        bool is_ranked = false;
        for (guint i = first; i < end; i++)
            is_ranked |= row_at(group_at(rows, i), j)->rank > 0;
        if (!is_ranked)
            continue;
        struct box label = {canvas->left, canvas->y + PADDING / 2, left - GUTTER, 0};
        int bottom = PADDING / 2 + canvas_text(canvas, row_at(group_at(rows, first), j)->label,
                                               label, ALIGN_RIGHT, FONT_NOTE);
        for (guint i = first; i < end; i++) {
            const struct chart_row *row = row_at(group_at(rows, i), j);
            int x = left + (int)(i - first) * pitch;
            canvas_fill(canvas, (struct box){x + 1, canvas->y, x + pitch - 1, bottom},
                        colour_of(row));
            int middle = (canvas->y + bottom - canvas_line_height(FONT_NOTE)) / 2;
            canvas_text(canvas, row->remark, (struct box){x, middle, x + pitch, 0}, ALIGN_CENTRE,
                        FONT_NOTE);
        }
        canvas->y = bottom + 2;
    }
    canvas->y += BAND_GAP;
}

/* Returns the width of the longest word. A heading wraps only between words, so its column must be
 * at least this wide. */
static int widest_word(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int widest = 0;
    for (char **word = words; *word; word++)
        widest = MAX(widest, canvas_text_width(*word, HEADING));
    return widest;
}

void rank_grid_draw(struct canvas *canvas, const struct chart *chart)
{
    const struct rows *rows = chart->content;
    int count = (int)rows->groups->len, width = canvas->right - canvas->left;
    int labels = 0, narrowest = canvas_text_width("10.0×", FONT_NOTE);
    for (int i = 0; i < count; i++)
        narrowest = MAX(narrowest, widest_word(group_at(rows, (guint)i)->heading));
    for (guint j = 0; j < group_at(rows, 0)->rows->len; j++)
        labels = MAX(labels, canvas_text_width(row_at(group_at(rows, 0), j)->label, FONT_NOTE));
    labels = MIN(labels, MAX(width * 3 / 10, width - GUTTER - count * narrowest)) + GUTTER;
    /* If the columns do not fit across the page, split them evenly into several bands. */
    int fit = MAX(1, (width - labels) / MAX(narrowest, 1)), bands = MAX(1, (count + fit - 1) / fit);
    int across = MAX(1, (count + bands - 1) / bands);
    int pitch = MIN((width - labels) / across, WIDEST_CELL);
    for (int first = 0; first < count; first += across)
        put_band(canvas, rows, (guint)first, (guint)MIN(first + across, count),
                 canvas->left + labels, pitch);
    canvas_start_panel(canvas, (struct box){canvas->left, 0, canvas->right, canvas->y});
    canvas_end_panel(canvas, "unset border; unset tics; unset grid; plot [0:1][0:1] -1");
}
