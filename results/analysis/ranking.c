#include "results/analysis/ranking.h"

#include "results/analysis/fairness.h"
#include "results/analysis/pooled.h"

#include <math.h>

/* A case that at least this many pools cannot run, and most of them, tests a feature of the few. */
enum { FEWEST_TO_LEAVE_OUT = 3 };

/* A pool while its topic is being ranked. */
struct entry {
    struct ranked_pool ranked;
    GPtrArray *rounds; /* For each case, a GArray of struct round_value; empty unless it counts. */
    double *percentiles; /* For each case, its result_pool_percentile. */
};

struct contest {
    struct topic_ranking *topic;
    const char *metric; /* NULL for each case's own. */
    GPtrArray *labels;  /* Of the pools that can run at least one of the cases. */
    struct verdict_design design;
};

static bool has_figures(const struct compared_pool *pool, const char *metric)
{
    return !pool->result->failure.status && result_pool_quartiles(pool->result, metric).count;
}

enum standing ranking_standing(const struct compared_case *each, const struct compared_pool *pool,
                               const char *metric)
{
    if (!pool)
        return STANDING_ABSENT;
    if (result_pool_failed(pool->result))
        return pool->result->failure.expected ? STANDING_EXPECTED : STANDING_FAILED;
    if (!has_figures(pool, metric))
        return STANDING_UNSUPPORTED;
    struct metric described = metric_describe(metric);
    if (!fairness_is_spared(pool, NULL, described))
        return STANDING_COUNTS;
    /* If every pool sheds as much, none gains by it. */
    for (const struct compared_pool *rival = each->pools; rival < each->pools + each->pool_count;
         rival++)
        if (has_figures(rival, metric) && fairness_is_spared(pool, rival, described))
            return STANDING_EASIER;
    return STANDING_COUNTS;
}

static const char *metric_of(const struct contest *contest, const struct compared_case *each)
{
    return contest->metric ? contest->metric : each->metric.name;
}

/* A geometric mean has no use for a figure of zero, and a broken task is no pool's fault. */
static bool can_be_ranked(const struct compared_case *each, const char *metric)
{
    bool any = false;
    for (size_t i = 0; i < each->pool_count; i++) {
        g_autoptr(GArray) values = comparison_values(each->pools[i].result, metric);
        if ((values->len && !(quartiles_of(values).median > 0)) ||
            each->pools[i].result->failure.status == STATUS_TASK)
            return false;
        any |= values->len > 0;
    }
    return any && metric_describe(metric).goal == METRIC_LOWER;
}

static void add_once(GPtrArray *labels, const char *label)
{
    if (!g_ptr_array_find_with_equal_func(labels, label, g_str_equal, NULL))
        g_ptr_array_add(labels, (char *)label);
}

/* Counts the pools that took the case on, even if they failed, and adds them to any `labels`. */
static guint count_takers(const struct compared_case *each, const char *metric, GPtrArray *labels)
{
    guint takers = 0;
    for (const struct compared_pool *pool = each->pools; pool < each->pools + each->pool_count;
         pool++) {
        if (!result_pool_failed(pool->result) && !has_figures(pool, metric))
            continue;
        takers++;
        if (labels)
            add_once(labels, pool->label);
    }
    return takers;
}

static void choose_cases(struct contest *contest, const GPtrArray *offered)
{
    g_autofree guint *takers = g_new0(guint, offered->len);
    guint most = 0;
    for (guint i = 0; i < offered->len; i++) {
        const char *metric = metric_of(contest, offered->pdata[i]);
        if (can_be_ranked(offered->pdata[i], metric))
            takers[i] = count_takers(offered->pdata[i], metric, NULL);
        most = MAX(most, takers[i]);
    }
    for (guint i = 0; i < offered->len; i++) {
        if (takers[i] == 0)
            continue;
        if (most - takers[i] >= FEWEST_TO_LEAVE_OUT && 2 * takers[i] < most) {
            contest->topic->left_out++;
            continue;
        }
        const struct compared_case *each = offered->pdata[i];
        g_ptr_array_add(contest->topic->cases, offered->pdata[i]);
        count_takers(each, metric_of(contest, each), contest->labels);
        const struct result_case *owner = each->pools->owner;
        struct verdict_design *design = &contest->design;
        design->first_look = MIN(design->first_look, owner->rounds);
        design->last_look = MAX(design->last_look, owner->max_rounds);
    }
    contest->design.candidates = (int)(contest->labels->len * (contest->labels->len - 1) / 2);
}

