#include "results/analysis/ranking.h"

#include "results/base/text.h"

#include <math.h>

bool ranking_admits(const struct ranking *ranking, const struct compared_pool *pool)
{
    return pool && (!pool->policy || g_strcmp0(pool->policy, ranking->policy) == 0);
}

static struct verdict verdict_on(const struct compared_case *each, const char *label,
                                 const char *rival)
{
    struct verdict verdict = compared_case_verdict(each, compared_case_find(each, label),
                                                   compared_case_find(each, rival));
    return each->metric.goal == METRIC_HIGHER ? verdict_invert(verdict) : verdict;
}

/* For a topic, the ratio and both ends of the interval are geometric means over the cases.
 * Independent errors would allow a narrower interval, but the same machine noise affects every
 * case. Averaging the ends also means that a pool that wins or ties in every case wins or ties in
 * the topic. */
struct verdict ranking_verdict(const struct ranking *ranking, const char *label, const char *rival)
{
    if (ranking->cases->len == 1)
        return verdict_on(ranking_case(ranking, 0), label, rival);
    struct verdict mean = verdict_same;
    double weight = 1.0 / ranking->cases->len;
    for (guint i = 0; i < ranking->cases->len; i++) {
        struct verdict one = verdict_on(ranking_case(ranking, i), label, rival);
        mean.ratio *= pow(one.ratio, weight);
        mean.low *= pow(one.low, weight);
        mean.high *= pow(one.high, weight);
        mean.pairs += one.pairs;
    }
    mean.kind = verdict_judge(mean.low, mean.high, ranking_case(ranking, 0)->design.margin);
    return mean;
}

/* Sets the pool's place. Returns its worst ratio against any other pool. */
static double place_pool(const struct ranking *ranking, struct ranked_pool *pool)
{
    double margin = ranking_case(ranking, 0)->design.margin, farthest = 0;
    pool->place = PLACE_BEST;
    for (size_t i = 0; i < ranking->pool_count; i++) {
        if (&ranking->pools[i] == pool)
            continue;
        struct verdict verdict = ranking_verdict(ranking, pool->label, ranking->pools[i].label);
        farthest = fmax(farthest, verdict.ratio);
        if (verdict.kind == VERDICT_HIGHER)
            pool->place = PLACE_BEHIND;
        else if (!(verdict.high <= 1 + margin) && pool->place == PLACE_BEST)
            pool->place = PLACE_UNDECIDED;
    }
    return farthest;
}

/* Paired ratios need not be transitive: A may beat B, B beat C and C beat A. So the leader is the
 * pool whose worst ratio is lowest, and a pool that is not behind is always preferred. */
static void choose_leader(struct ranking *ranking)
{
    const struct ranked_pool *leader = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < ranking->pool_count; i++) {
        struct ranked_pool *pool = &ranking->pools[i];
        double farthest = place_pool(ranking, pool);
        int gain = leader ? (leader->place == PLACE_BEHIND) - (pool->place == PLACE_BEHIND) : 1;
        if (gain > 0 || (gain == 0 && farthest < least)) {
            leader = pool;
            least = farthest;
        }
    }
    ranking->leader = leader ? leader->label : NULL;
}

/* Makes the ratios to the leader agree with the pairwise verdicts. Each ratio uses only the rounds
 * that its two pools share, so A can beat B and still have the worse ratio to the leader. B's ratio
 * is then recomputed as (B / A) * (A / leader). Returns whether any ratio changed. */
