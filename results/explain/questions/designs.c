/* The questions that compare particular designs: JDK 1.6 or 1.8, one worker or several, and a new
 * thread or a reused one. */
#include "results/explain/questions/questions.h"

#include "results/base/text.h"

#include <math.h>

/* Returns the label of a pool of this design, preferring one named after it. NULL if none ran. */
static const char *label_of(const struct analysis *analysis, const char *design)
{
    const char *label = NULL;
    for (guint i = 0; i < analysis->pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(analysis->pools, i);
        if (g_strcmp0(pool->result->settings.design, design) == 0 &&
            (!label || g_str_equal(pool->label, design)))
            label = pool->label;
    }

    return label;
}

const char *questions_reusing_pool(const struct analysis *analysis)
{
    static const char *const designs[] = {"jdk8", "jdk6", "steal"};
    static const char *const others[] = {"single", "spawn", NULL};
    const char *label = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(designs) && !label; i++)
        label = label_of(analysis, designs[i]);
    for (size_t i = 0; analysis->case_count && i < analysis->cases->pool_count && !label; i++) {
        const struct compared_pool *pool = &analysis->cases->pools[i];
        if (pool->value.count && !pool->result->setup.no_threads &&
            !g_strv_contains(others, pool->result->settings.design))
            label = pool->label;
    }
    return label;
}

/* Returns the cases behind the scoreboard's rows, leaving out the rows of CPU and memory cost. */
static GPtrArray *speed_cases(const GArray *rows)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const struct score_row *row = &g_array_index(rows, struct score_row, i);
        const struct compared_case *each = ranking_case(row->ranking, 0);
        if (!row->is_cost && (cases->len == 0 || compared_case_at(cases, cases->len - 1) != each))
            g_ptr_array_add(cases, (void *)each);
    }
    return cases;
}

struct question {
    const char *words;
    const char *for_pool, *for_rival, *for_tie; /* The short answer to print for each outcome. */
    guint most_differences; /* How many differences to describe in each direction. */
    bool names_ties;        /* Describe the ties even if the pools differ on other cases. */
};

/* Counts the cases in which `pool` is ranked but `rival` failed, was overloaded or had an easier
 * job. */
static guint count_forfeits(const GPtrArray *cases, const char *pool, const char *rival)
{
    guint count = 0;
    for (guint i = 0; i < cases->len; i++) {
        const struct compared_pool *one = compared_case_find(compared_case_at(cases, i), pool);
        const struct compared_pool *other = compared_case_find(compared_case_at(cases, i), rival);
        count += one && other && one->standing == STANDING_RANKED &&
                 other->standing != STANDING_RANKED && other->standing <= STANDING_EASIER;
    }
    return count;
}

/* Answers the question by comparing the two pools. Returns NULL if they cannot be compared. */
static GString *answer_for_pair(const struct question *question, struct pool_pair pair)
{
    if (!pair.pool || !pair.rival)
        return NULL;
    struct pair_score score = pair_score(pair);
    guint forfeits[] = {count_forfeits(pair.cases, pair.pool, pair.rival),
                        count_forfeits(pair.cases, pair.rival, pair.pool)};
    score.wins += forfeits[0];
    score.losses += forfeits[1];
    if (score.wins + score.losses + score.ties + score.undecided == 0)
        return NULL;
    /* If there is any clear difference, ignore the differences that may be within the margin. */
    if (score.wins > score.slight_wins || score.losses > score.slight_losses) {
        score.wins -= score.slight_wins;
        score.losses -= score.slight_losses;
    }
    GString *text = g_string_new(question->words);
    text_start_sentence(text, score.wins && score.losses ? "It depends on the work."
                              : score.wins               ? question->for_pool
                              : score.losses             ? question->for_rival
                              : score.undecided          ? "The run cannot tell yet."
                                                         : question->for_tie);
    for (int side = 0; side < 2; side++)
        if (forfeits[side])
            g_string_append_printf(text, " %s could not be ranked in every case, as the notes say.",
                                   side ? pair.pool : pair.rival);
    sentence_differences(text, pair, question->most_differences);
    if (question->names_ties || score.wins + score.losses == 0)
        sentence_rest(text, pair);
    return text;
}

