/* What a reader should know before trusting one pool's figures. */
#ifndef RESULTS_EXPLAIN_NOTES_H
#define RESULTS_EXPLAIN_NOTES_H

#include "results/analysis/analysis.h"

/* Sets the pool's note, few_samples and rejected_share. */
void caveats_write(struct compared_pool *pool, const struct compared_case *each);

#endif
