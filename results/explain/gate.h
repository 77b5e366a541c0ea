/* The gate behind --fail-on. It passes only if it judged every candidate, found no regression, and
 * had intervals narrow enough to find a large one. */
#ifndef RESULTS_EXPLAIN_GATE_H
#define RESULTS_EXPLAIN_GATE_H

#include "results/analysis/analysis.h"

struct gate {
    bool passed;
    char *summary; /* Says in a sentence or two whether the gate passed. */
    /* Each element is a line of text that gives one reason why the gate failed. */
    GPtrArray *reasons;
};

/* `tolerance` is the fraction by which a candidate may be worse. */
struct gate *gate_new(const struct analysis *analysis, double tolerance);
void gate_free(struct gate *gate);

#endif
