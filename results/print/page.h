/* Paragraphs and tables of users' text, laid out for a terminal, Markdown or LaTeX. */
#ifndef RESULTS_PRINT_PAGE_H
#define RESULTS_PRINT_PAGE_H

#include <glib.h>
#include <stdio.h>

enum page_format { PAGE_TEXT, PAGE_MARKDOWN, PAGE_LATEX };

/* A row's cells: a label, figures, a word, and a note of any length. */
enum { PAGE_FIGURES = 5, PAGE_WORD = PAGE_FIGURES + 1, PAGE_NOTE, PAGE_COLUMNS };

struct page;

struct page *page_new(void);
void page_add_line(struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_add_lines(struct page *page, const char *prefix, const GPtrArray *lines);
/* Ends a group of lines. */
void page_add_gap(struct page *page);
/* Starts a table, which the rows that follow fill. */
void page_add_table(struct page *page, const char *title, const char *const *headings);
/* The same with any number of columns, which are flush left. */
void page_add_grid(struct page *page, const char *title, const char *const *headings);
/* Takes over the cells. `detail`, which may be "", goes under the row on a terminal. */
void page_add_row(struct page *page, GStrv cells, const char *detail);
/* Prints the page, and frees it. The caller checks the stream for errors. */
void page_print(struct page *page, enum page_format format, FILE *out);

#endif
