/* A ratio, its interval, and what they show. docs/method.md has the method. Every GArray here
 * holds struct round_value, in order of round. */
#ifndef RESULTS_STATS_VERDICT_H
#define RESULTS_STATS_VERDICT_H

#include "results/model/metrics.h"

#include <glib.h>

#define VERDICT_RISK 0.01
/* The default; a run or a command may set another. */
#define VERDICT_MARGIN 0.05
/* A gate passes only if its intervals rule out a loss of this many times its limit. */
#define VERDICT_CERTAINTY 3

struct verdict_design {
    int candidates; /* The number of comparisons that share the risk. */
    /* The run could stop after any number of rounds in this range. Both 0 if that is not known. */
    int first_look, last_look;
    double margin; /* The difference that is too small to matter, as a fraction. */
};

enum verdict_kind { VERDICT_INCONCLUSIVE, VERDICT_EQUIVALENT, VERDICT_LOWER, VERDICT_HIGHER };

struct verdict {
    double ratio;     /* Candidate over baseline; NAN if there is none; may be infinite. */
    double low, high; /* NAN if there are too few samples. */
    enum verdict_kind kind;
    bool withheld; /* The verdict is inconclusive because the two figures are not comparable. */
    size_t pairs;  /* In a paired verdict, the number of rounds that both pools have. */
    /* How many more rounds would settle the verdict; NAN if that cannot be forecast. */
    double more_rounds;
};

extern const struct verdict verdict_none;

/* Compares the pools round by round. The interval always covers the long rounds' median ratio. If
 * either pool's short rounds disagree with its long ones, that ratio becomes the estimate, and the
 * long rounds alone give the verdict once there are enough of them. */
struct verdict verdict_paired(const GArray *candidate, const GArray *baseline,
                              struct verdict_design design);
struct verdict verdict_unpaired(const GArray *candidate, const GArray *baseline,
                                struct verdict_design design);
/* The median of the values themselves, with its interval. */
struct verdict verdict_median(const GArray *values, struct verdict_design design);

/* Widens the interval, if there is one, to hold this ratio. A NAN changes nothing. */
struct verdict verdict_cover(struct verdict verdict, double ratio, double margin);
/* Like verdict_cover, and also makes the ratio the estimate. */
struct verdict verdict_centre_on(struct verdict verdict, double ratio, double margin);

/* Classifies an interval, whose ends may be NAN. A tie lies between 1 / (1 + margin) and 1 +
 * margin, so that it does not depend on which pool is the baseline. */
enum verdict_kind verdict_judge(double low, double high, double margin);
/* The same verdict with the two pools swapped. */
struct verdict verdict_invert(struct verdict verdict);
bool verdict_differs(struct verdict verdict);
/* Whether the pools differ, but perhaps by less than the margin. */
bool verdict_may_be_slight(struct verdict verdict, double margin);

/* "better", "worse", "equivalent" or "inconclusive"; "lower" or "higher" if neither is better. */
const char *verdict_word(enum verdict_kind kind, enum metric_goal goal);
/* 1 if the candidate is better, -1 if it is worse, else 0. */
int verdict_sign(enum verdict_kind kind, enum metric_goal goal);
/* Whether the whole interval is worse than the baseline by more than this fraction. */
bool verdict_regresses(struct verdict verdict, enum metric_goal goal, double fraction);

#endif
