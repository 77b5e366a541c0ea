#include "results/explain/answer.h"

#include "results/explain/phrases.h"
#include "results/explain/questions.h"
#include "results/explain/titles.h"
#include "results/stats/speedup.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED = 4, MOST_WARNINGS = 3 };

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
    return leaders->len;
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
    size_t leaders = append_leaders(g_string_append(text, ": "), topic);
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
    g_string_printf(text, "The price of %s: %s", winner,
                    prices->len ? "" : "none is shown, in CPU or in memory");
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
            const struct compared_pool *pool = comparison_find(topic->cases->pdata[j], topic->pools[i].label);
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

/* Of struct compared_case: those on which the pool has this standing. */
static GPtrArray *cases_with(const GPtrArray *ranking, const char *label, enum standing standing)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint i = 0; i < ranking->len; i++) {
        const struct topic_ranking *topic = ranking->pdata[i];
        const struct ranked_pool *pool = topic->is_resource ? NULL : ranking_find(topic, label);
        for (guint j = 0; pool && j < topic->cases->len; j++)
            if (pool->standings[j] == standing)
                g_ptr_array_add(cases, topic->cases->pdata[j]);
    }
    return cases;
}

/* "nested tasks, 2 workers; 3 more" */
static void append_example(GString *text, const GPtrArray *cases)
{
    const struct compared_case *first = cases->pdata[0];
    g_autofree char *title = title_of_case(first->pools->owner);
    g_string_append(text, title);
    if (cases->len > 1)
        g_string_append_printf(text, "; %u more", cases->len - 1);
}

static const char *workload_at(const GPtrArray *cases, guint index)
{
    return ((const struct compared_case *)cases->pdata[index])->pools->owner->id.workload;
}

/* "2 flood, 3 fanout" */
static void append_workloads(GString *text, const GPtrArray *cases)
{
    for (guint i = 0; i < cases->len; i++) {
        guint same = 0, earlier = 0;
        for (guint j = 0; j < cases->len; j++)
            *(j < i ? &earlier : &same) +=
                g_str_equal(workload_at(cases, i), workload_at(cases, j));
        if (earlier == 0)
            g_string_append_printf(text, "%s%u %s", i ? ", " : "", same, workload_at(cases, i));
    }
}

static void append_gap(GString *text, const struct answer *answer, enum standing standing)
{
    /* A fault deserves its case's title; that a pool lacks a feature is common, and needs less. */
    static const struct {
        const char *lead;
        void (*describe)(GString *text, const GPtrArray *cases);
        guint most;
    } gaps[STANDINGS] = {
        [STANDING_FAILED] = {"FAILED", append_example, MOST_NAMED},
        [STANDING_EASIER] = {"Shed tasks, or ran them on the submitter", append_example,
                             MOST_NAMED},
        [STANDING_UNSUPPORTED] = {"Cases that a pool could not run", append_workloads,
                                  2 * MOST_NAMED},
        [STANDING_ABSENT] = {"Cases that a pool was not given", append_workloads, 2 * MOST_NAMED},
    };
    g_autoptr(GPtrArray) labels = ranking_labels(answer->ranking);
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < labels->len; i++) {
        g_autoptr(GPtrArray) cases = cases_with(answer->ranking, labels->pdata[i], standing);
        if (cases->len == 0)
            continue;
        GString *item = g_string_new(labels->pdata[i]);
        gaps[standing].describe(g_string_append(item, " ("), cases);
        phrase_finish(g_string_append_c(item, ')'), items);
    }
    if (items->len == 0)
        return;
    g_string_append_printf(text, "%s%s: ", text->len ? " " : "", gaps[standing].lead);
    phrase_list(text, items, gaps[standing].most);
    g_string_append_c(text, '.');
}

static void add_gaps(struct answer *answer)
{
    GString *text = g_string_new(NULL);
    for (enum standing standing = STANDING_FAILED; standing < STANDINGS; standing++)
        append_gap(text, answer, standing);
    size_t left_out = 0;
    for (guint i = 0; i < answer->ranking->len; i++) {
        const struct topic_ranking *topic = answer->ranking->pdata[i];
        left_out += topic->is_resource ? 0 : topic->left_out;
    }
    if (left_out) {
        g_string_append_printf(text, "%sThe ranks leave out ", text->len ? " " : "");
        phrase_count(text, left_out, "case");
        g_string_append(text, " that most of the pools did not run.");
    }
    phrase_finish(text, answer->gaps);
}

static void add_warnings(struct answer *answer, const struct comparison *comparison)
{
    /* The first is what the cases ask for, and the second is how most machines are. */
    static const char *const harmless[] = {"oversubscribed", "turbo", NULL};
    for (guint i = 0; i < comparison->file_warnings; i++)
        g_ptr_array_add(answer->warnings, g_strdup(comparison->warnings->pdata[i]));
    const struct facts *recorded = &comparison->set->run->warnings;
    for (size_t i = 0; i < recorded->count; i++) {
        const char *text = recorded->items[i].text, *cure = strstr(text, ". ");
        if (!g_strv_contains(harmless, recorded->items[i].key))
            g_ptr_array_add(answer->warnings,
                            cure ? g_strndup(text, (size_t)(cure - text) + 1) : g_strdup(text));
    }
    guint count = answer->warnings->len;
    if (count > MOST_WARNINGS + 1) {
        g_ptr_array_set_size(answer->warnings, MOST_WARNINGS);
        g_ptr_array_add(answer->warnings,
                        g_strdup_printf("The run has %u more warnings.", count - MOST_WARNINGS));
    }
}

struct answer *answer_new(const struct comparison *comparison)
{
    struct answer *answer = g_new(struct answer, 1);
    *answer = (struct answer){ranking_new(comparison), g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < answer->ranking->len; i++) {
        const struct topic_ranking *topic = answer->ranking->pdata[i];
        /* The table has enough on the resources, unless they are all that the run measured. */
        if (topic->pool_count > 1 && (!topic->is_resource || answer->sentences->len == 0))
            g_ptr_array_add(answer->sentences, answer_of_topic(topic));
        if (topic->pool_count > 1 && g_str_equal(topic->name, topic_name(TOPIC_FORK_JOIN)))
            add_stand_ins(answer, topic);
    }
    add_price(answer);
    if (answer->sentences->len)
        questions_answer(comparison, answer->sentences);
    add_gaps(answer);
    add_warnings(answer, comparison);
    return answer;
}

void answer_free(struct answer *answer)
{
    g_ptr_array_unref(answer->ranking);
    g_ptr_array_unref(answer->sentences);
    g_ptr_array_unref(answer->gaps);
    g_ptr_array_unref(answer->warnings);
    g_free(answer);
}
