/* Statistics over rounds. They use ranks, because timings are skewed and often have two peaks. */
#ifndef RESULTS_STATS_STATISTICS_H
#define RESULTS_STATS_STATISTICS_H

#include "results/model/result_set.h"

/* Returns the ratio candidate / baseline, as a struct round_value, for each round that both arrays
 * have. Both arrays must be sorted by round. x/0 is infinite, and 0/0 is 1. The caller unrefs the
 * result. */
GArray *statistics_paired_ratios(const GArray *candidate, const GArray *baseline);

/* If the rounds fall into two well-separated groups, `low` and `high` are the groups' medians.
 * Otherwise both are 0. */
struct humps {
    double low, high;
};

struct humps statistics_humps(const GArray *values);

#endif
