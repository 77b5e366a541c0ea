#include "plots/draw/canvas.h"

#include "plots/draw/text.h"
#include "results/base/text.h"

#include <math.h>

const char *const canvas_sizes[] = {"screen", "one-column", "two-column", NULL};

/* At 117 pixels to the inch, body text is 8 points, and the columns are 3.33 and 7 inches wide. */
static const struct paper papers[] = {
    [SIZE_SCREEN] = {860, 20, 100, 2, 1, 18, 360, 230},
    [SIZE_ONE_COLUMN] = {390, 4, 117, 3, 0.8, 14, 230, 170},
    [SIZE_TWO_COLUMN] = {819, 4, 117, 3, 0.95, 16, 290, 200},
};

const struct font FONT_BODY = {13, 0x222222}, FONT_NOTE = {12, 0x222222},
                  FONT_SMALL = {11, 0x555555};

bool canvas_is_narrow(const struct canvas *canvas)
{
    return canvas->paper == &papers[SIZE_ONE_COLUMN];
}

int canvas_text_width(const char *text, struct font font)
{
    return (int)(text_ems(text) * font.size) + 1;
}

int canvas_tics_width(enum unit unit, const struct scale *scale)
{
    int widest = 0;
    for (guint i = 0; i < scale->tic_count; i++) {
        g_autofree char *tic = scale_format(unit, scale->tics[i]);
        widest = MAX(widest, canvas_text_width(tic, FONT_NOTE));
    }
    return widest;
}

int canvas_line_height(struct font font)
{
    return font.size * 7 / 5;
}

int canvas_text_height(const char *text, int width, struct font font)
{
    g_auto(GStrv) lines = text_wrap(text, (double)width / font.size);
    return (int)g_strv_length(lines) * canvas_line_height(font);
}

static void put_label(struct canvas *canvas, const char *line, int x, int y, const char *placing,
                      struct font font)
{
    g_string_append(canvas->surroundings, "set label ");
    text_append_quoted(canvas->surroundings, line);
    g_string_append_printf(canvas->surroundings,
                           " at screen X(%d), Y(%d) %s front font \",%d\" tc rgb \"#%06x\"\n", x, y,
                           placing, font.size, font.colour);
}

int canvas_text(struct canvas *canvas, const char *text, struct box box, enum align align,
                struct font font)
{
    static const char *const placings[] = {"left", "center", "right"};
    const int anchors[] = {box.left, (box.left + box.right) / 2, box.right};
    g_auto(GStrv) lines = text_wrap(text, (double)(box.right - box.left) / font.size);
    int height = canvas_line_height(font);
    for (char **line = lines; *line; line++, box.top += height)
        put_label(canvas, *line, anchors[align], box.top + height / 2, placings[align], font);
    return box.top;
}

void canvas_paragraph(struct canvas *canvas, const char *text, enum align align, struct font font)
{
    if (text && *text)
        canvas->y = canvas_text(
            canvas, text, (struct box){canvas->left, canvas->y, canvas->right, 0}, align, font);
}

void canvas_upright_text(struct canvas *canvas, const char *text, struct box box)
{
    g_auto(GStrv) lines = text_wrap(text, (double)(box.bottom - box.top) / FONT_BODY.size);
    int height = canvas_line_height(FONT_BODY);
    for (char **line = lines; *line; line++, box.left += height)
        put_label(canvas, *line, box.left + height / 2, (box.top + box.bottom) / 2,
                  "center rotate by 90", FONT_BODY);
}

void canvas_fill(struct canvas *canvas, struct box box, unsigned colour)
{
    g_string_append_printf(canvas->surroundings,
                           "set object rect from screen X(%d), Y(%d) to screen X(%d), Y(%d) "
                           "behind fc rgb \"#%06x\" fs solid 1 noborder\n",
                           box.left, box.top, box.right, box.bottom, colour);
}

void canvas_start_panel(struct canvas *canvas, struct box box)
{
    g_string_append_printf(canvas->panels,
                           "\nset lmargin at screen X(%d); set rmargin at screen X(%d)\n"
                           "set tmargin at screen Y(%d); set bmargin at screen Y(%d)\n",
                           box.left, box.right, box.top, box.bottom);
}

