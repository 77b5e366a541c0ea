/* Lays a page out in Markdown, LaTeX or HTML. */
#include "results/print/page_parts.h"

#include "results/base/text.h"

/* The patterns with which one markup language prints a page. In each pattern, @T stands for the
 * escaped text, @C for a CSS class, and @N for the number of columns. */
struct markup {
    char *(*escape)(const char *text);
    const char *line, *title, *section;
    const char *first_heading, *heading, *label, *cell, *row_end;
    /* The column layout is printed above the headings, or below them if under_headings is NULL. */
    const char *layout_start, *layout_end, *under_headings, *table_end;
    const char *label_column, *figure_column, *word_column, *note_column;
};

const struct markup page_markdown = {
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
const struct markup page_latex = {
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

const struct markup page_html = {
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

struct filling {
    const char *text, *class;
    guint columns;
};

static void put(const struct markup *markup, const char *pattern, struct filling filling, FILE *out)
{
    for (; *pattern; pattern++) {
        if (*pattern != '@') {
            fputc(*pattern, out);
        } else if (*++pattern == 'T') {
            g_autofree char *escaped = markup->escape(filling.text);
            fputs(escaped, out);
        } else if (*pattern == 'C') {
            fputs(filling.class ? filling.class : "", out);
        } else {
            fprintf(out, "%u", filling.columns);
        }
    }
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
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", row->text);
        const char *words = part_alignment(table, i) == 'r' ? NULL : "note";
        const char *first = row == table ? markup->first_heading : markup->label;
        const char *later = row == table ? markup->heading : markup->cell;
        put(markup, i ? later : first,
            (struct filling){.text = text->str, .class = cell->class ? cell->class : words}, out);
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
        put(markup, markup->title, (struct filling){.text = table->text}, out);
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
            put(markup, markup->section,
                (struct filling){.text = part_cell(row, 0)->text, .columns = table->cells->len},
                out);
    }
    fputs(markup->table_end, out);
}

void page_markup_print(const struct markup *markup, const GArray *parts, FILE *out)
{
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (part->kind == PART_TABLE)
            put_table(markup, part, out);
        else if (part->kind == PART_LINE)
            put(markup, markup->line,
                (struct filling){.text = part_cell(part, 0)->text,
                                 .class = part_cell(part, 0)->class},
                out);
    }
}
