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

/* A cheap first look, with no guarantee: the best of five. Call it after each trial. */
enum evidence sequential_test_screen(const struct target *target, struct trials trials);

/* One of a search's tests on fresh trials. */
struct confirmation {
    int attempt; /* From 1. Each takes a share of the risk, however many follow. */
    int rounds;  /* The most trials of the first attempt; at least EVIDENCE_LEAST_FRESH. */
};

/* Later attempts have less risk to spend, and get more trials to make up for it. */
int sequential_test_most_trials(struct confirmation confirmation);
/* Call it after each trial. None of them may have helped to choose the configuration. */
enum evidence sequential_test_confirm(const struct target *target, struct trials fresh,
                                      struct confirmation confirmation);
/* How bad the median of a clause's metric may be, at that confidence. NAN for too few trials. */
double sequential_test_bound(const struct target *target, int clause, struct trials fresh,
                             struct confirmation confirmation);

int sequential_test_count_met(const struct target *target, struct trials trials);
/* The medians, but for an absolute clause a value that breaks it, if any trial had one. */
struct reading sequential_test_typical(const struct target *target, struct trials trials);
/* Whether the two ranges of CPU time overlap, so that the trials do not tell which is cheaper. */
bool sequential_test_cpu_is_tied(struct trials one, struct trials other);

#endif
