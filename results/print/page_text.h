/* Lays a page out for a terminal. */
#ifndef RESULTS_PRINT_PAGE_TEXT_H
#define RESULTS_PRINT_PAGE_TEXT_H

#include "results/print/page_parts.h"

#include <stdio.h>

/* `parts` (struct part) end with a gap. */
void page_text_print(const GArray *parts, FILE *out);

#endif
