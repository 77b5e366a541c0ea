/* Confidence intervals for a median, from order statistics. An interval is given as a rank k, and
 * runs from the k-th smallest value to the k-th largest. Rank 0 means too few samples. */
#ifndef RESULTS_STATS_RANKS_H
#define RESULTS_STATS_RANKS_H

#include <stdint.h>

/* Returns the rank of the interval for the median of `count` independent values. A run may stop at
 * any count from first_look to last_look. The chance that any of those intervals misses the true
 * median is at most `risk`. */
int ranks_of_median(int count, int first_look, int last_look, double risk);

/* Returns the rank of the Mann-Whitney interval among the count_a * count_b ratios of two
 * independent samples. */
int64_t ranks_of_pairs(int count_a, int count_b, double risk);

/* Returns z such that a standard normal value lies outside [-z, z] with probability `risk`. */
double ranks_normal_bound(double risk);

#endif
