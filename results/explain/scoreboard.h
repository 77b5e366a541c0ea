/* The scoreboard is the answer's summary table. This module chooses, orders and names its rows. */
#ifndef RESULTS_EXPLAIN_SCOREBOARD_H
#define RESULTS_EXPLAIN_SCOREBOARD_H

#include "results/analysis/analysis.h"

struct score_row {
    char *section, *label; /* For example, "Time per task" and "empty tasks, 2 producers". */
    const struct ranking *ranking; /* The ranking of the row's one case. */
    bool is_cost;                  /* The row shows CPU time or memory, and not speed. */
};

/* Returns an array of struct score_row, grouped by section. The caller unrefs the array. */
GArray *scoreboard_rows(const struct analysis *analysis);

/* Whether the pool's CPU time or memory is shown to exceed the leader's by more than the margin. */
bool scoreboard_cost_matters(const struct ranking *ranking, const char *label);

#endif
