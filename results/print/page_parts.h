/* Declares the parts of a page, and the two printers that lay them out. */
#ifndef RESULTS_PRINT_PAGE_PARTS_H
#define RESULTS_PRINT_PAGE_PARTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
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

static inline struct cell *part_cell(const struct part *part, guint column)
{
    return &g_array_index(part->cells, struct cell, column);
}

static inline bool part_is_in_table(const struct part *part)
{
    return part->kind == PART_SECTION || part->kind == PART_ROW;
}

/* Returns a column's letter in the table's layout. Column 0 holds the labels, and is always 'l'. */
static inline char part_alignment(const struct part *table, guint column)
{
    return (char)(column == 0 ? 'l' : table->layout[MIN(column, strlen(table->layout)) - 1]);
}

/* In both printers, `parts` (struct part) must end with a gap. */
void page_text_print(const GArray *parts, FILE *out);

extern const struct markup page_markdown, page_latex, page_html;
void page_markup_print(const struct markup *markup, const GArray *parts, FILE *out);

#endif
