/* The pools in order, on one case or on all the cases of a topic. A ranking only reads the
 * verdicts of its cases, so it cannot contradict them. */
#ifndef RESULTS_ANALYSIS_RANKING_H
#define RESULTS_ANALYSIS_RANKING_H

#include "results/analysis/compared_case.h"

enum place {
    PLACE_BEST,      /* No other pool can be ahead of it by more than the margin. */
    PLACE_UNDECIDED, /* The pool is shown neither to be behind nor to be best. */
    PLACE_BEHIND,    /* Another pool is shown to be better. */
};

struct ranked_pool {
    const char *label;
    int rank;    /* From 1, as in 1, 1, 3. */
    bool shared; /* Another pool has the same rank. */
    enum place place;
    struct verdict verdict; /* How many times the pool is behind the leader. */
};

struct ranking {
    enum topic topic;
    /* Where the pools reject tasks, only those with this policy take part. Otherwise NULL. */
    const char *policy;
    GPtrArray *cases; /* Of struct compared_case. */
    size_t left_out; /* Cases of the topic that were dropped for too few pools or another policy. */
    size_t pool_count;
    struct ranked_pool *pools; /* By rising ratio. Each has STANDING_RANKED on every case. */
    const char *leader;        /* NULL if no pool is ranked. */
};

static inline const struct compared_case *ranking_case(const struct ranking *ranking, guint index)
{
    return ranking->cases->pdata[index];
}

/* Adds the ranking of a case to `rankings`, or one for each rejection policy that its pools have.
 */
void ranking_add_case(GPtrArray *rankings, const struct compared_case *each);
/* Combines rankings of single cases. NULL if no pool can be ranked on them. */
struct ranking *ranking_of_topic(enum topic topic, const GPtrArray *rankings);
/* A copy with only these pools, from the same verdicts. NULL `labels` keep them all. */
struct ranking *ranking_narrow(const struct ranking *ranking, const char *const *labels);
void ranking_free(void *ranking);

/* NULL if the pool is not ranked. */
const struct ranked_pool *ranking_find(const struct ranking *ranking, const char *label);
/* Whether the pool has this ranking's rejection policy, or none. False for a NULL pool. */
bool ranking_admits(const struct ranking *ranking, const struct compared_pool *pool);
/* Whether the pool competed on the ranking's first case, even if it then failed or fell behind. */
bool ranking_took_on(const struct ranking *ranking, const char *label);
/* How many times one ranked pool is behind another. */
struct verdict ranking_verdict(const struct ranking *ranking, const char *label, const char *rival);

static inline const struct ranking *ranking_at(const GPtrArray *rankings, guint index)
{
    return rankings->pdata[index];
}

#endif
