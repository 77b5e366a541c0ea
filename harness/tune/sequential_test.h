/* What a configuration's trials show about a target. docs/tuning.md has the method. */
#ifndef HARNESS_TUNE_SEQUENTIAL_TEST_H
#define HARNESS_TUNE_SEQUENTIAL_TEST_H

#include "harness/simulate/target.h"

#include <stddef.h>

/* The chance that a whole search confirms a configuration that meets the target in at most half of
 * its trials. */
#define EVIDENCE_RISK 0.01

enum { EVIDENCE_MOST_SCREENING = 5, EVIDENCE_LEAST_FRESH = 9 };

struct trials {
    const struct reading *readings;
    int count;
};

enum evidence {
    EVIDENCE_WANTS_MORE,
    EVIDENCE_FOR,
    EVIDENCE_AGAINST,
    EVIDENCE_TOO_CLOSE,
    EVIDENCE_FEW_SAMPLES, /* Too few tasks lie beyond the target's percentile. */
    EVIDENCE_NO_METRIC,
};

/* Screens a configuration by the best of five trials, which is cheap but guarantees nothing. Call
 * this after each trial. */
enum evidence sequential_test_screen(const struct target *target, struct trials trials);

/* One attempt to confirm a configuration on fresh trials. */
struct confirmation {
    int attempt; /* Counts from 1. Each attempt gets a smaller share of EVIDENCE_RISK. */
    /* The most rounds that attempt 1 may run. It is at least EVIDENCE_LEAST_FRESH. */
    int rounds;
};

/* Returns the attempt's limit on trials. A later attempt must meet a stricter significance level,
 * so it may take more trials. */
int sequential_test_most_trials(struct confirmation confirmation);
/* Call this after each trial. `fresh` must hold no trial that helped to choose the configuration,
 * since such trials are biased in its favour. */
enum evidence sequential_test_confirm(const struct target *target, struct trials fresh,
                                      struct confirmation confirmation);
/* Returns the worst value that the median of the clause's metric may have, at the confirmation's
 * confidence. Returns NAN if there are too few trials. */
double sequential_test_bound(const struct target *target, int clause, struct trials fresh,
                             struct confirmation confirmation);

int sequential_test_count_met(const struct target *target, struct trials trials);
/* Returns the median of each figure. If any trial broke an absolute clause, that clause gets the
 * breaking value instead. */
struct reading sequential_test_typical(const struct target *target, struct trials trials);
/* Whether two pools' CPU times overlap across their trials, so that neither is clearly cheaper. */
bool sequential_test_cpu_is_tied(struct trials one, struct trials other);

#endif
