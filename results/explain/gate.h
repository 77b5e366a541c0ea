/* The regression check of --fail-on. The gate passes only if it judged every candidate, found no
 * regression, and had intervals narrow enough to reveal a large regression. */
#ifndef RESULTS_EXPLAIN_GATE_H
#define RESULTS_EXPLAIN_GATE_H

#include "results/analysis/analysis.h"

struct gate {
    bool passed;
    char *summary;      /* Says in a sentence or two whether the gate passed. */
    GPtrArray *reasons; /* A text list of the reasons why the gate failed. */

    /* Only gate_new uses the fields below. */
    const struct analysis *analysis;
    double tolerance;
    size_t judged;      /* Counts the intervals that were judged. */
    size_t noisy_tails; /* Counts the percentiles whose intervals were too wide to bound a loss. */
    double worst;       /* The largest loss that any other interval allows, as a fraction. */
};

/* `tolerance` is the fraction by which a candidate may be worse. */
struct gate *gate_new(const struct analysis *analysis, double tolerance);
void gate_free(struct gate *gate);

#endif
