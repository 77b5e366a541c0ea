/* Paragraphs and tables of users' text, laid out for a terminal, Markdown, LaTeX or HTML. */
#ifndef RESULTS_PRINT_PAGE_H
#define RESULTS_PRINT_PAGE_H

#include <glib.h>
#include <stdio.h>

enum page_format { PAGE_TEXT, PAGE_MARKDOWN, PAGE_LATEX, PAGE_HTML };

struct page;

struct page *page_new(void);
void page_add_line(struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_add_lines(struct page *page, const char *prefix, const GPtrArray *lines);
/* Ends a group of lines. */
void page_add_gap(struct page *page);

/* Starts a table, whose title may be "". `layout` has a letter for each column after the labels:
 * r for figures, l for words and n for a note of any length. Its last letter repeats. The headings
 * end with NULL. */
void page_add_table(struct page *page, const char *title, const char *layout,
                    const char *const *headings);
/* A heading inside the table, for the rows that follow. */
void page_add_section(struct page *page, const char *heading);
void page_add_row(struct page *page, const char *label);
/* Adds a cell to the last row, and takes over the text. */
void page_add_cell(struct page *page, char *text);
/* Puts a sign after the last cell, without moving its figure out of line with the others. */
void page_mark(struct page *page, char sign);
/* Gives the last cell or line a class of the report's style sheet. The name is borrowed. */
void page_style(struct page *page, const char *class);
/* A further remark on the last row, which has a line of its own on a terminal. */
void page_add_detail(struct page *page, const char *detail);

/* Prints the page, and frees it. The caller checks the stream for errors. */
void page_print(struct page *page, enum page_format format, FILE *out);

#endif
