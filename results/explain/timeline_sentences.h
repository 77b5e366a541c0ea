/* Sentences about what happened in a trial that --timeline recorded. Each function appends to
 * `text`, and adds nothing if the pool has no such record. */
#ifndef RESULTS_EXPLAIN_TIMELINE_SENTENCES_H
#define RESULTS_EXPLAIN_TIMELINE_SENTENCES_H

#include "results/analysis/compared_pool.h"

/* Says how far the pool grew and shrank during the whole trial, and how full its queue became. */
void timeline_describe_trial(GString *text, const struct compared_pool *pool);
/* Describes, in time order, what happened in the excerpt of the trial that was kept in detail. */
void timeline_describe_excerpt(GString *text, const struct compared_pool *pool);

#endif
