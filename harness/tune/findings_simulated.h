/* The parts of an answer that come from the simulation. Each pool must have a forecast. */
#ifndef HARNESS_TUNE_FINDINGS_SIMULATED_H
#define HARNESS_TUNE_FINDINGS_SIMULATED_H

#include "harness/tune/tuning.h"
#include "results/print/page.h"

/* Its worst figures, and the headroom if it is the winner. */
void answer_add_forecast(struct page *page, const struct tuning *tuning,
                         const struct swept_pool *pool);
/* These two go before and after its measured figures. */
void answer_add_what_was_measured(struct page *page, const struct tuning *tuning,
                                  const struct swept_pool *pool);
void answer_add_agreement(struct page *page, const struct target *target,
                          const struct swept_pool *pool);
/* A clause at its worst, or "-", which a pool with no forecast gives too. Free it with g_free. */
char *answer_simulated_value(const struct target *target, const struct swept_pool *pool,
                             int clause);

#endif
