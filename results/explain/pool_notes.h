/* Why a pool has no figure on a case, or has one that is not ranked. */
#ifndef RESULTS_EXPLAIN_POOL_NOTES_H
#define RESULTS_EXPLAIN_POOL_NOTES_H

#include "results/analysis/analysis.h"
#include "results/analysis/compared_case.h"

/* Adds a sentence for each reason that applies. It names every pool that the reason applies to. */
void gaps_add(const struct analysis *analysis, GPtrArray *sentences);
/* Returns a sentence that names the cases left out of the topics' rankings, or NULL if there are
 * none. Free it with g_free. */
char *notes_on_left_out_cases(const struct analysis *analysis);

/* Returns the pool's notes separated by semicolons, or "" if it has none. Free the text with
 * g_free. */
char *notes_of_pool(const struct compared_case *each, const struct compared_pool *pool);
/* The share of the submitted tasks that were rejected. NAN if none were submitted, or if the case
 * rejects tasks on purpose. */
double notes_rejected_share(const struct compared_pool *pool);

#endif