static bool follow_verdicts(struct ranking *ranking)
{
    bool changed = false;
    for (size_t i = 0; i < ranking->pool_count; i++) {
        struct ranked_pool *pool = &ranking->pools[i];
        for (size_t j = 0; j < ranking->pool_count && pool->label != ranking->leader; j++) {
            struct verdict ahead = ranking->pools[j].verdict;
            if (pool->verdict.ratio > ahead.ratio || !isfinite(ahead.ratio))
                continue;
            struct verdict gap = ranking_verdict(ranking, pool->label, ranking->pools[j].label);
            if (gap.kind != VERDICT_HIGHER)
                continue;
            pool->verdict.ratio = gap.ratio * ahead.ratio;
            pool->verdict.low = gap.low * ahead.low;
            pool->verdict.high = gap.high * ahead.high;
            pool->verdict.kind = verdict_judge(pool->verdict.low, pool->verdict.high,
                                               ranking_case(ranking, 0)->design.margin);
            changed = true;
        }
    }
    return changed;
}

/* If only one pool is marked best while a rival is undecided, marks that pool undecided too.
 * Otherwise readers would take it for the winner. */
static void doubt_lone_best(struct ranking *ranking)
{
    size_t counts[PLACE_BEHIND + 1] = {0};
    for (size_t i = 0; i < ranking->pool_count; i++)
        counts[ranking->pools[i].place]++;
    for (size_t i = 0; i < ranking->pool_count; i++)
        if (ranking->pools[i].place == PLACE_BEST && counts[PLACE_BEST] == 1 &&
            counts[PLACE_UNDECIDED] > 0)
            ranking->pools[i].place = PLACE_UNDECIDED;
}

/* Sorts by ratio. The leader comes first among equal ratios, and a pool with no ratio comes
 * last. */
static int by_ratio(const void *left, const void *right, void *leader)
{
    const struct ranked_pool *a = left, *b = right;
    double x = fmin(a->verdict.ratio, INFINITY), y = fmin(b->verdict.ratio, INFINITY);
    return x != y ? (x > y) - (x < y) : (b->label == leader) - (a->label == leader);
}

/* A pool shares the previous pool's rank, unless some pool of that rank is shown to beat it. */
static void give_ranks(struct ranking *ranking)
{
    struct ranked_pool *pools = ranking->pools;
    for (size_t i = 0, first = 0; i < ranking->pool_count; i++) {
        for (size_t j = first; j < i && first < i; j++)
            if (ranking_verdict(ranking, pools[i].label, pools[j].label).kind == VERDICT_HIGHER)
                first = i;
        pools[i].rank = (int)first + 1;
        pools[i].shared = pools[first].shared = first < i;
    }
}

static bool counts_on_all(const struct ranking *ranking, const char *label)
{
    for (guint i = 0; i < ranking->cases->len; i++) {
        const struct compared_case *each = ranking_case(ranking, i);
        const struct compared_pool *pool = compared_case_find(each, label);
        if (!ranking_admits(ranking, pool) || pool->standing != STANDING_RANKED ||
            each->metric.goal == METRIC_NEITHER)
            return false;
    }
    return true;
}

/* Ranks the pools on ranking->cases, which must be set. If `labels` is NULL, every pool takes
 * part. */
static void rank_pools(struct ranking *ranking, const char *const *labels)
{
    const struct compared_case *first = ranking_case(ranking, 0);
    GArray *pools = g_array_new(FALSE, FALSE, sizeof(struct ranked_pool));
    for (size_t i = 0; i < first->pool_count; i++)
        if (counts_on_all(ranking, first->pools[i].label) &&
            (!labels || g_strv_contains(labels, first->pools[i].label)))
            g_array_append_vals(pools, &(struct ranked_pool){.label = first->pools[i].label}, 1);
    ranking->pools = (struct ranked_pool *)pools->data;
    ranking->pool_count = pools->len;
    choose_leader(ranking);
    doubt_lone_best(ranking);
    for (size_t i = 0; i < ranking->pool_count; i++)
        ranking->pools[i].verdict =
            ranking_verdict(ranking, ranking->pools[i].label, ranking->leader);
    for (size_t turn = 0; turn < ranking->pool_count && follow_verdicts(ranking); turn++)
        continue;
    g_array_sort_with_data(pools, by_ratio, (void *)ranking->leader);
    ranking->pools = (struct ranked_pool *)g_array_free(pools, FALSE);
    give_ranks(ranking);
}

