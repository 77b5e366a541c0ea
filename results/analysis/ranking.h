/* The pools in order, for each topic: every pool against the others, over the topic's cases.
 * docs/results.md has the rules. */
#ifndef RESULTS_ANALYSIS_RANKING_H
#define RESULTS_ANALYSIS_RANKING_H

#include "results/analysis/analysis.h"

/* Whether a case counts for a pool, and if not, why. */
enum standing {
    STANDING_COUNTS,
    STANDING_FAILED,
    STANDING_EXPECTED,    /* It failed, as its suite expects. */
    STANDING_EASIER,      /* It shed tasks, or ran them on the submitter. */
    STANDING_UNSUPPORTED, /* It cannot run the case, or does not give the metric. */
    STANDING_ABSENT,      /* It has no trial of the case. */
    STANDINGS,
};

struct ranked_pool {
    const char *label;
    int rank;    /* From 1, as in 1, 1, 3. */
    bool shared; /* Another pool has the same rank. */
    /* Over the first pool, on the cases that count for both. The first's own is exactly 1. It may
     * be under 1 for a pool that lacks cases, and is NAN if they share none. */
    struct verdict verdict;
    size_t cases; /* That count for it. */
    /* With more, it ranks after those with fewer. A case that it was not given is among these only
     * if under half of the topic's cases count for it. */
    size_t missed;
    enum standing *standings; /* One for each of the topic's cases. */
};

struct topic_ranking {
    const char *name; /* A topic's, or "cpu" or "memory". */
    bool is_resource; /* One of those two, which share their cases with the other topics. */
    GPtrArray *cases; /* Of struct compared_case. */
    size_t left_out;  /* Further cases, which most of the pools cannot run. */
    size_t pool_count;
    struct ranked_pool *pools; /* In order. */
};

/* A struct topic_ranking for each topic that has figures; none for two runs, a search or another
 * program's file. The caller unrefs the array, before it frees the comparison. */
GPtrArray *ranking_new(const struct comparison *comparison);
/* The same for one case by itself; NULL if no pool has figures that rank. */
struct topic_ranking *ranking_of_case(const struct comparison *comparison,
                                      const struct compared_case *each);
void topic_ranking_free(struct topic_ranking *topic);

/* Every ranked pool's label, in the order of the first topic that has it. The caller unrefs them.
 */
GPtrArray *ranking_labels(const GPtrArray *ranking);
/* NULL if the pool can run none of the topic's cases. */
const struct ranked_pool *ranking_find(const struct topic_ranking *topic, const char *label);
/* Whether a pool's figures on its case can be ranked. */
enum standing ranking_standing(const struct compared_case *each, const struct compared_pool *pool,
                               const char *metric);

#endif
