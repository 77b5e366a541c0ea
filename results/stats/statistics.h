/* Statistics over rounds. They are ranks, since timings are skewed and often have two humps. */
#ifndef RESULTS_STATS_STATISTICS_H
#define RESULTS_STATS_STATISTICS_H

#include "results/model/result_set.h"

/* Candidate over baseline, as a struct round_value for each round that both have. Both must be in
 * order of round. x/0 is infinite, and 0/0 is 1. The caller unrefs it. */
GArray *statistics_paired_ratios(const GArray *candidate, const GArray *baseline);

/* The medians of two groups of rounds that lie well apart. Both are 0 if there are no such. */
struct humps {
    double low, high;
};

struct humps statistics_humps(const GArray *values);

#endif
