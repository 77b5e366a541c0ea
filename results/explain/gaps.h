/* What to know before trusting a ranking: the cases that pools lack, and the run's warnings. */
#ifndef RESULTS_EXPLAIN_GAPS_H
#define RESULTS_EXPLAIN_GAPS_H

#include "results/analysis/ranking.h"

/* Adds sentences to the last two arrays, which own them. */
void cautions_add(const GPtrArray *ranking, const struct comparison *comparison, GPtrArray *gaps,
                  GPtrArray *warnings);

#endif
