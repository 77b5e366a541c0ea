/* Writes the notes on a pool's figures: why a figure is missing or not ranked, and what to know
 * before trusting one. Free each returned string with g_free. */
#ifndef RESULTS_EXPLAIN_POOL_NOTES_H
#define RESULTS_EXPLAIN_POOL_NOTES_H

#include "results/analysis/analysis.h"

/* Returns the notes that go under the scoreboard, as a text list. Each sentence gives one reason
 * for a missing, unranked or doubtful figure, and names the pools that it applies to. */
GPtrArray *notes_on_gaps(const struct analysis *analysis);
/* Returns sentences on the cases that the topics' rankings leave out, or NULL if there are none. */
char *notes_on_left_out_cases(const struct analysis *analysis);

/* Returns the notes for one row of a case's table, separated by semicolons, or "" if there are
 * none. */
char *notes_of_pool(const struct compared_case *each, const struct compared_pool *pool);
/* Returns the share of the submitted tasks that were rejected. Returns NAN if none were submitted,
 * or if the case rejects tasks on purpose. */
double notes_rejected_share(const struct compared_pool *pool);

#endif
