/* A comparison in a few plain sentences: who wins where, by how much, and where it is a tie. */
#ifndef RESULTS_FINDINGS_H
#define RESULTS_FINDINGS_H

#include "results/comparison.h"

/* One paragraph for each candidate. The caller unrefs the array. */
GPtrArray *findings_write(const struct comparison *comparison);

#endif
