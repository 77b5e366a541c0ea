/* The part of the findings that says which minutes of a trace decide the answer. */
#ifndef HARNESS_TUNE_FINDINGS_MINUTES_H
#define HARNESS_TUNE_FINDINGS_MINUTES_H

#include "harness/tune/tuning.h"
#include "results/print/page.h"

/* Adds nothing if no part of the traffic stands out from the rest. */
void findings_add_minutes(struct page *page, const struct tuning *tuning);
/* Returns the place of the forecast's hardest period in the pool's trace, as text such as
 * "5min..6min". Free the text with g_free. */
char *findings_hardest_period(const struct candidate *pool, const struct forecast *forecast);

#endif
