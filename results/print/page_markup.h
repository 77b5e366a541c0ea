/* Lays a page out in Markdown, LaTeX or HTML. */
#ifndef RESULTS_PRINT_PAGE_MARKUP_H
#define RESULTS_PRINT_PAGE_MARKUP_H

#include "results/print/page_parts.h"

#include <stdio.h>

extern const struct markup page_markdown, page_latex, page_html;

/* `parts` (struct part) end with a gap. */
void page_markup_print(const struct markup *markup, const GArray *parts, FILE *out);

#endif
