/* What a reader should know before trusting one pool's figures. */
#ifndef RESULTS_EXPLAIN_CAVEATS_H
#define RESULTS_EXPLAIN_CAVEATS_H

#include "results/stats/comparison.h"

/* For a candidate that has values and no ratio. baseline may be NULL. */
const char *caveats_why_no_ratio(const struct compared_pool *baseline, size_t its_rounds);

/* Sets note, few_samples and rejected_share, once the pool has its value, humps and verdict. */
void caveats_write(struct compared_pool *pool, const struct compared_case *each,
                   const char *workload, const char *no_ratio);
void caveats_add(struct compared_pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
