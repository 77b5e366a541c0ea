/* Why a pool has no figure on a case, or has one that is not ranked. */
#ifndef RESULTS_EXPLAIN_GAPS_H
#define RESULTS_EXPLAIN_GAPS_H

#include "results/analysis/analysis.h"

/* Adds a sentence for each reason that applies. It names every pool that the reason applies to. */
void gaps_add(const struct analysis *analysis, GPtrArray *sentences);
/* Returns a sentence that names the cases left out of the topics' rankings, or NULL if there are
 * none. Free it with g_free. */
char *gaps_left_out(const struct analysis *analysis);

#endif
