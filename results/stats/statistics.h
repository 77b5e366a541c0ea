/* Statistics over rounds. They use ranks, because timings are skewed and often have two peaks. */
#ifndef RESULTS_STATS_STATISTICS_H
#define RESULTS_STATS_STATISTICS_H

#include "results/model/result_set.h"

/* Candidate over baseline, as a struct round_value for each round that both have. Both must be in
 * order of round. x/0 is infinite, and 0/0 is 1. The caller unrefs it. */
GArray *statistics_paired_ratios(const GArray *candidate, const GArray *baseline);

/* If the rounds fall into two well-separated groups, these are their medians. Else both are 0. */
struct humps {
    double low, high;
};

struct humps statistics_humps(const GArray *values);

#endif
