#include "results/explain/gaps.h"

#include "results/explain/phrases.h"
#include "results/explain/titles.h"

#include <string.h>

enum { MOST_NAMED = 4, MOST_WARNINGS = 3 };

/* Of struct compared_case: those on which the pool has this standing. */
static GPtrArray *cases_with(const GPtrArray *ranking, const char *label, enum standing standing)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint i = 0; i < ranking->len; i++) {
        const struct topic_ranking *topic = ranking->pdata[i];
        const struct ranked_pool *pool = ranking_find(topic, label);
        for (guint j = 0; pool && j < topic->cases->len; j++)
            if (pool->standings[j] == standing &&
                g_str_equal(topic->name, topic_name(comparison_topic(topic->cases->pdata[j]))))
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

static void append_gap(GString *text, const GPtrArray *ranking, enum standing standing)
{
    /* A fault deserves its case's title; that a pool lacks a feature is common, and needs less. */
    static const struct {
        const char *lead;
        void (*describe)(GString *text, const GPtrArray *cases);
        guint most;
    } gaps[STANDINGS] = {
        [STANDING_FAILED] = {"FAILED", append_example, MOST_NAMED},
        [STANDING_EXPECTED] = {"Failed as the suite expects", append_example, MOST_NAMED},
        [STANDING_EASIER] = {"Shed tasks, or ran them on the submitter", append_example,
                             MOST_NAMED},
        [STANDING_UNSUPPORTED] = {"Cases that a pool could not run", append_workloads,
                                  2 * MOST_NAMED},
        [STANDING_ABSENT] = {"Cases that a pool was not given", append_workloads, 2 * MOST_NAMED},
    };
    g_autoptr(GPtrArray) labels = ranking_labels(ranking);
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < labels->len; i++) {
        g_autoptr(GPtrArray) cases = cases_with(ranking, labels->pdata[i], standing);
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

static void add_gaps(const GPtrArray *ranking, GPtrArray *gaps)
{
    GString *text = g_string_new(NULL);
    for (enum standing standing = STANDING_FAILED; standing < STANDINGS; standing++)
        append_gap(text, ranking, standing);
    size_t left_out = 0;
    for (guint i = 0; i < ranking->len; i++) {
        const struct topic_ranking *topic = ranking->pdata[i];
        left_out += topic->is_resource ? 0 : topic->left_out;
    }
    if (left_out) {
        g_string_append_printf(text, "%sThe ranks leave out ", text->len ? " " : "");
        phrase_count(text, left_out, "case");
        g_string_append(text, " that most of the pools did not run.");
    }
    phrase_finish(text, gaps);
}

static bool is_ranked(const GPtrArray *ranking, const struct compared_case *each)
{
    for (guint i = 0; i < ranking->len; i++)
        if (g_ptr_array_find(((struct topic_ranking *)ranking->pdata[i])->cases, each, NULL))
            return true;
    return false;
}

/* Such as a case that every pool failed, which no rank shows. */
static void add_unranked_failures(const GPtrArray *ranking, const struct comparison *comparison,
                                  GPtrArray *warnings)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (size_t i = 0; i < comparison->case_count && ranking->len; i++) {
        struct compared_case *each = &comparison->cases[i];
        bool failed = false;
        for (size_t j = 0; j < each->pool_count; j++)
            failed |= result_pool_failed(each->pools[j].result) &&
                      !each->pools[j].result->failure.expected;
        if (failed && !is_ranked(ranking, each))
            g_ptr_array_add(cases, each);
    }
    if (cases->len == 0)
        return;
    GString *text = g_string_new("Trials FAILED in cases that the ranks leave out (");
    append_example(text, cases);
    phrase_finish(g_string_append(text, ")."), warnings);
}

static void add_warnings(const struct comparison *comparison, GPtrArray *warnings)
{
    /* The first is what the cases ask for, and the second is how most machines are. */
    static const char *const harmless[] = {"oversubscribed", "turbo", NULL};
    for (guint i = 0; i < comparison->file_warnings; i++)
        g_ptr_array_add(warnings, g_strdup(comparison->warnings->pdata[i]));
    const struct facts *recorded = &comparison->set->run->warnings;
    for (size_t i = 0; i < recorded->count; i++) {
        const char *text = recorded->items[i].text, *cure = strstr(text, ". ");
        if (!g_strv_contains(harmless, recorded->items[i].key))
            g_ptr_array_add(warnings,
                            cure ? g_strndup(text, (size_t)(cure - text) + 1) : g_strdup(text));
    }
    guint count = warnings->len;
    if (count > MOST_WARNINGS + 1) {
        g_ptr_array_set_size(warnings, MOST_WARNINGS);
        g_ptr_array_add(warnings,
                        g_strdup_printf("The run has %u more warnings.", count - MOST_WARNINGS));
    }
}

void cautions_add(const GPtrArray *ranking, const struct comparison *comparison, GPtrArray *gaps,
                  GPtrArray *warnings)
{
    add_gaps(ranking, gaps);
    add_unranked_failures(ranking, comparison, warnings);
    add_warnings(comparison, warnings);
}
