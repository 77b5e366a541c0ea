/* One pool against another over several cases: the geometric mean of the cases' ratios. */
#ifndef RESULTS_ANALYSIS_POOLED_H
#define RESULTS_ANALYSIS_POOLED_H

#include "results/stats/verdict.h"

struct pooled_case {
    const GArray *candidate, *baseline; /* Of struct round_value, in order of round. */
    double percentile_ratio; /* See comparison_percentile_ratio. It counts only if over 0. */
};

/* The estimate alone, which costs less. NAN if no case has a round of both pools. */
double pooled_ratio(const struct pooled_case *cases, size_t count);

/* With its interval. The design's looks span those of all the cases. */
struct verdict pooled_verdict(const struct pooled_case *cases, size_t count,
                              struct verdict_design design);

#endif
