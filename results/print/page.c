#include "results/print/page.h"

#include "results/base/text.h"
#include "results/base/wrap.h"

#include <stdbool.h>
#include <string.h>

enum { NARROWEST_LABEL = 16, USUAL_WORD = 18, INDENT = 2, NOTE_INDENT = 6, GUTTER = 2 };

struct part {
    enum { LINE, GAP, TABLE, ROW, GRID, GRID_ROW } kind;
    char *text;  /* A line, a table's title or a row's detail. */
    GStrv cells; /* A table's headings or a row's cells. */
};

struct page {
    GArray *parts; /* Of struct part. */
};

struct page *page_new(void)
{
    struct page *page = g_new(struct page, 1);
    page->parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    return page;
}

void page_add_line(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct part line = {LINE, g_strdup_vprintf(format, arguments), NULL};
    va_end(arguments);
    g_array_append_val(page->parts, line);
}

void page_add_lines(struct page *page, const char *prefix, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        page_add_line(page, "%s%s", prefix, (const char *)lines->pdata[i]);
}

void page_add_gap(struct page *page)
{
    g_array_append_vals(page->parts, &(struct part){.kind = GAP}, 1);
}

void page_add_table(struct page *page, const char *title, const char *const *headings)
{
    page_add_gap(page);
    g_array_append_vals(page->parts,
                        &(struct part){TABLE, g_strdup(title), g_strdupv((char **)headings)}, 1);
}

void page_add_grid(struct page *page, const char *title, const char *const *headings)
{
    page_add_table(page, title, headings);
    g_array_index(page->parts, struct part, page->parts->len - 1).kind = GRID;
}

static bool is_of_grid(const struct part *part)
{
    return part->kind == GRID || part->kind == GRID_ROW;
}

void page_add_row(struct page *page, GStrv cells, const char *detail)
{
    bool grid = is_of_grid(&g_array_index(page->parts, struct part, page->parts->len - 1));
    g_array_append_vals(page->parts, &(struct part){grid ? GRID_ROW : ROW, g_strdup(detail), cells},
                        1);
}

/* `table` starts with the headings. */
static void measure_columns(const struct part *table, const struct part *end, int *widths)
{
    int label_room = WRAP_COLUMNS - INDENT;
    for (int column = PAGE_WORD; column >= 0; column--) {
        int limit = column ? WRAP_COLUMNS : MAX(label_room, NARROWEST_LABEL);
        widths[column] = 0;
        for (const struct part *row = table; row == table || (row < end && row->kind == ROW);
             row++) {
            g_autofree char *cell = text_for_terminal(row->cells[column]);
            int width = text_width(cell);
            if (width <= limit)
                widths[column] = MAX(widths[column], width);
        }
        label_room -=
            GUTTER + (column == PAGE_WORD ? MIN(widths[column], USUAL_WORD) : widths[column]);
    }
}

/* A label, a word or a note that does not fit gets lines of its own; nothing is cut off. */
static void print_text_row(GStrv cells, const int *widths, FILE *out)
{
    g_autofree char *label = text_for_terminal(cells[0]);
    g_autofree char *note = text_for_terminal(cells[PAGE_NOTE]);
    if (text_width(label) > widths[0]) {
        wrap_print(label, 0, INDENT, 0, out);
        label[0] = '\0';
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%*s%s%*s", INDENT, "", label, widths[0] - text_width(label), "");
    for (int column = 1; column < PAGE_WORD; column++)
        g_string_append_printf(line, "%*s%*s", GUTTER, "", widths[column], cells[column]);
    int word_at = text_width(line->str) + GUTTER;
    bool word_fits = word_at + text_width(cells[PAGE_WORD]) <= WRAP_COLUMNS;
    g_string_append_printf(line, "%*s%-*s", GUTTER, "", widths[PAGE_WORD],
                           word_fits ? cells[PAGE_WORD] : "");
    if (*note && word_fits && text_width(line->str) + GUTTER + text_width(note) <= WRAP_COLUMNS) {
        fprintf(out, "%s%*s%s\n", line->str, GUTTER, "", note);
    } else {
        fprintf(out, "%s\n", g_strchomp(line->str));
        g_autofree char *rest =
            word_fits ? g_strdup(note) : g_strjoin(*note ? "; " : "", cells[PAGE_WORD], note, NULL);
        wrap_print(rest, 0, NOTE_INDENT, 0, out);
    }
}

/* `rows` start with the headings. As in a table, a label that does not fit gets its own line. */
static void print_text_grid(const struct part *rows, const struct part *end, FILE *out)
{
    size_t count = 1, columns = g_strv_length(rows->cells);
    while (rows + count < end && rows[count].kind == GRID_ROW)
        count++;
    g_autofree int *widths = g_new0(int, columns);
    int label_room = WRAP_COLUMNS - INDENT;
    for (size_t column = columns; column-- > 0;) {
        for (size_t row = 0; row < count; row++) {
            g_autofree char *cell = text_for_terminal(rows[row].cells[column]);
            if (column || text_width(cell) <= MAX(label_room, NARROWEST_LABEL))
                widths[column] = MAX(widths[column], text_width(cell));
        }
        label_room -= GUTTER + widths[column];
    }
    for (size_t row = 0; row < count; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; column < columns; column++) {
            g_autofree char *cell = text_for_terminal(rows[row].cells[column]);
            if (text_width(cell) > widths[column]) {
                wrap_print(cell, 0, INDENT, 0, out);
                cell[0] = '\0';
            }
            g_string_append_printf(line, "%*s%s%*s", GUTTER, "", cell,
                                   widths[column] - text_width(cell), "");
        }
        fprintf(out, "%s\n", g_strchomp(line->str));
    }
}

