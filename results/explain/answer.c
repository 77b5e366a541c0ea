#include "results/explain/answer.h"

#include "results/analysis/speedup.h"
#include "results/explain/gaps.h"
#include "results/explain/horizon.h"
#include "results/explain/phrases.h"
#include "results/explain/questions.h"

#include <math.h>

enum { MOST_NAMED = 4 };

static const char *amount_of(const struct topic_ranking *topic)
{
    if (topic->is_resource)
        return g_str_equal(topic->name, "cpu") ? "the CPU" : "the memory";
    const struct compared_case *first = topic->cases->pdata[0];
    return first->metric.unit == METRIC_NS ? "as long" : "as much";
}

/* Returns how many share the first rank. */
static size_t append_leaders(GString *text, const struct topic_ranking *topic)
{
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    bool tied = true;
    for (size_t i = 0; i < topic->pool_count && topic->pools[i].rank == 1; i++) {
        g_ptr_array_add(leaders, (char *)topic->pools[i].label);
        tied &= topic->pools[i].verdict.kind == VERDICT_EQUIVALENT;
    }
    phrase_list(text, leaders, MOST_NAMED);
    g_string_append(text, topic->pool_count == 1 ? " is the only pool"
                          : leaders->len == 1    ? " is first"
                          : tied                 ? " tie"
                                                 : " cannot yet be told apart");
    for (size_t i = 0; i < leaders->len; i++) {
        if (topic->pools[i].cases < topic->cases->len) {
            g_string_append_printf(text, " (%s%son only %zu of %u cases)",
                                   leaders->len > 1 ? topic->pools[i].label : "",
                                   leaders->len > 1 ? " " : "", topic->pools[i].cases,
                                   topic->cases->len);
            break;
        }
    }
    return leaders->len;
}

/* A noisy pool can fall into a later rank that the first pool has beaten, without being beaten. */
static void append_doubts(GString *text, const struct topic_ranking *topic)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 1; i < topic->pool_count; i++)
        if (topic->pools[i].missed == topic->pools->missed &&
            topic->pools[i].verdict.kind == VERDICT_INCONCLUSIVE)
            g_ptr_array_add(labels, (char *)topic->pools[i].label);
    if (labels->len)
        phrase_list(g_string_append(text, ", but cannot yet be told from "), labels, MOST_NAMED);
}

static void append_distance(GString *text, const struct topic_ranking *topic,
                            const struct ranked_pool *pool)
{
    g_string_append_printf(text, "; %s takes ", pool->label);
    phrase_times(text, pool->verdict.ratio);
    g_string_append_printf(text, " %s", amount_of(topic));
    if (pool->cases < topic->pools->cases)
        g_string_append_printf(text, ", but on only %zu of %u cases", pool->cases,
                               topic->cases->len);
}

char *answer_of_topic(const struct topic_ranking *topic)
{
    GString *text = g_string_new(g_str_equal(topic->name, "cpu") ? "CPU" : topic->name);
    text->str[0] = g_ascii_toupper(text->str[0]);
    const struct compared_case *first = topic->cases->pdata[0];
    if (!topic->is_resource &&
        !g_str_equal(first->metric.name, first->pools->owner->traits.headline))
        g_string_append_printf(text, " (%s)", first->metric.name);
    size_t leaders = append_leaders(g_string_append(text, ": "), topic);
    if (leaders == 1)
        append_doubts(text, topic);
    /* The runner-up; but a pool that is behind only for lack of cases matters more. */
    const struct ranked_pool *next = NULL;
    for (size_t i = leaders; i < topic->pool_count; i++) {
        const struct ranked_pool *pool = &topic->pools[i];
        if (next ? pool->verdict.kind == VERDICT_LOWER && pool->verdict.ratio < next->verdict.ratio
                 : isfinite(pool->verdict.ratio))
            next = pool;
    }
    if (next)
        append_distance(text, topic, next);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

/* What the winner of the first topic that has one pays in CPU and memory. */
static void add_price(struct answer *answer)
{
    const char *winner = NULL;
    g_autoptr(GPtrArray) prices = g_ptr_array_new_with_free_func(g_free);
    bool judged = false;
    for (guint i = 0; i < answer->ranking->len; i++) {
        const struct topic_ranking *topic = answer->ranking->pdata[i];
        if (!winner && !topic->is_resource && topic->pool_count > 1 && !topic->pools->shared)
            winner = topic->pools->label;
        const struct ranked_pool *pool =
            winner && topic->is_resource ? ranking_find(topic, winner) : NULL;
        judged |= pool != NULL;
        if (pool && pool->verdict.kind == VERDICT_HIGHER) {
            GString *price = g_string_new(NULL);
            phrase_times(price, pool->verdict.ratio);
            g_string_append_printf(price, " %s of %s", amount_of(topic), topic->pools->label);
            phrase_finish(price, prices);
        }
    }
    if (!judged)
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "The price of %s: %s", winner,
        prices->len ? "" : "none is shown, in CPU or in memory, over all its cases together");
    phrase_list(text, prices, prices->len);
    phrase_finish(g_string_append_c(text, '.'), answer->sentences);
}

