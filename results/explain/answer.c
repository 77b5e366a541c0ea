#include "results/explain/answer.h"

#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/config_pitfalls.h"
#include "results/explain/pool_notes.h"
#include "results/explain/questions/questions.h"
#include "results/explain/run_conditions.h"
#include "results/explain/verdict_sentences.h"

/* MOST_FINDINGS is the most pools that a run can have. The limit matters only for another program's
 * file, which may hold thousands of benchmarks. */
enum { MOST_FINDINGS = 64, DIFFERENCES_IN_FINDING = 3 };

/* A pool, a baseline, and the cases (struct compared_case) in which the two are compared. */
struct pairing {
    const char *pool, *baseline;
    GPtrArray *cases;
};

static GArray *find_pairings(const struct analysis *analysis)
{
    GArray *pairings = g_array_new(FALSE, FALSE, sizeof(struct pairing));
    g_autoptr(GHashTable) by_labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < analysis->case_count; i++) {
        struct compared_case *each = &analysis->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            const struct compared_pool *pool = &each->pools[j];
            if (!pool->against)
                continue;
            char *key = g_strconcat(pool->label, "\n", each->baseline, NULL);
            GPtrArray *cases = g_hash_table_lookup(by_labels, key);
            if (!cases) {
                struct pairing pairing = {pool->label, each->baseline, cases = g_ptr_array_new()};
                g_array_append_val(pairings, pairing);
            }
            g_hash_table_insert(by_labels, key, cases);
            g_ptr_array_add(cases, each);
        }
    }
    return pairings;
}

static void add_findings(const struct analysis *analysis, GPtrArray *findings)
{
    g_autoptr(GArray) pairings = find_pairings(analysis);
    for (guint i = 0; i < pairings->len; i++) {
        struct pairing pairing = g_array_index(pairings, struct pairing, i);
        if (i < MOST_FINDINGS) {
            struct duel duel = {analysis, pairing.pool, pairing.baseline, pairing.cases};
            GString *text = g_string_new(NULL);
            sentence_score(text, duel);
            sentence_differences(text, duel, DIFFERENCES_IN_FINDING);
            sentence_rest(text, duel);
            text_move_to_list(text, findings);
        }
        g_ptr_array_unref(pairing.cases);
    }
    if (pairings->len > MOST_FINDINGS)
        g_ptr_array_add(findings, g_strdup_printf("The tables have %u more candidates.",
                                                  pairings->len - MOST_FINDINGS));
}

static void add_warnings(const struct analysis *analysis, GPtrArray *warnings, bool weighty_only)
{
    if (analysis->old)
        warnings_add(warnings, analysis->old, "In the old run: ", weighty_only);
    warnings_add(warnings, analysis->set, analysis->old ? "In the new run: " : "", weighty_only);
}

static GPtrArray *texts_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

struct answer *answer_new(struct analysis *analysis)
{
    g_autofree char *heading = scoreboard_heading(analysis);
    g_autofree char *horizon = horizon_sentence(analysis);
    struct answer *answer = g_new(struct answer, 1);
    *answer = (struct answer){
        .analysis = analysis,
        .scoreboard = scoreboard_rows(analysis),
        .heading = g_strjoin(" ", heading, horizon, NULL),
        .gaps = texts_new(),
        .sentences = texts_new(),
        .findings = texts_new(),
        .remarks = pitfalls_write(analysis),
        .warnings = texts_new(),
        .weighty_warnings = texts_new(),
        .differences = texts_new(),
    };
    gaps_add(analysis, answer->gaps);
    questions_answer(analysis, answer->scoreboard, answer->sentences);
    overload_answer(analysis, answer->sentences);
    scaling_answer(analysis, answer->sentences);
    add_findings(analysis, answer->findings);
    if (analysis->old)
        conditions_compare(analysis->old, analysis->set, answer->differences, answer->warnings);
    for (guint i = 0; i < answer->warnings->len; i++)
        g_ptr_array_add(answer->weighty_warnings, g_strdup(text_list_at(answer->warnings, i)));
    add_warnings(analysis, answer->warnings, false);
    add_warnings(analysis, answer->weighty_warnings, true);
    answer->story = story_chapters(analysis);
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
