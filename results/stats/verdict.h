/* A verdict holds the ratio of two pools' results, its confidence interval, and the conclusion
 * drawn from them. docs/method.md explains the method. Every GArray here holds struct round_value,
 * sorted by round. */
#ifndef RESULTS_STATS_VERDICT_H
#define RESULTS_STATS_VERDICT_H

#include "results/model/metrics.h"

#include <glib.h>

/* The chance that an interval misses the true ratio. */
#define VERDICT_RISK 0.01
/* Pools that differ by less than this fraction tie. A run or a command may set another margin. */
#define VERDICT_MARGIN 0.05
/* A regression gate passes only if its intervals rule out a loss of this many times the allowed
 * loss. */
#define VERDICT_CERTAINTY 3

struct verdict_design {
    int candidates; /* The number of comparisons that share the risk. */
    /* The run could have stopped after any number of rounds in this range. Both are 0 if the range
     * is not known. */
    int first_look, last_look;
    double margin; /* A relative difference smaller than this is too small to matter. */
};

enum verdict_kind { VERDICT_INCONCLUSIVE, VERDICT_EQUIVALENT, VERDICT_LOWER, VERDICT_HIGHER };

struct verdict {
    /* The ratio is candidate / baseline. It is NAN if there is no ratio, and it may be infinite. */
    double ratio;
    /* The ends of the confidence interval. Both are NAN if there are too few samples. */
    double low, high;
    enum verdict_kind kind;
    /* Set if the verdict is inconclusive because the two pools' results are not comparable. */
    bool withheld;
    size_t pairs; /* In a paired verdict, the number of rounds that both pools have. */
    /* How many more rounds would settle the verdict; NAN if that cannot be forecast. */
    double more_rounds;
};

extern const struct verdict verdict_none; /* There is no ratio. */
extern const struct verdict verdict_same; /* A figure is compared with itself. */

/* Compares the pools round by round. The interval always covers the median ratio of the long
 * rounds. If either pool's short rounds disagree with its long rounds, the estimate comes from the
 * long rounds alone. So does the interval, once there are enough long rounds. */
struct verdict verdict_paired(const GArray *candidate, const GArray *baseline,
                              struct verdict_design design);
/* Compares every round of one pool with every round of the other. */
struct verdict verdict_unpaired(const GArray *candidate, const GArray *baseline,
                                struct verdict_design design);
/* Returns the median of the values themselves, with its confidence interval. */
struct verdict verdict_median(const GArray *values, struct verdict_design design);

/* Widens the verdict's interval, if it has one, to include `ratio`. Changes nothing if `ratio` is
 * NAN. */
struct verdict verdict_cover(struct verdict verdict, double ratio, double margin);
/* Like verdict_cover, but also sets the verdict's estimate to `ratio`. */
struct verdict verdict_centre_on(struct verdict verdict, double ratio, double margin);

/* Classifies an interval, whose ends may be NAN. The interval is a tie if it lies within [1 / (1 +
 * margin), 1 + margin]. These bounds give the same answer whichever pool is the baseline. */
enum verdict_kind verdict_judge(double low, double high, double margin);
/* Returns the verdict with the candidate and the baseline swapped. */
struct verdict verdict_invert(struct verdict verdict);
bool verdict_differs(struct verdict verdict);
/* Whether the pools differ, but perhaps by less than the margin. */
bool verdict_may_be_slight(struct verdict verdict, double margin);

/* Returns "better", "worse", "equivalent" or "inconclusive". If the metric has no better direction,
 * a difference is "lower" or "higher". */
const char *verdict_word(enum verdict_kind kind, enum metric_goal goal);
/* Returns 1 if the candidate is better, -1 if it is worse, and 0 otherwise. */
int verdict_sign(enum verdict_kind kind, enum metric_goal goal);
/* Whether the whole interval is worse than the baseline by more than this fraction. */
bool verdict_regresses(struct verdict verdict, enum metric_goal goal, double fraction);

#endif
