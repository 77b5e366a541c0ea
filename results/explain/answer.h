/* A file's analysis, and all that is said about it in words. Every output prints from here. */
#ifndef RESULTS_EXPLAIN_ANSWER_H
#define RESULTS_EXPLAIN_ANSWER_H

#include "results/explain/gate.h"
#include "results/explain/scoreboard.h"
#include "results/explain/story.h"

/* Every GPtrArray here holds strings. */
struct answer {
    struct analysis *analysis;
    GArray *scoreboard;   /* Of struct score_row; empty if the pools did not share their rounds. */
    char *heading;        /* The machine, the workers and the horizon. */
    GPtrArray *gaps;      /* Why some figures are missing or not ranked. */
    GPtrArray *sentences; /* A paragraph for each question that the run answers. */
    GArray *story;        /* Of struct chapter. */
    GPtrArray *findings;  /* A paragraph for each pool against the baseline. */
    GPtrArray *remarks;   /* What the data show about a pool's configuration. */
    GPtrArray *warnings;
    GPtrArray *weighty_warnings; /* The warnings that may change the answer. */
    GPtrArray *differences;      /* How two runs' machines, builds and calibrations differ. */
    struct gate *gate;           /* NULL, unless the caller sets one. The answer then owns it. */
};

/* Takes over the analysis. */
struct answer *answer_new(struct analysis *analysis);
void answer_free(struct answer *answer);

#endif