static struct entry enter(const struct contest *contest, const char *label)
{
    const GPtrArray *cases = contest->topic->cases;
    struct entry entry = {{.label = label, .standings = g_new(enum standing, cases->len)},
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                          g_new0(double, cases->len)};
    for (guint i = 0; i < cases->len; i++) {
        const char *metric = metric_of(contest, cases->pdata[i]);
        const struct compared_pool *pool = comparison_find(cases->pdata[i], label);
        entry.ranked.standings[i] = ranking_standing(cases->pdata[i], pool, metric);
        bool counts = entry.ranked.standings[i] == STANDING_COUNTS;
        entry.ranked.cases += counts;
        entry.ranked.missed += !counts && entry.ranked.standings[i] != STANDING_ABSENT;
        g_ptr_array_add(entry.rounds, comparison_values(counts ? pool->result : NULL, metric));
        entry.percentiles[i] = counts ? result_pool_percentile(pool->result, metric) : NAN;
    }
    /* Too few to stand for the topic, whatever the reason. */
    if (2 * entry.ranked.cases < cases->len)
        entry.ranked.missed = cases->len - entry.ranked.cases;
    return entry;
}

/* Of struct pooled_case. */
static GArray *shared_cases(const struct entry *one, const struct entry *other)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(struct pooled_case));
    for (guint i = 0; i < one->rounds->len; i++) {
        struct pooled_case each = {one->rounds->pdata[i], other->rounds->pdata[i],
                                   one->percentiles[i] / other->percentiles[i]};
        if (each.candidate->len && each.baseline->len)
            g_array_append_val(cases, each);
    }
    return cases;
}

static bool goes_before(const struct entry *one, const struct entry *other)
{
    if (one->ranked.missed != other->ranked.missed)
        return one->ranked.missed < other->ranked.missed;
    g_autoptr(GArray) cases = shared_cases(one, other);
    return pooled_ratio((struct pooled_case *)cases->data, cases->len) < 1;
}

static struct verdict judge(const struct contest *contest, const struct entry *one,
                            const struct entry *other)
{
    g_autoptr(GArray) cases = shared_cases(one, other);
    return pooled_verdict((struct pooled_case *)cases->data, cases->len, contest->design);
}

/* By insertion, since paired ratios of close pools can run in a circle, which qsort forbids. */
static void put_in_order(struct entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct entry moving = entries[i];
        size_t at = i;
        for (; at > 0 && goes_before(&moving, &entries[at - 1]); at--)
            entries[at] = entries[at - 1];
        entries[at] = moving;
    }
}

/* A pool joins the rank before it, unless it missed more or one pool of that rank beats it. */
static void give_ranks(const struct contest *contest, struct entry *entries, size_t count)
{
    entries->ranked.rank = 1;
    entries->ranked.verdict = (struct verdict){
        .ratio = 1, .low = 1, .high = 1, .kind = VERDICT_EQUIVALENT, .more_rounds = NAN};
    for (size_t i = 1, first = 0; i < count; i++) {
        struct ranked_pool *pool = &entries[i].ranked;
        pool->verdict = judge(contest, &entries[i], entries);
        bool behind = pool->missed > entries[first].ranked.missed;
        for (size_t j = first; j < i && !behind; j++)
            behind = judge(contest, &entries[i], &entries[j]).kind == VERDICT_HIGHER;
        first = behind ? i : first;
        pool->rank = (int)first + 1;
        pool->shared = entries[first].ranked.shared = !behind;
    }
}

