#include "results/print/page.h"

#include "results/base/text.h"
#include "results/base/wrap.h"

#include <string.h>

struct cell {
    char *text;
    char mark;         /* The sign printed after the text, or 0 for none. */
    const char *class; /* The cell's CSS class, or NULL for none. */
};

/* A table is a PART_TABLE and the sections and rows that follow it. */
struct part {
    enum { PART_LINE, PART_GAP, PART_TABLE, PART_SECTION, PART_ROW } kind;
    /* Each element is a struct cell. A line or a section has one cell, and a table's cells are its
     * headings. */
    GArray *cells;
    char *text;         /* A table's title, or a row's detail. Never NULL. */
    const char *layout; /* A table's column letters; see page_add_table. */
};

static struct cell *part_cell(const struct part *part, guint column)
{
    return &g_array_index(part->cells, struct cell, column);
}

static bool part_is_in_table(const struct part *part)
{
    return part->kind == PART_SECTION || part->kind == PART_ROW;
}

/* Returns a column's letter in the table's layout. Column 0 holds the labels, and is always 'l'. */
static char part_alignment(const struct part *table, guint column)
{
    return (char)(column == 0 ? 'l' : table->layout[MIN(column, strlen(table->layout)) - 1]);
}

struct page {
    GArray *parts; /* Each element is a struct part. */
};

static void clear_cell(void *cell)
{
    g_free(((struct cell *)cell)->text);
}

static void clear_part(void *part)
{
    g_array_unref(((struct part *)part)->cells);
    g_free(((struct part *)part)->text);
}

struct page *page_new(void)
{
    struct page *page = g_new(struct page, 1);
    page->parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    g_array_set_clear_func(page->parts, clear_part);
    return page;
}

static struct part *last_part(const struct page *page)
{
    return &g_array_index(page->parts, struct part, page->parts->len - 1);
}

static void add_part(struct page *page, struct part part, const char *text)
{
    part.cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    g_array_set_clear_func(part.cells, clear_cell);
    part.text = g_strdup(text);
    g_array_append_val(page->parts, part);
}

void page_add_cell(struct page *page, char *text)
{
    g_array_append_vals(last_part(page)->cells, &(struct cell){.text = text}, 1);
}

