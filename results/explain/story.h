/* Where the 1.6 and the 1.8 design part, and why: a chapter for each place that a run recorded. */
#ifndef RESULTS_EXPLAIN_STORY_H
#define RESULTS_EXPLAIN_STORY_H

#include "results/analysis/analysis.h"

enum { CHAPTER_FIGURES = 3 };

struct chapter {
    const char *id, *title;
    const char *design; /* How the two designs work here. It is true of any run. */
    char *measured;     /* What this run found. */
    /* The case that the figures are to show, and their names, up to a NULL. */
    const struct compared_case *shown;
    const char *figures[CHAPTER_FIGURES + 1];
};

/* An array of struct chapter, which owns their texts. It is empty unless both designs ran with
 * --timeline and the same settings. */
GArray *story_chapters(const struct analysis *analysis);

#endif