static struct topic_ranking *rank_topic(const struct comparison *comparison, const char *name,
                                        const GPtrArray *offered, const char *metric)
{
    struct topic_ranking *topic = g_new(struct topic_ranking, 1);
    *topic = (struct topic_ranking){
        .name = name, .is_resource = metric != NULL, .cases = g_ptr_array_new()};
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    struct contest contest = {
        topic, metric, labels, {.first_look = G_MAXINT, .margin = comparison->margin}};
    choose_cases(&contest, offered);
    if (labels->len == 0) {
        topic_ranking_free(topic);
        return NULL;
    }
    g_autofree struct entry *entries = g_new(struct entry, labels->len);
    for (guint i = 0; i < labels->len; i++)
        entries[i] = enter(&contest, labels->pdata[i]);
    put_in_order(entries, labels->len);
    give_ranks(&contest, entries, labels->len);
    topic->pools = g_new(struct ranked_pool, labels->len);
    for (guint i = 0; i < labels->len; i++) {
        topic->pools[topic->pool_count++] = entries[i].ranked;
        g_ptr_array_unref(entries[i].rounds);
        g_free(entries[i].percentiles);
    }
    if (topic->pools->cases == 0)
        g_clear_pointer(&topic, topic_ranking_free);
    return topic;
}

/* `topics` has a bit for each enum topic. */
static void add_topic(GPtrArray *ranking, const struct comparison *comparison, const char *name,
                      unsigned topics, const char *metric)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (size_t i = 0; i < comparison->case_count; i++)
        if (topics & 1U << comparison_topic(&comparison->cases[i]))
            g_ptr_array_add(cases, &comparison->cases[i]);
    struct topic_ranking *topic = rank_topic(comparison, name, cases, metric);
    if (topic)
        g_ptr_array_add(ranking, topic);
}

/* A search's candidates are not measured in the same rounds, and neither are the others. */
static bool is_paired(const struct comparison *comparison)
{
    return !comparison->old && !comparison->set->imported && !comparison->set->run->tuning;
}

GPtrArray *ranking_new(const struct comparison *comparison)
{
    GPtrArray *ranking = g_ptr_array_new_with_free_func((GDestroyNotify)topic_ranking_free);
    if (!is_paired(comparison))
        return ranking;
    for (enum topic topic = TOPIC_THROUGHPUT; topic <= TOPIC_FORK_JOIN; topic++)
        add_topic(ranking, comparison, topic_name(topic), 1U << topic, NULL);
    /* Fork-join often has pools of its own, and the others would rank lower for lack of its cases.
     */
    unsigned working = 1U << TOPIC_NONE | 1U << TOPIC_THROUGHPUT | 1U << TOPIC_LATENCY;
    bool any = false;
    for (size_t i = 0; i < comparison->case_count; i++)
        any |= (working & 1U << comparison_topic(&comparison->cases[i])) != 0;
    working = any ? working : 1U << TOPIC_FORK_JOIN;
    guint before = ranking->len;
    add_topic(ranking, comparison, "cpu", working, METRIC_CPU_TIME_PER_TASK_NS);
    if (ranking->len == before)
        add_topic(ranking, comparison, "cpu", working, METRIC_CPU_TIME);
    add_topic(ranking, comparison, "memory", working | 1U << TOPIC_MEMORY, METRIC_PEAK_RSS_BYTES);
    return ranking;
}

struct topic_ranking *ranking_of_case(const struct comparison *comparison,
                                      const struct compared_case *each)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_add(cases, (void *)each);
    return is_paired(comparison)
               ? rank_topic(comparison, topic_name(comparison_topic(each)), cases, NULL)
               : NULL;
}

void topic_ranking_free(struct topic_ranking *topic)
{
    if (!topic)
        return;
    for (size_t i = 0; i < topic->pool_count; i++)
        g_free(topic->pools[i].standings);
    g_free(topic->pools);
    g_ptr_array_unref(topic->cases);
    g_free(topic);
}

GPtrArray *ranking_labels(const GPtrArray *ranking)
{
    GPtrArray *labels = g_ptr_array_new();
    for (guint i = 0; i < ranking->len; i++) {
        const struct topic_ranking *topic = ranking->pdata[i];
        for (size_t j = 0; j < topic->pool_count; j++)
            add_once(labels, topic->pools[j].label);
    }
    return labels;
}

const struct ranked_pool *ranking_find(const struct topic_ranking *topic, const char *label)
{
    for (size_t i = 0; i < topic->pool_count; i++)
        if (g_str_equal(topic->pools[i].label, label))
            return &topic->pools[i];
    return NULL;
}
