/* A comparison in a few plain sentences: who wins where, by how much, and where it is a tie. */
#ifndef RESULTS_EXPLAIN_SUMMARY_H
#define RESULTS_EXPLAIN_SUMMARY_H

#include "results/analysis/analysis.h"

/* One paragraph for each candidate. The caller unrefs the array. */
GPtrArray *summary_write(const struct comparison *comparison);

#endif
