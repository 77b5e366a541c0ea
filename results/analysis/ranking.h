/* Ranks the pools on one case, or on all the cases of a topic. A ranking is built only from the
 * cases' verdicts, so it cannot contradict them. */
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

/* Fills each->rankings. */
void ranking_rank_case(struct compared_case *each);
/* Combines the rankings of single cases into one. Returns NULL if no pool is ranked on them all. */
struct ranking *ranking_of_topic(enum topic topic, const GPtrArray *rankings);
/* Returns a copy of the ranking with only the pools in `labels`, or all if `labels` is NULL. The
 * copy uses the same verdicts. */
struct ranking *ranking_narrow(const struct ranking *ranking, const char *const *labels);
void ranking_free(void *ranking);

/* Returns the pool's entry, or NULL if the pool is not ranked. */
const struct ranked_pool *ranking_find(const struct ranking *ranking, const char *label);
/* Whether the pool belongs in this ranking: it has the ranking's rejection policy, or no policy.
 * Returns false if `pool` is NULL. */
bool ranking_admits(const struct ranking *ranking, const struct compared_pool *pool);
/* Whether the pool competed on the ranking's first case, even if it then failed or fell behind. */
bool ranking_competed(const struct ranking *ranking, const char *label);
/* Counts the pools for which ranking_competed is true. */
size_t ranking_competitors(const struct ranking *ranking);
/* Returns the verdict on the factor by which the pool `label` trails `rival`. Both must be
 * ranked. */
struct verdict ranking_verdict(const struct ranking *ranking, const char *label, const char *rival);

static inline const struct ranking *ranking_at(const GPtrArray *rankings, guint index)
{
    return rankings->pdata[index];
}

#endif