/* Adds unlabelled tics at 2 to 9 times each power of ten, to show that the axis is logarithmic. */
static void put_minor_tics(GString *out, const struct scale *scale)
{
    if (scale->max / scale->min > 1e6)
        return;
    for (int power = (int)floor(log10(scale->min)); power <= (int)log10(scale->max); power++) {
        for (int multiple = 2; multiple < 10; multiple++) {
            double tic = multiple * pow(10, power);
            bool labelled = false;
            for (guint i = 0; i < scale->tic_count; i++)
                labelled |= fabs(scale->tics[i] / tic - 1) < 1e-9;
            if (!labelled && tic > scale->min && tic < scale->max)
                g_string_append_printf(out, ", \"\" %.9g 1", tic);
        }
    }
}

void canvas_axis(struct canvas *canvas, char name, enum unit unit, const struct scale *scale,
                 bool labelled)
{
    GString *out = canvas->panels;
    g_string_append_printf(out, "unset logscale %c\nset %crange [%.9g:%.9g]\n", name, name,
                           scale->min, scale->max);
    if (scale->log)
        g_string_append_printf(out, "set logscale %c\n", name);
    g_string_append_printf(out,
                           "set %ctics nomirror out scale 0.6,0.3 offset %s font \",%d\" "
                           "tc rgb \"#%06x\" (",
                           name, name == 'x' ? "0,tic_rise" : "0.4,0", FONT_NOTE.size,
                           FONT_NOTE.colour);
    for (guint i = 0; i < scale->tic_count; i++) {
        double tic = scale->tics[i];
        g_autofree char *text = scale_format(unit, tic);
        /* gnuplot treats a tic's label as a format string, so escape each %. */
        g_autoptr(GString) label = g_string_new(labelled ? text : " ");
        g_string_replace(label, "%", "%%", 0);
        g_string_append(out, i > 0 ? ", " : "");
        text_append_quoted(out, label->str);
        g_string_append_printf(out, " %.9g", tic > 0 ? tic : scale->zero);
    }
    if (name == 'y' && scale->log && !scale->small && scale->tic_count > 0)
        put_minor_tics(out, scale);
    g_string_append_printf(out, ")\nset grid %ctics back lt 1 lw 0.8 lc rgb \"#e4e4e4\"\n", name);
}

void canvas_start_strip(struct canvas *canvas, struct box box, enum unit unit,
                        const struct scale *scale, bool labelled)
{
    canvas_start_panel(canvas, box);
    canvas_axis(canvas, 'x', unit, scale, labelled);
    g_string_append_printf(canvas->panels, "set border 1; unset ytics; set yrange [%d:%d]\n",
                           box.bottom, box.top);
}

void canvas_end_panel(struct canvas *canvas, const char *command)
{
    g_string_append_printf(canvas->panels, "%s\nunset label; unset arrow; unset object\n", command);
}

static void put_notes(struct canvas *canvas, const struct chart *chart)
{
    canvas->y += 8;
    canvas_paragraph(canvas, chart->finding, ALIGN_LEFT, FONT_NOTE);
    for (guint i = 0; i < chart->notes->len; i++)
        canvas_paragraph(canvas, text_list_at(chart->notes, i), ALIGN_LEFT, FONT_NOTE);
    g_autofree char *explanation = chart_explanation(chart);
    canvas_paragraph(canvas, explanation, ALIGN_LEFT, FONT_SMALL);
    canvas_paragraph(canvas, chart->exact, ALIGN_LEFT, FONT_SMALL);
    for (guint i = 0; i < chart->sources->len; i++)
        canvas_paragraph(canvas, text_list_at(chart->sources, i), ALIGN_LEFT, FONT_SMALL);
}

struct canvas canvas_draw(const struct chart *chart)
{
    const struct paper *paper = &papers[chart->size];
    struct canvas canvas = {.paper = paper,
                            .left = paper->margin,
                            .right = paper->width - paper->margin,
                            .y = paper->margin / 2,
                            .data = g_string_new(NULL),
                            .surroundings = g_string_new(NULL),
                            .panels = g_string_new(NULL)};
    if (!chart->bare) {
        canvas_paragraph(&canvas, chart->title, ALIGN_LEFT, (struct font){paper->title_size, 0});
        canvas_paragraph(&canvas, chart->subtitle, ALIGN_LEFT, FONT_BODY);
    }
    canvas.y += 8;
    chart->form->draw(&canvas, chart);
    if (!chart->bare)
        put_notes(&canvas, chart);
    canvas.y += paper->margin / 2 + 2;
    return canvas;
}

void canvas_clear(struct canvas *canvas)
{
    g_string_free(canvas->data, TRUE);
    g_string_free(canvas->surroundings, TRUE);
    g_string_free(canvas->panels, TRUE);
}
