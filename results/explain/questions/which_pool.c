#include "results/explain/questions/questions.h"

#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/titles.h"
#include "results/explain/verdict_sentences.h"

#include <math.h>

/* Counts one pool's results in the scoreboard's speed rows. Rows with no rival are skipped. */
struct record {
    const char *label;
    guint rows, ranked, undecided;
    guint doubts; /* Counts the undecided rows in which the pool's ratio exceeds the margin. */
    /* Counts the rows in which the pool is behind, or is unranked while a rival is ranked. */
    guint losses;
    guint clear_losses; /* Losses that are shown to exceed the margin. */
};

static const struct ranking *speed_ranking(const GArray *rows, guint index)
{
    const struct score_row *row = &g_array_index(rows, struct score_row, index);
    const struct compared_case *each = ranking_case(row->ranking, 0);
    guint rivals = 0;
    for (size_t i = 0; i < each->pool_count; i++)
        rivals += ranking_competed(row->ranking, each->pools[i].label);
    return !row->is_cost && rivals > 1 && each->metric.goal != METRIC_NEITHER ? row->ranking : NULL;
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

static struct record record_of(const struct analysis *analysis, const GArray *rows,
                               const char *label)
{
    struct record record = {.label = label};
    for (guint i = 0; i < rows->len; i++) {
        const struct ranking *ranking = speed_ranking(rows, i);
        if (!ranking || !ranking_competed(ranking, label))
            continue;
        const struct ranked_pool *pool = ranking_find(ranking, label);
        bool is_out = !pool && ranking->pool_count > 0;
        record.rows++;
        record.ranked += pool != NULL;
        record.undecided += pool && pool->place == PLACE_UNDECIDED;
        record.doubts += is_doubtful(pool, analysis->margin);
        record.losses += is_out || (pool && pool->place == PLACE_BEHIND);
        record.clear_losses +=
            is_out || (pool && is_clearly_behind(ranking, label, analysis->margin));
    }
    return record;
}

struct choice {
    /* The recommended pools. The array is empty if every pool loses somewhere. */
    GPtrArray *labels;
    const char *focus; /* The pool that is behind least often; NULL if none is ranked. */
    bool any_met, any_loss, any_undecided, slight_losses;
};

/* Picks the pools that never lose. A pool qualifies only if it ran more than half as many rows as
 * the pool that ran the most. If each of these has a loss or a doubt, losses that may be within the
 * margin are ignored. Otherwise a slow but noisy pool, which is never shown to lose, could beat a
 * fast one. */
static struct choice choose(const struct analysis *analysis, const GArray *rows)
{
    guint count = analysis->labels->len, most_rows = 0;
    g_autofree struct record *records = g_new(struct record, count);
    struct choice choice = {.labels = g_ptr_array_new()};
    for (guint i = 0; i < count; i++) {
        records[i] = record_of(analysis, rows, text_list_at(analysis->labels, i));
        most_rows = MAX(most_rows, records[i].rows);
        choice.any_loss |= records[i].losses > 0;
        choice.any_undecided |= records[i].undecided > 0;
    }
    choice.any_met = most_rows > 0;
    g_autoptr(GPtrArray) nearly = g_ptr_array_new();
    double least = INFINITY;
    bool any_clear = false;
    for (const struct record *record = records; record < records + count; record++) {
        if (2 * record->rows <= most_rows || record->ranked == 0)
            continue;
        bool is_clear = record->losses + record->doubts == 0;
        if (record->clear_losses == 0)
            g_ptr_array_add(nearly, (char *)record->label);
        if (record->losses == 0)
            g_ptr_array_add(choice.labels, (char *)record->label);
        any_clear |= is_clear;
        double lost = (double)(record->losses + record->undecided / 2.0) / record->rows;
        choice.focus = lost < least ? record->label : choice.focus;
        least = fmin(least, lost);
    }
    choice.slight_losses = !any_clear && nearly->len > choice.labels->len;
    if (choice.slight_losses) {
        g_ptr_array_set_size(choice.labels, 0);
        g_ptr_array_extend(choice.labels, nearly, NULL, NULL);
    }
    if (choice.labels->len && !g_ptr_array_find(choice.labels, choice.focus, NULL))
        choice.focus = text_list_at(choice.labels, 0);
    return choice;
}

bool choice_add_verdict(GString *text, const struct analysis *analysis, const GArray *rows)
{
    struct choice choice = choose(analysis, rows);
    g_autoptr(GPtrArray) labels = choice.labels;
    if (!choice.any_met)
        return false;
    g_string_append_c(text, ' ');
    if (!choice.focus) {
        g_string_append(text, "None of them can be ranked.");
    } else if (!choice.any_loss) {
        g_string_append(text, choice.any_undecided ? "The run cannot tell yet."
                              : labels->len == 2   ? "Either."
                                                   : "Any of them.");
    } else if (labels->len == 0) {
        g_string_append(text, "It depends on the work.");
    } else {
        text_append_list(text, labels, "or");
        g_string_append_c(text, '.');
    }
    return true;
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

/* Finds the row in which the pool leads by most. A shared lead is heavily discounted, because it
 * says less about this pool. */
static const struct ranking *greatest_lead(const GArray *rows, const char *label)
{
    const struct ranking *found = NULL;
    double greatest = 0;
    for (guint i = 0; i < rows->len; i++) {
        const struct ranking *ranking = speed_ranking(rows, i);
        const struct ranked_pool *next = ranking ? runner_up(ranking, label) : NULL;
        double lead = next ? log(next->verdict.ratio) / pow((double)(next - ranking->pools), 4) : 0;
        found = lead > greatest ? ranking : found;
        greatest = fmax(greatest, lead);
    }
    return found;
}

/* Finds the pool's greatest loss to a leader that is not yet in `told`. */
static const struct ranking *greatest_loss(const GArray *rows, const char *label, GPtrArray *told)
{
    const struct ranking *found = NULL;
    double greatest = 0;
    for (guint i = 0; i < rows->len; i++) {
        const struct ranking *ranking = speed_ranking(rows, i);
        const struct ranked_pool *pool = ranking ? ranking_find(ranking, label) : NULL;
        if (pool && pool->place == PLACE_BEHIND && pool->verdict.ratio > greatest &&
            !text_list_has(told, ranking->leader)) {
            found = ranking;
            greatest = pool->verdict.ratio;
        }
    }
    return found;
}

static void add_ranking(GString *text, const struct analysis *analysis,
                        const struct ranking *ranking, const char *spotlight)
{
    g_autofree char *place = title_as_place(analysis, ranking_case(ranking, 0), ranking->policy);
    sentence_ranking(text, place, ranking, spotlight);
}

/* Names the pools that tie with this one on larger tasks. Alone, a lead on tiny tasks would
 * mislead. */
static void add_ties_on_real_work(GString *text, const struct analysis *analysis, const char *label)
{
    for (guint i = 0; i < analysis->topics->len; i++) {
        const struct ranking *topic = ranking_at(analysis->topics, i);
        if (topic->topic != TOPIC_THROUGHPUT || !ranking_find(topic, label))
            continue;
        g_autoptr(GPtrArray) tied = g_ptr_array_new();
        for (size_t j = 0; j < topic->pool_count; j++) {
            struct duel duel = {analysis, label, topic->pools[j].label, topic->cases};
            struct duel_score score = duel_score(duel);
            if (!g_str_equal(duel.rival, label) && score.wins + score.losses == 0 &&
                ranking_verdict(topic, label, duel.rival).kind == VERDICT_EQUIVALENT)
                g_ptr_array_add(tied, (char *)duel.rival);
        }
        g_autofree char *names = text_list_join(tied);
        if (tied->len)
            g_string_append_printf(text, " On average over tasks of 1 us or more, %s ties with %s.",
                                   label, names);
    }
}

/* Describes the first row that has an undecided pool or, if there is none, says that the pools
 * tie. */
static void add_open_row(GString *text, const struct analysis *analysis, const GArray *rows)
{
    const struct ranking *shown = NULL;
    for (guint i = rows->len; i-- > 0;) {
        const struct ranking *ranking = speed_ranking(rows, i);
        bool is_open = false;
        for (size_t j = 0; ranking && j < ranking->pool_count; j++)
            is_open |= ranking->pools[j].place == PLACE_UNDECIDED;
        shown = is_open ? ranking : shown;
    }
    if (shown)
        add_ranking(text, analysis, shown, NULL);
    else
        g_string_append_printf(text, " They tie, within %g%%, wherever they can be ranked.",
                               100 * analysis->margin);
}

/* A chosen pool may have escaped a loss only through noise, so name its worst undecided row. */
static void add_doubt(GString *text, const struct analysis *analysis, const GArray *rows,
                      const char *label)
{
    const struct ranking *worst = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const struct ranking *ranking = speed_ranking(rows, i);
        const struct ranked_pool *pool = ranking ? ranking_find(ranking, label) : NULL;
        if (is_doubtful(pool, analysis->margin) &&
            (!worst || pool->verdict.ratio > ranking_find(worst, label)->verdict.ratio))
            worst = ranking;
    }
    if (worst)
        sentence_doubt(text, analysis, worst, label);
}

void choice_add_reasons(GString *text, const struct analysis *analysis, const GArray *rows)
{
    enum { MOST_LOSSES = 2 };
    struct choice choice = choose(analysis, rows);
    g_autoptr(GPtrArray) labels = choice.labels;
    if (!choice.focus)
        return;
    if (!choice.any_loss) {
        add_open_row(text, analysis, rows);
        return;
    }
    if (labels->len && (rows->len > 1 || !greatest_lead(rows, choice.focus))) {
        g_string_append_printf(text, " No pool is shown to beat %s",
                               labels->len == 1 ? "it" : "them");
        if (choice.slight_losses)
            g_string_append_printf(text, " by over %g%%", 100 * analysis->margin);
        g_string_append_printf(text, " in a case that %s ran.", labels->len == 1 ? "it" : "they");
    }
    const struct ranking *lead = greatest_lead(rows, choice.focus);
    if (lead) {
        add_ranking(text, analysis, lead, NULL);
        sentence_cause(text, lead, runner_up(lead, choice.focus)->label);
    }
    if (!lead && labels->len > 1)
        add_open_row(text, analysis, rows);
    if (lead && lead->topic == TOPIC_OVERHEAD)
        add_ties_on_real_work(text, analysis, choice.focus);
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    for (const struct ranking *loss;
         told->len < MOST_LOSSES && (loss = greatest_loss(rows, choice.focus, told));) {
        add_ranking(text, analysis, loss, choice.focus);
        sentence_cause(text, loss, choice.focus);
        g_ptr_array_add(told, (char *)loss->leader);
    }
    for (guint i = 0; i < labels->len; i++)
        add_doubt(text, analysis, rows, text_list_at(labels, i));
}

/* Whether the pool is slower on this case. If so, its higher cost there is not worth a mention. */
static bool is_behind_on(const struct compared_case *each, const char *label)
{
    const GPtrArray *rankings = each->rankings;
    for (guint i = 0; i < rankings->len; i++) {
        const struct ranked_pool *pool = ranking_find(ranking_at(rankings, i), label);
        if (pool && pool->place == PLACE_BEHIND)
            return true;
    }
    return false;
}

static void add_price(GString *text, const struct analysis *analysis, const char *label,
                      enum view view)
{
    const struct ranking *dearest = NULL;
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *each = &analysis->cases[i];
        const GPtrArray *rankings = each->views[view] ? each->views[view]->rankings : NULL;
        for (guint j = 0; rankings && j < rankings->len; j++) {
            const struct ranking *cost = ranking_at(rankings, j);
            if (scoreboard_cost_matters(cost, label) && !is_behind_on(each, label) &&
                (!dearest || ranking_find(cost, label)->verdict.ratio >
                                 ranking_find(dearest, label)->verdict.ratio))
                dearest = cost;
        }
    }
    if (dearest)
        sentence_price(text, analysis, dearest, label);
}

void choice_add_price(GString *text, const struct analysis *analysis, const GArray *rows)
{
    struct choice choice = choose(analysis, rows);
    g_autoptr(GPtrArray) labels = choice.labels;
    if (labels->len == 0 && choice.focus)
        g_ptr_array_add(labels, (char *)choice.focus);
    for (guint i = 0; i < labels->len; i++) {
        add_price(text, analysis, text_list_at(labels, i), VIEW_CPU);
        add_price(text, analysis, text_list_at(labels, i), VIEW_MEMORY);
    }
}