static struct ranking *ranking_new(enum topic topic, const char *policy)
{
    struct ranking *ranking = g_new(struct ranking, 1);
    *ranking = (struct ranking){.topic = topic, .policy = policy, .cases = g_ptr_array_new()};
    return ranking;
}

void ranking_rank_case(struct compared_case *each)
{
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    for (size_t i = 0; i < each->pool_count; i++)
        if (each->pools[i].policy)
            text_list_add_once(policies, each->pools[i].policy);
    g_ptr_array_set_free_func(each->rankings, ranking_free);
    for (guint i = 0; i < MAX(policies->len, 1); i++) {
        struct ranking *ranking =
            ranking_new(each->topic, policies->len ? text_list_at(policies, i) : NULL);
        g_ptr_array_add(ranking->cases, each);
        rank_pools(ranking, NULL);
        g_ptr_array_add(each->rankings, ranking);
    }
}

bool ranking_competed(const struct ranking *ranking, const char *label)
{
    const struct compared_pool *pool = compared_case_find(ranking_case(ranking, 0), label);
    return ranking_admits(ranking, pool) && pool->standing <= STANDING_EASIER;
}

/* Counts the pools that competed on the cases of both rankings. A pool that failed or was
 * overloaded still counts; otherwise its failure could remove a hard case from the topic. */
static size_t count_common_pools(const struct ranking *one, const struct ranking *other)
{
    const struct compared_case *each = ranking_case(one, 0);
    size_t count = 0;
    for (size_t i = 0; i < each->pool_count; i++)
        count += ranking_competed(one, each->pools[i].label) &&
                 ranking_competed(other, each->pools[i].label);
    return count;
}

size_t ranking_competitors(const struct ranking *ranking)
{
    return count_common_pools(ranking, ranking);
}

/* Finds the case on which the most pools competed. The topic includes each case on which more than
 * half of those pools competed. A pool is ranked in the topic only if it is ranked on every
 * included case. */
struct ranking *ranking_of_topic(enum topic topic, const GPtrArray *rankings)
{
    const struct ranking *fullest = NULL;
    size_t most = 0;
    for (guint i = 0; i < rankings->len; i++) {
        const struct ranking *one = ranking_at(rankings, i);
        size_t count = one->pool_count ? ranking_competitors(one) : 0;
        fullest = count > most ? one : fullest;
        most = MAX(most, count);
    }
    if (!fullest)
        return NULL;
    struct ranking *ranking = ranking_new(topic, fullest->policy);
    for (guint i = 0; i < rankings->len; i++) {
        const struct ranking *one = ranking_at(rankings, i);
        if (one->pool_count && g_strcmp0(one->policy, fullest->policy) == 0 &&
            2 * count_common_pools(one, fullest) > most)
            g_ptr_array_add(ranking->cases, (void *)ranking_case(one, 0));
        else
            ranking->left_out++;
    }
    rank_pools(ranking, NULL);
    if (ranking->pool_count == 0)
        g_clear_pointer(&ranking, ranking_free);
    return ranking;
}

struct ranking *ranking_narrow(const struct ranking *ranking, const char *const *labels)
{
    struct ranking *narrow = ranking_new(ranking->topic, ranking->policy);
    g_ptr_array_extend(narrow->cases, ranking->cases, NULL, NULL);
    rank_pools(narrow, labels);
    return narrow;
}

void ranking_free(void *ranking)
{
    struct ranking *self = ranking;
    g_ptr_array_unref(self->cases);
    g_free(self->pools);
    g_free(self);
}

const struct ranked_pool *ranking_find(const struct ranking *ranking, const char *label)
{
    for (size_t i = 0; i < ranking->pool_count; i++)
        if (g_str_equal(ranking->pools[i].label, label))
            return &ranking->pools[i];
    return NULL;
}
