/* The rows of the scoreboard: which figures of which cases it shows, in what order and words. */
#ifndef RESULTS_EXPLAIN_SCOREBOARD_H
#define RESULTS_EXPLAIN_SCOREBOARD_H

#include "results/analysis/analysis.h"

struct score_row {
    char *section, *label;         /* "Time per task" and "empty tasks, 2 producers". */
    const struct ranking *ranking; /* Of one case. */
    bool is_cost;                  /* It is the CPU time or the memory that a pool's speed costs. */
};

/* Of struct score_row, with the rows of a section together. The caller unrefs the array. */
GArray *scoreboard_rows(const struct analysis *analysis);

/* Whether the pool is behind in a ranking by a cost, and shown to be so by over the margin. */
bool scoreboard_cost_matters(const struct ranking *ranking, const char *label);

/* The machine and the workers, in a sentence or two. Free it with g_free. */
char *scoreboard_heading(const struct analysis *analysis);

#endif