static void print_text(const GArray *parts, FILE *out)
{
    int widths[PAGE_COLUMNS] = {0};
    bool gap = false, started = false;
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (gap && started && part->kind != GAP)
            fputc('\n', out);
        gap = part->kind == GAP;
        started |= !gap;
        if (part->kind == LINE || part->kind == TABLE || part->kind == GRID)
            wrap_print(part->text, 0, 0, INDENT, out);
        if (part->kind == TABLE)
            measure_columns(part, part + parts->len - i, widths);
        if (part->kind == GRID)
            print_text_grid(part, part + parts->len - i, out);
        else if (part->kind == TABLE || part->kind == ROW)
            print_text_row(part->cells, widths, out);
        if (part->kind == ROW)
            wrap_print(part->text, 0, NOTE_INDENT, INDENT, out);
    }
}

/* What a markup language puts around the text. */
struct markup {
    char *(*escape)(const char *text);
    const char *line_start;
    const char *title_start, *title_end;
    const char *row_start, *between_cells, *row_end;
    const char *table_end;
    /* The layout of the columns: a table's, or one of a grid's. It goes under the headings,
     * unless something else does, and then before them. */
    const char *table_columns, *grid_column, *columns_start, *columns_end, *under_headings;
};

static const struct markup markdown = {
    .escape = text_for_markdown,
    .line_start = "",
    .title_start = "### ",
    .title_end = "\n\n",
    .row_start = "| ",
    .between_cells = " | ",
    .row_end = " |\n",
    .table_end = "\n",
    .table_columns = "---|--:|--:|--:|--:|--:|---|---|",
    .grid_column = "---|",
    .columns_start = "|",
    .columns_end = "\n",
};

/* A fragment for \input. docs/results.md has a preamble for it. */
static const struct markup latex = {
    .escape = text_for_latex,
    .line_start = "\\noindent ",
    .title_start = "\\medskip\\noindent\\textbf{",
    .title_end = "}\\par\\nopagebreak\n",
    .row_start = "",
    .between_cells = " & ",
    .row_end = " \\\\\n",
    .table_end = "\\hline\n\\end{tabular}}\n\n",
    .table_columns = "p{0.22\\linewidth}rrrrrlp{0.16\\linewidth}",
    .grid_column = "l",
    .columns_start = "\\noindent{\\scriptsize\\begin{tabular}{",
    .columns_end = "}\n",
    .under_headings = "\\hline\n",
};

static void print_escaped(const struct markup *markup, const char *before, const char *text,
                          const char *after, FILE *out)
{
    g_autofree char *escaped = markup->escape(text);
    fprintf(out, "%s%s%s", before, escaped, after);
}

static void print_markup_row(const struct markup *markup, GStrv cells, const char *detail,
                             FILE *out)
{
    size_t column = 0;
    for (; cells[column]; column++)
        print_escaped(markup, column ? markup->between_cells : markup->row_start, cells[column], "",
                      out);
    print_escaped(markup, *detail && *cells[column - 1] ? "; " : "", detail, markup->row_end, out);
}

static void print_markup_head(const struct markup *markup, const struct part *part, FILE *out)
{
    g_autoptr(GString) columns = g_string_new(markup->columns_start);
    for (GStrv cell = part->cells; *cell && part->kind == GRID; cell++)
        g_string_append(columns, markup->grid_column);
    g_string_append_printf(columns, "%s%s", part->kind == GRID ? "" : markup->table_columns,
                           markup->columns_end);
    print_escaped(markup, markup->title_start, part->text, markup->title_end, out);
    fputs(markup->under_headings ? columns->str : "", out);
    print_markup_row(markup, part->cells, "", out);
    fputs(markup->under_headings ? markup->under_headings : columns->str, out);
}

static void print_markup(const struct markup *markup, const GArray *parts, FILE *out)
{
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (part->kind == LINE)
            print_escaped(markup, markup->line_start, part->text, "\n\n", out);
        else if (part->kind == TABLE || part->kind == GRID)
            print_markup_head(markup, part, out);
        else if (part->cells)
            print_markup_row(markup, part->cells, part->text, out);
        if (part->cells &&
            (i + 1 == parts->len || (part[1].kind != ROW && part[1].kind != GRID_ROW)))
            fputs(markup->table_end, out);
    }
}

void page_print(struct page *page, enum page_format format, FILE *out)
{
    if (format == PAGE_TEXT)
        print_text(page->parts, out);
    else
        print_markup(format == PAGE_LATEX ? &latex : &markdown, page->parts, out);
    for (guint i = 0; i < page->parts->len; i++) {
        g_free(g_array_index(page->parts, struct part, i).text);
        g_strfreev(g_array_index(page->parts, struct part, i).cells);
    }
    g_array_unref(page->parts);
    g_free(page);
}
