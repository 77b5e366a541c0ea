/* Answers "Which pool?": recommends the pools that never lose, with the reasons and costs. */
#include "results/explain/questions/questions.h"

#include "results/base/text.h"
#include "results/explain/likely_causes.h"
#include "results/explain/titles.h"

#include <math.h>

/* One pool's results in the contests (see find_contests). */
struct record {
    const char *label;
    guint contests, ranked, undecided;
    guint doubts; /* Counts the undecided contests in which the pool's ratio exceeds the margin. */
    /* Counts the contests in which the pool is behind, or is unranked while a rival is ranked. */
    guint losses;
    guint clear_losses; /* Counts the losses that are shown to exceed the margin. */
};

struct choice {
    const struct analysis *analysis;
    GPtrArray *contests; /* Each element is a struct ranking. */
    /* The recommended pools. The array is empty if every pool loses somewhere. */
    GPtrArray *labels;
    const char *focus; /* The pool that is behind least often; NULL if none is ranked. */
    bool any_loss, any_undecided;
    bool ignores_slight_losses; /* A recommended pool may have lost by less than the margin. */
};

/* Returns the rankings of the scoreboard's speed rows in which two or more pools competed. */
static GPtrArray *find_contests(const GArray *rows)
{
    GPtrArray *contests = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const struct score_row *row = &g_array_index(rows, struct score_row, i);
        if (!row->is_cost && ranking_competitors(row->ranking) > 1 &&
            ranking_case(row->ranking, 0)->metric.goal != METRIC_NEITHER)
            g_ptr_array_add(contests, (void *)row->ranking);
    }
    return contests;
}

static bool is_behind(const struct ranking *ranking, const char *label)
{
    const struct ranked_pool *pool = ranking_find(ranking, label);
    return pool && pool->place == PLACE_BEHIND;
}

static bool is_clearly_behind(const struct ranking *ranking, const char *label, double margin)
{
    for (size_t i = 0; i < ranking->pool_count; i++)
        if (ranking_verdict(ranking, label, ranking->pools[i].label).low > 1 + margin)
            return true;
    return false;
}

static bool is_doubtful(const struct ranked_pool *pool, double margin)
{
    return pool && pool->place == PLACE_UNDECIDED && pool->verdict.ratio > 1 + margin;
}

/* Returns the ranking in which the pool trails the leader by more. `worst` may be NULL. */
static const struct ranking *worse_of(const struct ranking *worst, const struct ranking *ranking,
                                      const char *label)
{
    double ratio = ranking_find(ranking, label)->verdict.ratio;
    return !worst || ratio > ranking_find(worst, label)->verdict.ratio ? ranking : worst;
}

static struct record record_of(const GPtrArray *contests, const char *label, double margin)
{
    struct record record = {.label = label};
    for (guint i = 0; i < contests->len; i++) {
        const struct ranking *ranking = ranking_at(contests, i);
        if (!ranking_competed(ranking, label))
            continue;
        const struct ranked_pool *pool = ranking_find(ranking, label);
        bool is_out = !pool && ranking->pool_count > 0;
        record.contests++;
        record.ranked += pool != NULL;
        record.undecided += pool && pool->place == PLACE_UNDECIDED;
        record.doubts += is_doubtful(pool, margin);
        record.losses += is_out || is_behind(ranking, label);
        record.clear_losses += is_out || (pool && is_clearly_behind(ranking, label, margin));
    }
    return record;
}

/* Recommends the pools that never lose. The caller unrefs the choice's two arrays. */
static struct choice choose(const struct analysis *analysis, const GArray *rows)
{
    guint count = analysis->labels->len, most_contests = 0;
    g_autofree struct record *records = g_new(struct record, count);
    struct choice choice = {analysis, find_contests(rows), .labels = g_ptr_array_new()};
    for (guint i = 0; i < count; i++) {
        records[i] =
            record_of(choice.contests, text_list_at(analysis->labels, i), analysis->margin);
        most_contests = MAX(most_contests, records[i].contests);
        choice.any_loss |= records[i].losses > 0;
        choice.any_undecided |= records[i].undecided > 0;
    }
    g_autoptr(GPtrArray) without_clear_loss = g_ptr_array_new();
    double least = INFINITY;
    bool any_flawless = false;
    for (const struct record *record = records; record < records + count; record++) {
        /* A pool that missed half of the contests or more has not been tested enough. */
        if (2 * record->contests <= most_contests || record->ranked == 0)
            continue;
        if (record->clear_losses == 0)
            g_ptr_array_add(without_clear_loss, (char *)record->label);
        if (record->losses == 0)
            g_ptr_array_add(choice.labels, (char *)record->label);
        any_flawless |= record->losses + record->doubts == 0;
        double lost = (record->losses + record->undecided / 2.0) / record->contests;
        choice.focus = lost < least ? record->label : choice.focus;
        least = fmin(least, lost);
    }
    /* If every pool has a loss or a doubt, ignore the losses that may be within the margin.
     * Otherwise a slow pool that is too noisy ever to be shown to lose could beat a fast pool. */
    choice.ignores_slight_losses = !any_flawless && without_clear_loss->len > choice.labels->len;
    if (choice.ignores_slight_losses) {
        g_ptr_array_unref(choice.labels);
        choice.labels = g_steal_pointer(&without_clear_loss);
    }
    if (choice.labels->len && !text_list_has(choice.labels, choice.focus))
        choice.focus = text_list_at(choice.labels, 0);
    return choice;
}

