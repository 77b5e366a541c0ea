/* Sentences about what happened in a trial that --timeline recorded. Each function appends to
 * `text`, and adds nothing if the pool has no such record. */
#ifndef RESULTS_EXPLAIN_HAPPENINGS_H
#define RESULTS_EXPLAIN_HAPPENINGS_H

#include "results/analysis/compared_pool.h"

/* Through the whole trial: how far the pool grew and shrank, and what became of its queue. */
void happenings_in_trial(GString *text, const struct compared_pool *pool);
/* The same in the trial's most telling part, in the order in which it happened. */
void happenings_in_part(GString *text, const struct compared_pool *pool);

#endif