bool questions_have_same_settings(struct pool_pair pair)
{
    for (guint i = 0; i < pair.cases->len; i++) {
        const struct compared_pool *one =
            compared_case_find(compared_case_at(pair.cases, i), pair.pool);
        const struct compared_pool *other =
            compared_case_find(compared_case_at(pair.cases, i), pair.rival);
        if (!one || !other || !one->result->rounds || !other->result->rounds)
            continue;
        const struct facts *ours = &one->result->settings.pool_params;
        const struct facts *theirs = &other->result->settings.pool_params;
        for (size_t j = 0; j < ours->count; j++)
            if (!fact_equal(&ours->items[j], facts_find(theirs, ours->items[j].key)))
                return false;
    }
    return true;
}

struct pool_pair questions_jdk_pair(const struct analysis *analysis, const GPtrArray *cases)
{
    return (struct pool_pair){analysis, label_of(analysis, "jdk8"), label_of(analysis, "jdk6"),
                              cases};
}

static GString *answer_designs(const struct analysis *analysis, const GPtrArray *cases)
{
    static const struct question question = {
        "1.6 or 1.8?", "1.8, where they differ.", "1.6, where they differ.", "Either.", 2, true};
    struct pool_pair pair = questions_jdk_pair(analysis, cases);
    return questions_have_same_settings(pair) ? answer_for_pair(&question, pair) : NULL;
}

static GString *answer_workers(const struct analysis *analysis, const GPtrArray *cases)
{
    static const struct question question = {"One worker or several?", "Several.", "One.",
                                             "One is enough.",         1,          false};
    const char *several = questions_reusing_pool(analysis);
    g_autoptr(GPtrArray) wide = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++) {
        const struct compared_pool *pool = compared_case_find(compared_case_at(cases, i), several);
        if (pool && pool->owner->traits.topic == TOPIC_THROUGHPUT &&
            fmax(pool->result->setup.max, pool->result->settings.workers) > 1)
            g_ptr_array_add(wide, (void *)compared_case_at(cases, i));
    }
    return answer_for_pair(
        &question, (struct pool_pair){analysis, several, label_of(analysis, "single"), wide});
}

static GString *answer_creation(const struct analysis *analysis, const GPtrArray *cases)
{
    static const struct question question = {
        "A new thread or a reused one?", "A reused one.", "A new one.", "Either.", 1, false};
    const char *reusing = questions_reusing_pool(analysis);
    GString *text = answer_for_pair(
        &question, (struct pool_pair){analysis, reusing, label_of(analysis, "spawn"), cases});
    for (guint i = 0; text && !analysis->metric && i < analysis->task_sizes->len; i++) {
        const struct task_sizes *sizes = &g_array_index(analysis->task_sizes, struct task_sizes, i);
        if (g_str_equal(sizes->label, reusing) && !isnan(sizes->creation.work_ns)) {
            sentence_creation(text, sizes);
            break;
        }
    }
    return text;
}

void questions_on_pools(const struct analysis *analysis, const GArray *rows, GPtrArray *paragraphs)
{
    g_autoptr(GPtrArray) cases = speed_cases(rows);
    if (cases->len == 0)
        return;
    bool ranks = compared_case_at(cases, 0)->metric.goal != METRIC_NEITHER;
    GString *designs = ranks ? answer_designs(analysis, cases) : NULL;
    GString *creation = ranks ? answer_creation(analysis, cases) : NULL;
    GString *which_pool = g_string_new(NULL);

    /* `advice` is the paragraph that says which pool to choose. With only two pools, the answer on
     * designs or on new threads already does that. */
    g_autoptr(GPtrArray) ranked = analysis_labels_by_rank(analysis);
    GString *advice = which_pool;
    if (designs && (analysis->labels->len == 2 || ranked->len == 2))
        advice = designs;
    else if (creation && analysis->labels->len == 2)
        advice = creation;
    else
        which_pool_append_answer(which_pool, analysis, rows, cases);
    if (advice->len && !analysis->metric)
        which_pool_append_costs(advice, analysis, rows);

    text_move_to_list(which_pool, paragraphs);
    text_move_to_list(designs, paragraphs);
    text_move_to_list(ranks ? answer_workers(analysis, cases) : NULL, paragraphs);
    text_move_to_list(creation, paragraphs);
}