static void add_short_answer(GString *text, const struct choice *choice)
{
    g_string_append(text, "Which pool? ");
    if (!choice->focus) {
        g_string_append(text, "None of them can be ranked.");
    } else if (!choice->any_loss) {
        g_string_append(text, choice->any_undecided      ? "The run cannot tell yet."
                              : choice->labels->len == 2 ? "Either."
                                                         : "Any of them.");
    } else if (choice->labels->len == 0) {
        g_string_append(text, "It depends on the work.");
    } else {
        text_append_list(text, choice->labels, "or");
        g_string_append_c(text, '.');
    }
}

/* Returns the first pool that is behind, or NULL if `label` is itself behind or unranked. */
static const struct ranked_pool *runner_up(const struct ranking *ranking, const char *label)
{
    const struct ranked_pool *pool = ranking_find(ranking, label);
    for (size_t i = 0; pool && pool->place != PLACE_BEHIND && i < ranking->pool_count; i++)
        if (ranking->pools[i].place == PLACE_BEHIND)
            return &ranking->pools[i];
    return NULL;
}

/* Finds the contest in which choice->focus leads by most. A lead that other pools share counts for
 * much less, because it says less about this pool. */
static const struct ranking *greatest_lead(const struct choice *choice)
{
    const struct ranking *found = NULL;
    double greatest = 0;
    for (guint i = 0; i < choice->contests->len; i++) {
        const struct ranking *ranking = ranking_at(choice->contests, i);
        const struct ranked_pool *next = runner_up(ranking, choice->focus);
        double lead = next ? log(next->verdict.ratio) / pow((double)(next - ranking->pools), 4) : 0;
        found = lead > greatest ? ranking : found;
        greatest = fmax(greatest, lead);
    }
    return found;
}

/* Finds the greatest loss of choice->focus to a leader that is not in the text list `named`. */
static const struct ranking *greatest_loss(const struct choice *choice, const GPtrArray *named)
{
    const struct ranking *worst = NULL;
    for (guint i = 0; i < choice->contests->len; i++) {
        const struct ranking *ranking = ranking_at(choice->contests, i);
        if (is_behind(ranking, choice->focus) &&
            ranking_find(ranking, choice->focus)->verdict.ratio > 0 &&
            !text_list_has(named, ranking->leader))
            worst = worse_of(worst, ranking, choice->focus);
    }
    return worst;
}

static void add_cause(GString *text, const struct ranking *ranking, const char *label)
{
    const struct compared_case *each = ranking_case(ranking, 0);
    causes_append_likeliest(text, each, compared_case_find(each, label),
                            compared_case_find(each, ranking->leader));
}

static void add_ranking(GString *text, const struct analysis *analysis,
                        const struct ranking *ranking, const char *spotlight)
{
    g_autofree char *place = title_as_place(analysis, ranking_case(ranking, 0), ranking->policy);
    sentence_ranking(text, place, ranking, spotlight);
}

/* Names the pools that tie with `label` on larger tasks. Without this sentence, a lead on tiny
 * tasks would mislead. */
static void add_ties_on_real_work(GString *text, const struct analysis *analysis, const char *label)
{
    for (guint i = 0; i < analysis->topics->len; i++) {
        const struct ranking *topic = ranking_at(analysis->topics, i);
        if (topic->topic != TOPIC_THROUGHPUT || !ranking_find(topic, label))
            continue;
        g_autoptr(GPtrArray) tied = g_ptr_array_new();
        for (size_t j = 0; j < topic->pool_count; j++) {
            struct pool_pair pair = {analysis, label, topic->pools[j].label, topic->cases};
            struct pair_score score = pair_score(pair);
            if (!g_str_equal(pair.rival, label) && score.wins + score.losses == 0 &&
                ranking_verdict(topic, label, pair.rival).kind == VERDICT_EQUIVALENT)
                g_ptr_array_add(tied, (char *)pair.rival);
        }
        g_autofree char *names = text_list_join(tied);
        if (tied->len)
            g_string_append_printf(text, " On average over tasks of 1 us or more, %s ties with %s.",
                                   label, names);
    }
}

/* Describes the first contest that has an undecided pool. If there is none, says that the pools
 * tie. */