/* `topic` is fork-join's. */
static void add_stand_ins(struct answer *answer, const struct topic_ranking *topic)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i < topic->pool_count; i++) {
        bool used = false;
        for (guint j = 0; j < topic->cases->len && !used; j++) {
            const struct compared_pool *pool =
                comparison_find(topic->cases->pdata[j], topic->pools[i].label);
            used = pool && speedup_used_stand_in(pool->result);
        }
        if (used)
            g_ptr_array_add(labels, (char *)topic->pools[i].label);
    }
    if (labels->len == 0)
        return;
    GString *text = g_string_new("On the stand-in, for lack of a join or a loop of their own: ");
    phrase_list(text, labels, labels->len);
    phrase_finish(g_string_append_c(text, '.'), answer->sentences);
}

static int by_median(const void *left, const void *right)
{
    double a = (*(const struct compared_pool *const *)left)->value.median;
    double b = (*(const struct compared_pool *const *)right)->value.median;
    return (a > b) - (a < b);
}

/* These may be zero, which no ratio can show. */
static void add_queued_bytes(struct answer *answer, const struct compared_case *each)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    for (size_t i = 0; i < each->pool_count; i++)
        if (ranking_standing(each, &each->pools[i], each->metric.name) == STANDING_COUNTS)
            g_ptr_array_add(pools, &each->pools[i]);
    g_ptr_array_sort(pools, by_median);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = pools->pdata[i];
        g_string_append_printf(text, "%s%s %.0f%s",
                               i ? ", " : "Bytes for each queued task: ", pool->label,
                               pool->value.median, i + 1 == pools->len ? "." : "");
    }
    phrase_finish(text, answer->sentences);
}

struct answer *answer_new(const struct comparison *comparison)
{
    struct answer *answer = g_new(struct answer, 1);
    *answer = (struct answer){ranking_new(comparison), g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free), horizon_sentence(comparison)};
    for (guint i = 0; i < answer->ranking->len; i++) {
        const struct topic_ranking *topic = answer->ranking->pdata[i];
        /* The table has enough on the resources, unless they are all that the run measured. */
        if (topic->pool_count > 1 && (!topic->is_resource || answer->sentences->len == 0))
            g_ptr_array_add(answer->sentences, answer_of_topic(topic));
        if (topic->pool_count > 1 && g_str_equal(topic->name, topic_name(TOPIC_FORK_JOIN)))
            add_stand_ins(answer, topic);
    }
    for (size_t i = 0; i < comparison->case_count && answer->sentences->len; i++) {
        const struct compared_case *each = &comparison->cases[i];
        if (comparison_topic(each) == TOPIC_MEMORY &&
            g_str_equal(each->metric.name, each->pools->owner->traits.headline)) {
            add_queued_bytes(answer, each);
            break;
        }
    }
    add_price(answer);
    if (answer->sentences->len)
        questions_answer(comparison, answer->sentences);
    cautions_add(answer->ranking, comparison, answer->gaps, answer->warnings);
    return answer;
}

void answer_free(struct answer *answer)
{
    g_ptr_array_unref(answer->ranking);
    g_ptr_array_unref(answer->sentences);
    g_ptr_array_unref(answer->gaps);
    g_ptr_array_unref(answer->warnings);
    g_free(answer->horizon);
    g_free(answer);
}
