/* Writes the report's comparison of the JDK 1.6 and 1.8 designs. Each situation that the run
 * recorded, such as starting threads or rejecting a task, gets a chapter. */
#ifndef RESULTS_EXPLAIN_JDK_CHAPTERS_H
#define RESULTS_EXPLAIN_JDK_CHAPTERS_H

#include "results/analysis/analysis.h"

enum { CHAPTER_FIGURES = 3 };

struct chapter {
    const char *id, *title;
    /* Explains how the two designs work in this situation, whatever the run found. */
    const char *design;
    char *measured; /* What this run found. */
    /* `shown` is the case to plot. `figures` names the figures to draw, and ends with NULL. */
    const struct compared_case *shown;
    const char *figures[CHAPTER_FIGURES + 1];
};

/* Returns an array of struct chapter, which owns the chapters' texts. The array is empty unless
 * both designs ran with --timeline and the same settings. */
GArray *jdk_chapters_write(const struct analysis *analysis);

#endif
