/* A comparison's figures as text, the same in figures and in the report. The caller frees each. */
#ifndef RESULTS_PRINT_WORDING_H
#define RESULTS_PRINT_WORDING_H

#include "results/analysis/analysis.h"

/* Each is "" if there is none. */
char *wording_median(const struct compared_case *each, const struct compared_pool *pool);
char *wording_ratio(const struct compared_pool *pool);
char *wording_interval(const struct compared_pool *pool);
/* "better", "worse", "tie, within 3%", or for an inconclusive one "at most 12% slower". */
char *wording_verdict(const struct compared_case *each, const struct compared_pool *pool);
char *wording_bound(struct verdict verdict, struct metric metric);
/* The rounds that would settle an inconclusive verdict, such as "+5 rounds", where that is known.
 */
char *wording_to_settle(const struct compared_pool *pool);

/* The verdict's word or, without a ratio, the reason: "baseline", "FAILED" and so on. Borrowed. */
const char *wording_outcome(const struct compared_case *each, const struct compared_pool *pool);

/* The same for a narrow cell, where "inconclusive" is "?". */
const char *wording_short_outcome(const struct compared_case *each,
                                  const struct compared_pool *pool);

/* The class that colours it in the report's style sheet. */
const char *wording_class(const struct compared_case *each, const struct compared_pool *pool);

/* Such as "real_time, lower is better". */
char *wording_metric(struct metric metric);

#endif
