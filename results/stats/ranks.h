/* Which order statistics bound a median. Each function returns a rank k, from 1: the interval runs
 * from the k-th smallest to the k-th largest. 0 means that there are too few samples for any. */
#ifndef RESULTS_STATS_RANKS_H
#define RESULTS_STATS_RANKS_H

#include <stdint.h>

/* Among `count` independent values. The chance that the interval misses their median at any count
 * from first_look to last_look is at most risk, so a run may stop whenever it likes. */
int ranks_of_median(int count, int first_look, int last_look, double risk);

/* Among the count_a * count_b ratios of two independent samples: Mann and Whitney's. */
int64_t ranks_of_pairs(int count_a, int count_b, double risk);

/* The z that a standard normal value passes, either way, with this chance. */
double ranks_normal_bound(double risk);

#endif