static void add_undecided_or_tie(GString *text, const struct choice *choice)
{
    for (guint i = 0; i < choice->contests->len; i++) {
        const struct ranking *ranking = ranking_at(choice->contests, i);
        for (size_t j = 0; j < ranking->pool_count; j++) {
            if (ranking->pools[j].place == PLACE_UNDECIDED) {
                add_ranking(text, choice->analysis, ranking, NULL);
                return;
            }
        }
    }
    text_append_words(text, "They tie, within %g%%, wherever they can be ranked.",
                      100 * choice->analysis->margin);
}

/* Describes a recommended pool's worst undecided contest, where only noise may have saved the pool
 * from a loss. */
static void add_doubt(GString *text, const struct choice *choice, const char *label)
{
    const struct ranking *worst = NULL;
    for (guint i = 0; i < choice->contests->len; i++) {
        const struct ranking *ranking = ranking_at(choice->contests, i);
        if (is_doubtful(ranking_find(ranking, label), choice->analysis->margin))
            worst = worse_of(worst, ranking, label);
    }
    if (!worst)
        return;
    sentence_behind_leader(g_string_append(text, " One doubt remains: "), choice->analysis, worst,
                           label);
    g_string_append(text, ", which may be noise.");
}

/* Says where choice->focus has its greatest lead and its greatest losses. */
static void add_reasons(GString *text, const struct choice *choice, guint scoreboard_rows)
{
    enum { MOST_LOSSES = 2 };
    const struct analysis *analysis = choice->analysis;
    const struct ranking *lead = greatest_lead(choice), *loss;
    guint chosen = choice->labels->len;
    if (chosen && (scoreboard_rows > 1 || !lead)) {
        text_append_words(text, "No pool is shown to beat %s", chosen == 1 ? "it" : "them");
        if (choice->ignores_slight_losses)
            text_append_words(text, "by over %g%%", 100 * analysis->margin);
        text_append_words(text, "in a case that %s ran.", chosen == 1 ? "it" : "they");
    }
    if (lead) {
        add_ranking(text, analysis, lead, NULL);
        add_cause(text, lead, runner_up(lead, choice->focus)->label);
        if (lead->topic == TOPIC_OVERHEAD)
            add_ties_on_real_work(text, analysis, choice->focus);
    } else if (chosen > 1) {
        add_undecided_or_tie(text, choice);
    }
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    while (named->len < MOST_LOSSES && (loss = greatest_loss(choice, named))) {
        add_ranking(text, analysis, loss, choice->focus);
        add_cause(text, loss, choice->focus);
        g_ptr_array_add(named, (char *)loss->leader);
    }
    for (guint i = 0; i < chosen; i++)
        add_doubt(text, choice, text_list_at(choice->labels, i));
}

void which_pool_append_answer(GString *text, const struct analysis *analysis, const GArray *rows,
                              const GPtrArray *cases)
{
    struct choice choice = choose(analysis, rows);
    if (choice.contests->len)
        add_short_answer(text, &choice);
    /* With only two pools, describe their differences in full, even if one is only a reference. */
    if (analysis->labels->len == 2) {
        struct pool_pair pair = {analysis, text_list_at(analysis->labels, 1),
                                 text_list_at(analysis->labels, 0), cases};
        sentence_differences(text, pair, 2);
        sentence_rest(text, pair);
    } else if (choice.focus && choice.any_loss) {
        add_reasons(text, &choice, rows->len);
    } else if (choice.focus) {
        add_undecided_or_tie(text, &choice);
    }
    g_ptr_array_unref(choice.contests);
    g_ptr_array_unref(choice.labels);
}

/* Describes the pool's worst extra cost by `view`. Skips the cases in which the pool is also
 * slower, because nobody would choose it there. */
static void add_cost(GString *text, const struct analysis *analysis, const char *label,
                     enum view view)
{
    const struct ranking *worst = NULL;
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *each = &analysis->cases[i], *by_cost = each->views[view];
        bool is_slower = false;
        for (guint j = 0; j < each->rankings->len; j++)
            is_slower |= is_behind(ranking_at(each->rankings, j), label);
        for (guint j = 0; by_cost && !is_slower && j < by_cost->rankings->len; j++)
            if (scoreboard_cost_matters(ranking_at(by_cost->rankings, j), label))
                worst = worse_of(worst, ranking_at(by_cost->rankings, j), label);
    }
    if (!worst)
        return;
    sentence_behind_leader(g_string_append(text, " But "), analysis, worst, label);
    g_string_append_c(text, '.');
}

void which_pool_append_costs(GString *text, const struct analysis *analysis, const GArray *rows)
{
    struct choice choice = choose(analysis, rows);
    if (choice.labels->len == 0 && choice.focus)
        g_ptr_array_add(choice.labels, (char *)choice.focus);
    for (guint i = 0; i < choice.labels->len; i++) {
        add_cost(text, analysis, text_list_at(choice.labels, i), VIEW_CPU);
        add_cost(text, analysis, text_list_at(choice.labels, i), VIEW_MEMORY);
    }
    g_ptr_array_unref(choice.contests);
    g_ptr_array_unref(choice.labels);
}