void page_add_line(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(page, (struct part){.kind = PART_LINE}, "");
    page_add_cell(page, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void page_add_lines(struct page *page, const char *prefix, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        page_add_line(page, "%s%s", prefix, text_list_at(lines, i));
}

void page_add_gap(struct page *page)
{
    add_part(page, (struct part){.kind = PART_GAP}, "");
}

void page_add_table(struct page *page, const char *title, const char *layout,
                    const char *const *headings)
{
    page_add_gap(page);
    add_part(page, (struct part){.kind = PART_TABLE, .layout = layout}, title);
    for (; *headings; headings++)
        page_add_cell(page, g_strdup(*headings));
}

void page_add_section(struct page *page, const char *heading)
{
    add_part(page, (struct part){.kind = PART_SECTION}, "");
    page_add_cell(page, g_strdup(heading));
}

void page_add_row(struct page *page, const char *label)
{
    add_part(page, (struct part){.kind = PART_ROW}, "");
    page_add_cell(page, g_strdup(label));
}

static struct cell *last_cell(const struct page *page)
{
    return part_cell(last_part(page), last_part(page)->cells->len - 1);
}

void page_mark(struct page *page, char sign)
{
    last_cell(page)->mark = sign;
}

void page_style(struct page *page, const char *class)
{
    last_cell(page)->class = class;
}

void page_add_detail(struct page *page, const char *detail)
{
    g_free(last_part(page)->text);
    last_part(page)->text = g_strdup(detail);
}

/* Widths in terminal columns. */
enum { NARROWEST_LABEL = 16, USUAL_WORD = 18, INDENT = 2, NOTE_INDENT = 6, GUTTER = 2, MARK = 2 };

struct column {
    int width;
    bool has_marks;
};

/* Computes the width of each column on a terminal. The label column may use whatever width the
 * other columns leave. A longer label does not widen the column, but is printed on its own line. */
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

/* Prints a row on a terminal. A label, word or note that does not fit gets lines of its own, so
 * that nothing is cut off. */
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

static void print_text(const GArray *parts, FILE *out)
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

/* The patterns with which one markup language prints a page. In each pattern, @T stands for the
 * escaped text, @C for a CSS class, and @N for the number of columns. */
struct markup {
    char *(*escape)(const char *text);
    const char *line, *title, *section;
    const char *first_heading, *heading, *label, *cell, *row_end;
    /* LaTeX declares its columns above the headings, and Markdown below them. The declaration is
     * layout_start, a *_column string for each column, and layout_end. It goes below the headings
     * if under_headings is NULL. */
    const char *layout_start, *layout_end, *under_headings, *table_end;
    const char *label_column, *figure_column, *word_column, *note_column;
};

static const struct markup page_markdown = {
    .escape = text_for_markdown,
    .line = "@T\n\n",
    .title = "### @T\n\n",
    .section = "| **@T** |\n",
    .first_heading = "| @T |",
    .heading = " @T |",
    .label = "| @T |",
    .cell = " @T |",
    .row_end = "\n",
    .layout_start = "|",
    .layout_end = "\n",
    .table_end = "\n",
    .label_column = "---|",
    .figure_column = "--:|",
    .word_column = "---|",
    .note_column = "---|",
};

/* The LaTeX output is a fragment to \input. docs/results.md gives a suitable preamble. */
static const struct markup page_latex = {
    .escape = text_for_latex,
    .line = "\\noindent @T\n\n",
    .title = "\\medskip\\noindent\\textbf{@T}\\par\\nopagebreak\n",
    .section = "\\multicolumn{@N}{l}{\\textbf{@T}} \\\\\n",
    .first_heading = "@T",
    .heading = " & @T",
    .label = "@T",
    .cell = " & @T",
    .row_end = " \\\\\n",
    .layout_start = "\\noindent{\\scriptsize\\begin{tabular}{",
    .layout_end = "}\n",
    .under_headings = "\\hline\n",
    .table_end = "\\hline\n\\end{tabular}}\n\n",
    .label_column = "p{0.22\\linewidth}",
    .figure_column = "r",
    .word_column = "l",
    .note_column = "p{0.16\\linewidth}",
};

static const struct markup page_html = {
    .escape = text_for_html,
    .line = "<p class=\"@C\">@T</p>\n",
    .title = "<h4>@T</h4>\n",
    .section = "<tr class=section><th colspan=@N>@T</th></tr>\n",
    .first_heading = "<tr><th>@T</th>",
    .heading = "<th scope=col class=\"@C\">@T</th>",
    .label = "<tr><th scope=row>@T</th>",
    .cell = "<td class=\"@C\">@T</td>",
    .row_end = "</tr>\n",
    .layout_start = "<div class=scroll tabindex=0><table>\n<thead>",
    .layout_end = "",
    .under_headings = "</thead>\n",
    .table_end = "</table></div>\n",
    .label_column = "",
    .figure_column = "",
    .word_column = "",
    .note_column = "",
};

/* Prints a pattern, with the cell's text and class filled in. */
static void put(const struct markup *markup, const char *pattern, struct cell cell, guint columns,
                FILE *out)
{
    g_autoptr(GString) filled = g_string_new(pattern);
    g_autofree char *count = g_strdup_printf("%u", columns), *escaped = markup->escape(cell.text);
    g_string_replace(filled, "@N", count, 1);
    g_string_replace(filled, "@C", cell.class ? cell.class : "", 1);
    /* Fill in the text last, because it may itself contain @N or @C. */
    g_string_replace(filled, "@T", escaped, 1);
    fputs(filled->str, out);
}

/* Prints one row. If the row has a detail text, that text is appended to the last cell. */
static void put_row(const struct markup *markup, const struct part *table, const struct part *row,
                    FILE *out)
{
    for (guint i = 0; i < row->cells->len; i++) {
        const struct cell *cell = part_cell(row, i);
        g_autoptr(GString) text = g_string_new(cell->text);
        if (cell->mark)
            g_string_append_printf(text, " %c", cell->mark);
        if (row != table && i + 1 == row->cells->len && *row->text)
            text_append_clause(text, "%s", row->text);
        const char *words = part_alignment(table, i) == 'r' ? NULL : "note";
        const char *first = row == table ? markup->first_heading : markup->label;
        const char *later = row == table ? markup->heading : markup->cell;
        put(markup, i ? later : first,
            (struct cell){text->str, .class = cell->class ? cell->class : words}, 0, out);
    }
    fputs(markup->row_end, out);
}

static void put_layout(const struct markup *markup, const struct part *table, FILE *out)
{
    fprintf(out, "%s%s", markup->layout_start, markup->label_column);
    for (guint i = 1; i < table->cells->len; i++) {
        char alignment = part_alignment(table, i);
        fputs(alignment == 'r'   ? markup->figure_column
              : alignment == 'l' ? markup->word_column
                                 : markup->note_column,
              out);
    }
    fputs(markup->layout_end, out);
}

static void put_table(const struct markup *markup, const struct part *table, FILE *out)
{
    if (*table->text)
        put(markup, markup->title, (struct cell){.text = table->text}, 0, out);
    if (markup->under_headings)
        put_layout(markup, table, out);
    put_row(markup, table, table, out);
    if (markup->under_headings)
        fputs(markup->under_headings, out);
    else
        put_layout(markup, table, out);
    for (const struct part *row = table + 1; part_is_in_table(row); row++) {
        if (row->kind == PART_ROW)
            put_row(markup, table, row, out);
        else
            put(markup, markup->section, *part_cell(row, 0), table->cells->len, out);
    }
    fputs(markup->table_end, out);
}

static void print_markup(const struct markup *markup, const GArray *parts, FILE *out)
{
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (part->kind == PART_TABLE)
            put_table(markup, part, out);
        else if (part->kind == PART_LINE)
            put(markup, markup->line, *part_cell(part, 0), 0, out);
    }
}

void page_print(struct page *page, enum page_format format, FILE *out)
{
    /* A final gap ends any open table, so that the printers never read past the last part. */
    page_add_gap(page);
    static const struct markup *const markups[] = {
        [PAGE_MARKDOWN] = &page_markdown, [PAGE_LATEX] = &page_latex, [PAGE_HTML] = &page_html};
    if (format == PAGE_TEXT)
        print_text(page->parts, out);
    else
        print_markup(markups[format], page->parts, out);
    g_array_unref(page->parts);
    g_free(page);
}
