/* Lays a page out for a terminal. */
#include "results/print/page_parts.h"

#include "results/base/text.h"
#include "results/base/wrap.h"

enum { NARROWEST_LABEL = 16, USUAL_WORD = 18, INDENT = 2, NOTE_INDENT = 6, GUTTER = 2, MARK = 2 };

struct column {
    int width;
    bool has_marks;
};

/* Computes the width of each column. The label column may use whatever width the other columns
 * leave. A label that is longer than that is ignored here, and is printed on its own line. */
static struct column *measure_columns(const struct part *table)
{
    struct column *columns = g_new0(struct column, table->cells->len);
    int label_room = WRAP_COLUMNS - INDENT;
    for (guint i = table->cells->len; i-- > 0;) {
        char alignment = part_alignment(table, i);
        int limit = i ? WRAP_COLUMNS : MAX(label_room, NARROWEST_LABEL);
        for (const struct part *row = table; row == table || part_is_in_table(row); row++) {
            if (row->kind == PART_SECTION || i >= row->cells->len || alignment == 'n')
                continue;
            g_autofree char *text = text_for_terminal(part_cell(row, i)->text);
            if (text_width(text) <= limit)
                columns[i].width = MAX(columns[i].width, text_width(text));
            columns[i].has_marks |= part_cell(row, i)->mark != 0;
        }
        if (alignment != 'n')
            label_room -= GUTTER + MARK * columns[i].has_marks +
                          (alignment == 'r' ? columns[i].width : MIN(columns[i].width, USUAL_WORD));
    }
    return columns;
}

/* A label, a word or a note that does not fit gets lines of its own, so nothing is cut off. */
static void print_row(const struct part *table, const struct part *row,
                      const struct column *columns, FILE *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) below = g_string_new(NULL);
    for (guint i = 0; i < row->cells->len; i++) {
        const struct cell *cell = part_cell(row, i);
        g_autofree char *text = text_for_terminal(cell->text);
        bool right = part_alignment(table, i) == 'r';
        if (i == 0 && text_width(text) > columns[0].width) {
            wrap_print(text, 0, INDENT, 0, out);
            *text = '\0';
        }
        bool fits =
            !below->len && text_width(line->str) + GUTTER + text_width(text) <= WRAP_COLUMNS;
        if (i > 0 && !right && !fits) {
            g_string_append_printf(below, "%s%s", below->len && *text ? "; " : "", text);
            continue;
        }
        int padding = MAX(0, columns[i].width - text_width(text));
        g_string_append_printf(line, "%*s%s%*s", GUTTER + (right ? padding : 0), "", text,
                               right ? 0 : padding, "");
        if (columns[i].has_marks)
            g_string_append_printf(line, " %c", cell->mark ? cell->mark : ' ');
    }
    fprintf(out, "%s\n", g_strchomp(line->str));
    wrap_print(below->str, 0, NOTE_INDENT, 0, out);
    if (row != table)
        wrap_print(row->text, 0, NOTE_INDENT, INDENT, out);
}

static void print_table(const struct part *table, FILE *out)
{
    g_autofree struct column *columns = measure_columns(table);
    wrap_print(table->text, 0, 0, INDENT, out);
    for (const struct part *row = table; row == table || part_is_in_table(row); row++) {
        if (row->kind == PART_SECTION)
            wrap_print(part_cell(row, 0)->text, 0, 0, NOTE_INDENT, out);
        else
            print_row(table, row, columns, out);
    }
}

void page_text_print(const GArray *parts, FILE *out)
{
    bool gap = false, started = false;
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (gap && started && part->kind != PART_GAP)
            fputc('\n', out);
        gap = part->kind == PART_GAP;
        started |= !gap;
        if (part->kind == PART_LINE)
            wrap_print(part_cell(part, 0)->text, 0, 0, INDENT, out);
        else if (part->kind == PART_TABLE)
            print_table(part, out);
    }
}
