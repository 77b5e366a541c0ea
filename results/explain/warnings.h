/* Adds the words to a comparison's numbers: notes, causes, warnings and differences. */
#ifndef RESULTS_EXPLAIN_WARNINGS_H
#define RESULTS_EXPLAIN_WARNINGS_H

#include "results/analysis/analysis.h"

/* Call it once, before the comparison is printed, drawn or gated. Returns its argument. */
struct comparison *comparison_annotate(struct comparison *comparison);

/* NULL if the file is the whole of the latest run, else a sentence to be freed with g_free. */
char *annotate_unfinished(const struct result_set *set);

#endif
