#include "results/explain/answer.h"

#include "results/base/text.h"
#include "results/explain/config_pitfalls.h"
#include "results/explain/pool_notes.h"
#include "results/explain/questions/questions.h"
#include "results/explain/run_conditions.h"
#include "results/explain/verdict_sentences.h"

/* MOST_FINDINGS equals the most pools that a run can have. Only a file from another program, which
 * may hold thousands of benchmarks, can exceed it. */
enum { MOST_FINDINGS = 64, DIFFERENCES_IN_FINDING = 3 };

/* Adds a paragraph that compares `first`'s pool with its baseline, over all the cases that have the
 * same two. */
static void add_finding(struct answer *answer, const struct compared_pool *first)
{
    const struct analysis *analysis = answer->analysis;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    struct pool_pair pair = {analysis, first->label, first->against->label, cases};
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_pool *pool = compared_case_find(&analysis->cases[i], pair.pool);
        if (pool && pool->against && g_str_equal(pool->against->label, pair.rival))
            g_ptr_array_add(cases, &analysis->cases[i]);
    }
    GString *text = g_string_new(NULL);
    sentence_score(text, pair);
    sentence_differences(text, pair, DIFFERENCES_IN_FINDING);
    sentence_rest(text, pair);
    text_move_to_list(text, answer->findings);
}

static void add_findings(struct answer *answer)
{
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < answer->analysis->pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(answer->analysis->pools, i);
        if (pool->against &&
            g_hash_table_add(pairs, g_strjoin("\n", pool->label, pool->against->label, NULL)) &&
            g_hash_table_size(pairs) <= MOST_FINDINGS)
            add_finding(answer, pool);
    }
    if (g_hash_table_size(pairs) > MOST_FINDINGS)
        text_list_addf(answer->findings, "The tables have %u more candidates.",
                       g_hash_table_size(pairs) - MOST_FINDINGS);
}

struct answer *answer_new(struct analysis *analysis)
{
    struct answer *answer = g_new(struct answer, 1);
    *answer = (struct answer){
        .analysis = analysis,
        .scoreboard = scoreboard_rows(analysis),
        .heading = conditions_heading(analysis),
        .gaps = notes_on_gaps(analysis),
        .sentences = text_list_new(),
        .story = jdk_chapters_write(analysis),
        .findings = text_list_new(),
        .remarks = pitfalls_write(analysis),
        .warnings = text_list_new(),
        .weighty_warnings = text_list_new(),
        .differences = text_list_new(),
    };
    questions_on_pools(analysis, answer->scoreboard, answer->sentences);
    questions_on_overload(analysis, answer->sentences);
    questions_on_scaling(analysis, answer->sentences);
    add_findings(answer);
    if (analysis->old)
        conditions_compare(analysis->old, analysis->set, answer->differences, answer->warnings);
    for (guint i = 0; i < answer->warnings->len; i++)
        g_ptr_array_add(answer->weighty_warnings, g_strdup(text_list_at(answer->warnings, i)));
    conditions_add_warnings(analysis, answer->warnings, false);
    conditions_add_warnings(analysis, answer->weighty_warnings, true);
    return answer;
}

void answer_free(struct answer *answer)
{
    if (!answer)
        return;
    g_array_unref(answer->scoreboard);
    g_array_unref(answer->story);
    g_free(answer->heading);
    GPtrArray *texts[] = {answer->gaps,    answer->sentences,        answer->findings,
                          answer->remarks, answer->weighty_warnings, answer->differences,
                          answer->warnings};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_ptr_array_unref(texts[i]);
    gate_free(answer->gate);
    analysis_free(answer->analysis);
    g_free(answer);
}
