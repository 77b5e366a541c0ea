/* The pools of each case against its baseline. Every output format shows this one model. */
#ifndef RESULTS_COMPARISON_H
#define RESULTS_COMPARISON_H

#include "results/metrics.h"
#include "results/result_set.h"

struct compared_pool {
    const struct result_series *series;
    bool baseline;
    /* Empty for a pool that failed: the rounds that it survived would flatter it. */
    struct summary value;
    struct summary ratio;  /* Of the rounds' ratios to the baseline; empty if there are none. */
    double rejected_share; /* Of the tasks submitted. NAN where rejecting is the work itself. */
    char *note;            /* What to know before trusting the figures; may be "". */
};

struct compared_case {
    const char *name;
    const char *baseline;
    struct metric metric;
    size_t pool_count;
    struct compared_pool *pools;
};

struct comparison {
    const struct result_set *set;
    char *machine;
    char *date;
    GPtrArray *warnings; /* Sentences about the whole run. */
    size_t case_count;
    struct compared_case *cases;
};

/* A NULL baseline or metric means each case's own. All three arguments must outlive the result. */
struct comparison *comparison_new(const struct result_set *set, const char *baseline,
                                  const char *metric);
void comparison_free(struct comparison *comparison);

#endif
