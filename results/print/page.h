/* A page holds paragraphs and tables, and prints them for a terminal or as Markdown, LaTeX or HTML.
 * Printing escapes all the text, so it may come from users. */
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

/* Starts a table, whose title may be "". `layout` has a letter for each column after the labels: r
 * for figures, l for words and n for a note of any length. The last letter also applies to any
 * further columns. `headings` ends with NULL, and page_add_cell can add more headings. */
void page_add_table(struct page *page, const char *title, const char *layout,
                    const char *const *headings);
/* Adds a heading inside the current table, for the rows that follow. */
void page_add_section(struct page *page, const char *heading);
void page_add_row(struct page *page, const char *label);
/* Adds a cell to the last row, and takes ownership of `text`. */
void page_add_cell(struct page *page, char *text);
/* Puts a one-character sign after the last cell's text, without moving that text out of line. */
void page_mark(struct page *page, char sign);
/* Gives the last cell or line a CSS class from the report's style sheet. The page borrows
 * `class`. */
void page_style(struct page *page, const char *class);
/* Adds a remark to the last row. On a terminal, the remark gets a line of its own. */
void page_add_detail(struct page *page, const char *detail);

/* Prints the page, and frees it. The caller checks the stream for errors. */
void page_print(struct page *page, enum page_format format, FILE *out);

#endif
