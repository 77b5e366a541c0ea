/* The parts of an answer that come from the simulation. Each pool must have a forecast. */
#ifndef HARNESS_TUNE_FINDINGS_SIMULATED_H
#define HARNESS_TUNE_FINDINGS_SIMULATED_H

#include "harness/tune/tuning.h"
#include "results/print/page.h"

/* Its worst figures, and the headroom if it is the winner. */
void findings_add_forecast(struct page *page, const struct tuning *tuning,
                           const struct candidate *pool);
/* These two go before and after its measured figures. */
void findings_add_what_was_measured(struct page *page, const struct tuning *tuning,
                                    const struct candidate *pool);
void findings_add_agreement(struct page *page, const struct target *target,
                            const struct candidate *pool);
/* A clause at its worst, or "-", which a pool with no forecast gives too. Free it with g_free. */
char *findings_simulated_value(const struct target *target, const struct candidate *pool,
                               int clause);

#endif
