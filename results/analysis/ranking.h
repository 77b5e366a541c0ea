/* The pools in order, on one case or on all the cases of a topic. A ranking only reads the
 * verdicts of its cases, so it cannot contradict them. */
#ifndef RESULTS_ANALYSIS_RANKING_H
#define RESULTS_ANALYSIS_RANKING_H

#include "results/analysis/compared_case.h"

enum place {
    PLACE_BEST,      /* No other pool can beat this pool by more than the margin. */
    PLACE_UNDECIDED, /* The data do not show whether the pool is best or behind. */
    PLACE_BEHIND,    /* Another pool is shown to be better. */
};

struct ranked_pool {
    const char *label;
    int rank;    /* Ranks start at 1, and tied pools share a rank, as in 1, 1, 3. */
    bool shared; /* Another pool has the same rank. */
    enum place place;
    struct verdict verdict; /* The factor by which the pool trails the leader. */
};

struct ranking {
    enum topic topic;
    /* If the case times rejections, only pools with this rejection policy are ranked. Otherwise
     * this is NULL. */
    const char *policy;
    GPtrArray *cases; /* Each element is a struct compared_case. */
    /* Counts the topic's cases that were left out because they had too few pools or another
     * policy. */
    size_t left_out;
    size_t pool_count;
    /* The pools are sorted by rising ratio. Each has STANDING_RANKED on every case. */
    struct ranked_pool *pools;
    const char *leader; /* NULL if no pool is ranked. */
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
/* Returns a copy of the ranking with only the pools in `labels`, or all if `labels` is NULL. The
 * copy uses the same verdicts. */
struct ranking *ranking_narrow(const struct ranking *ranking, const char *const *labels);
void ranking_free(void *ranking);

/* Returns the pool's entry, or NULL if the pool is not ranked. */
const struct ranked_pool *ranking_find(const struct ranking *ranking, const char *label);
/* Whether the pool has this ranking's rejection policy, or none. False for a NULL pool. */
bool ranking_admits(const struct ranking *ranking, const struct compared_pool *pool);
/* Whether the pool competed on the ranking's first case, even if it then failed or fell behind. */
bool ranking_took_on(const struct ranking *ranking, const char *label);
/* Returns the verdict on the factor by which the pool `label` trails `rival`. Both must be
 * ranked. */
struct verdict ranking_verdict(const struct ranking *ranking, const char *label, const char *rival);

static inline const struct ranking *ranking_at(const GPtrArray *rankings, guint index)
{
    return rankings->pdata[index];
}

#endif
