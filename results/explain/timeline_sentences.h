/* Sentences about what happened in a trial that --timeline recorded. Each function appends to
 * `text`, and adds nothing if the pool has no such record. */
#ifndef RESULTS_EXPLAIN_TIMELINE_SENTENCES_H
#define RESULTS_EXPLAIN_TIMELINE_SENTENCES_H

#include "results/analysis/compared_pool.h"

/* Says how far the pool grew and shrank during the whole trial, and how full its queue became. */
void timeline_describe_trial(GString *text, const struct compared_pool *pool);
/* A result file keeps every event of one short part of a trial. Describes those events in time
 * order. */
void timeline_describe_excerpt(GString *text, const struct compared_pool *pool);

#endif
