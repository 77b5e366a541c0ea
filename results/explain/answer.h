/* Holds a file's analysis and all the text that describes it. Every output prints from this
 * struct. */
#ifndef RESULTS_EXPLAIN_ANSWER_H
#define RESULTS_EXPLAIN_ANSWER_H

#include "results/explain/gate.h"
#include "results/explain/jdk_chapters.h"
#include "results/explain/scoreboard.h"

/* Every GPtrArray here is a text list. */
struct answer {
    struct analysis *analysis;
    /* Each element is a struct score_row. The array is empty unless the pools ran in the same
     * rounds. */
    GArray *scoreboard;
    /* Names the machine, the worker count and how much running time the figures cover. */
    char *heading;
    GPtrArray *gaps;      /* Why some figures are missing or not ranked. */
    GPtrArray *sentences; /* A paragraph for each question that the run answers. */
    GArray *story;        /* Compares JDK 1.6 with 1.8. Each element is a struct chapter. */
    GPtrArray *findings;  /* A paragraph for each pool against the baseline. */
    GPtrArray *remarks;   /* A paragraph for each configuration pitfall found. */
    GPtrArray *warnings;
    GPtrArray *weighty_warnings; /* The warnings that may change the answer. */
    GPtrArray *differences;      /* How two runs' machines, builds and calibrations differ. */
    struct gate *gate;           /* NULL, unless the caller sets one. The answer then owns it. */
};

/* The answer takes ownership of the analysis. */
struct answer *answer_new(struct analysis *analysis);
void answer_free(struct answer *answer);

#endif
