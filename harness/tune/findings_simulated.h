/* The parts of the findings that come from the simulation. `pool` must have a forecast. */
#ifndef HARNESS_TUNE_FINDINGS_SIMULATED_H
#define HARNESS_TUNE_FINDINGS_SIMULATED_H

#include "harness/tune/tuning.h"
#include "results/print/page.h"

/* Adds the pool's worst simulated figures, and its headroom if it is the winner. */
void findings_add_forecast(struct page *page, const struct tuning *tuning,
                           const struct candidate *pool);
/* Adds the line that goes before the pool's measured figures. */
void findings_add_what_was_measured(struct page *page, const struct tuning *tuning,
                                    const struct candidate *pool);
/* Adds the line that compares those figures with the simulation of the same tasks. */
void findings_add_agreement(struct page *page, const struct target *target,
                            const struct candidate *pool);
/* Formats a clause's worst simulated value, or "-" if there is none. This function also accepts a
 * pool with no forecast. Free the text with g_free. */
char *findings_simulated_value(const struct target *target, const struct candidate *pool,
                               int clause);

#endif
