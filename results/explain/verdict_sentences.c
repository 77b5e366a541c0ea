#include "results/explain/verdict_sentences.h"

#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/likely_causes.h"
#include "results/explain/titles.h"

#include <math.h>

/* Up to FEW comparisons are described one by one, with their intervals. More are summarised. */
enum { FEW = 3 };

enum outcome { WIN, LOSS, TIE, UNDECIDED, WITHHELD, NO_RATIO };

/* Two pools on one case. */
struct comparison {
    const struct compared_case *each;
    const struct compared_pool *pool, *rival;
    struct verdict verdict;
    enum outcome outcome;
};

static enum outcome outcome_of(struct verdict verdict, enum metric_goal goal)
{
    if (isnan(verdict.ratio))
        return NO_RATIO;
    if (verdict.withheld)
        return WITHHELD;
    if (!verdict_differs(verdict))
        return verdict.kind == VERDICT_EQUIVALENT ? TIE : UNDECIDED;
    return (verdict.kind == VERDICT_HIGHER) == (goal == METRIC_HIGHER) ? WIN : LOSS;
}

static struct comparison compare_on(const struct compared_case *each, const char *label,
                                    const char *rival)
{
    struct comparison one = {each, compared_case_find(each, label),
                             .rival = compared_case_find(each, rival)};
    one.verdict = compared_case_verdict(each, one.pool, one.rival);
    one.outcome = outcome_of(one.verdict, each->metric.goal);
    return one;
}

/* Returns a struct comparison for each of the pair's cases that has this outcome. */
static GArray *comparisons_with(struct pool_pair pair, enum outcome outcome)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct comparison));
    for (guint i = 0; i < pair.cases->len; i++) {
        struct comparison one = compare_on(compared_case_at(pair.cases, i), pair.pool, pair.rival);
        if (one.outcome == outcome)
            g_array_append_val(found, one);
    }
    return found;
}

static struct comparison comparison_at(const GArray *comparisons, guint index)
{
    return g_array_index(comparisons, struct comparison, index);
}

struct pair_score pair_score(struct pool_pair pair)
{
    guint all[NO_RATIO + 1] = {0}, slight[NO_RATIO + 1] = {0};
    for (guint i = 0; i < pair.cases->len; i++) {
        struct comparison one = compare_on(compared_case_at(pair.cases, i), pair.pool, pair.rival);
        all[one.outcome]++;
        slight[one.outcome] += verdict_may_be_slight(one.verdict, pair.analysis->margin);
    }
    return (struct pair_score){all[WIN],       all[LOSS],     all[TIE],
                               all[UNDECIDED], all[WITHHELD], pair.cases->len - all[NO_RATIO],
                               slight[WIN],    slight[LOSS]};
}

void sentence_score(GString *text, struct pool_pair pair)
{
    struct pair_score score = pair_score(pair);
    if (score.wins + score.losses == 0)
        return;
    bool ranks = compared_case_at(pair.cases, 0)->metric.goal != METRIC_NEITHER;
    const char *better = ranks ? "better" : "lower", *worse = ranks ? "worse" : "higher";
    text_append_words(text, "%s is %s than %s in %u of ", pair.pool, score.wins ? better : worse,
                      pair.rival, score.wins ? score.wins : score.losses);
    text_append_count(text, score.total, pair.analysis->old ? "row" : "case");
    if (score.wins && score.losses)
        g_string_append_printf(text, ", and %s in %u", worse, score.losses);
    g_string_append_c(text, '.');
}

/* Appends "takes 2.4 times as long as steal" or "uses 1.4 times the CPU time of jdk8". If `rival`
 * is NULL, the last two words are left out. */
static void append_excess(GString *text, const struct compared_case *each, bool plural,
                          const char *times, const char *rival)
{
    const char *metric = title_of_metric(each), *ending = plural ? "" : "s";
    bool is_time = g_str_equal(metric, "time");
    /* If the metric has a floor, the smaller figure may have been raised to it, so the true ratio
     * may be larger. */
    const char *bound =
        isnan(compared_floor(each->pools->result, each->metric.name)) ? "" : "at least ";
    if (is_time)
        g_string_append_printf(text, "take%s %s times as long", ending, times);
    else if (g_str_equal(metric, "CPU time") || each->metric.unit == METRIC_BYTES)
        g_string_append_printf(text, "use%s %s%s times the %s", ending, bound, times, metric);
    else
        g_string_append_printf(text, "%s %s%s times the %s", plural ? "have" : "has", bound, times,
                               metric);
    if (rival)
        g_string_append_printf(text, " %s %s", is_time ? "as" : "of", rival);
}

static void append_if_slight(GString *text, struct verdict verdict, double margin,
                             const char *which)
{
    if (verdict_may_be_slight(verdict, margin))
        g_string_append_printf(text, ", though the %s gap may be under %g%%", which, 100 * margin);
}

/* Formats an interval, as in "0.88 to 1.55". An interval needs more digits than its ratio. */
static char *format_interval(struct verdict verdict)
{
    g_autofree char *low = verdict.low < 10 && verdict.low >= 0.01
                               ? g_strdup_printf("%.2f", verdict.low)
                               : units_short_ratio(verdict.low);
    g_autofree char *high =
        verdict.high < 10 ? g_strdup_printf("%.2f", verdict.high) : units_short_ratio(verdict.high);
    return g_strconcat(low, " to ", high, NULL);
}

/* Describes one difference. The pool with the higher figure is the subject of the sentence, so that
 * the ratio is over 1. */
static void append_difference(GString *text, const struct analysis *analysis, struct comparison one,
                              bool with_interval)
{
    if (one.verdict.ratio < 1)
        one = compare_on(one.each, one.rival->label, one.pool->label);
    g_autofree char *place = title_as_place(analysis, one.each, one.pool->policy);
    text_start_sentence(text, place);
    g_string_append_printf(text, ", %s ", one.pool->label);
    if (isinf(one.verdict.ratio)) {
        g_autofree char *value = metric_format(one.each->metric.unit, one.pool->value.median);
        g_string_append_printf(text, "has %s of %s, and %s none.", value, title_of_metric(one.each),
                               one.rival->label);
        return;
    }
    g_autofree char *times = units_short_ratio(one.verdict.ratio);
    append_excess(text, one.each, false, times, one.rival->label);
    g_autofree char *interval = format_interval(one.verdict);
    if (with_interval)
        g_string_append_printf(text, " (%s)", interval);
    append_if_slight(text, one.verdict, analysis->margin, "true");
    if (one.pool->few_samples || one.rival->few_samples)
        g_string_append(text, ", from too few samples");
    g_string_append_c(text, '.');
    causes_append_likeliest(text, one.each, one.pool, one.rival);
}

static int largest_first(const void *left, const void *right)
{
    double a = fabs(log(((const struct comparison *)left)->verdict.ratio));
    double b = fabs(log(((const struct comparison *)right)->verdict.ratio));
    return (a < b) - (a > b);
}

void sentence_differences(GString *text, struct pool_pair pair, guint most)
{
    bool few = pair_score(pair).total <= FEW;
    for (enum outcome outcome = WIN; outcome <= LOSS; outcome++) {
        g_autoptr(GArray) found = comparisons_with(pair, outcome);
        g_array_sort(found, largest_first);
        /* If there are many cases, describe only one for each topic, to avoid repetition. */
        bool described[TOPICS] = {false};
        for (guint i = 0, count = 0; i < found->len && count < most; i++) {
            struct comparison one = comparison_at(found, i);
            if (described[one.each->topic] && !few)
                continue;
            described[one.each->topic] = true;
            append_difference(text, pair.analysis, one, few);
            count++;
        }
    }
}

void sentence_against_baseline(GString *text, const struct analysis *analysis,
                               const struct compared_pool *pool)
{
    struct comparison one = compare_on(pool->each, pool->label, pool->against->label);
    if (verdict_differs(one.verdict))
        append_difference(text, analysis, one, true);
}

/* Returns a phrase such as "on 1 us tasks" or "in median latency at 35% load". */
static char *describe_place(const struct analysis *analysis, struct comparison one)
{
    g_autofree char *place = title_as_place(analysis, one.each, one.pool->policy);
    const char *metric = title_of_metric(one.each);
    return g_str_equal(metric, "time") ? g_steal_pointer(&place)
                                       : g_strdup_printf("in %s %s", metric, place);
}

static void append_ties(GString *text, struct pool_pair pair, const char *subject)
{
    g_autoptr(GArray) ties = comparisons_with(pair, TIE);
    if (ties->len == 0)
        return;
    text_append_words(text, "%s tie, within %g%%, ", subject, 100 * pair.analysis->margin);
    g_autoptr(GPtrArray) places = text_list_new();
    guint named = ties->len <= FEW ? ties->len : FEW - 1;
    for (guint i = 0; i < named; i++)
        g_ptr_array_add(places, describe_place(pair.analysis, comparison_at(ties, i)));
    if (named < ties->len)
        text_list_addf(places, "in %u more comparisons", ties->len - named);
    text_append_list(text, places, "and");
    g_string_append_c(text, '.');
}

static void append_undecided(GString *text, struct pool_pair pair, const char *subject, bool few)
{
    g_autoptr(GArray) open = comparisons_with(pair, UNDECIDED);
    few &= open->len == 1 || (open->len && !isnan(comparison_at(open, 0).verdict.low));
    if (open->len && !few) {
        text_append_words(text, "%s cannot yet be told apart in ", subject);
        text_append_count(text, open->len, "comparison");
        g_string_append_c(text, '.');
    }
    for (guint i = 0; i < open->len && few; i++) {
        struct comparison one = comparison_at(open, i);
        g_autofree char *where = describe_place(pair.analysis, one);
        g_autofree char *interval = format_interval(one.verdict);
        text_append_words(text, "%s cannot yet be told apart %s: ", i ? "They" : subject, where);
        if (isnan(one.verdict.low))
            g_string_append(text, "there are too few rounds.");
        else
            g_string_append_printf(text, "the figure of %s is %s times that of %s.", pair.pool,
                                   interval, pair.rival);
    }
}

static void append_withheld(GString *text, struct pool_pair pair, const char *subject)
{
    g_autoptr(GArray) withheld = comparisons_with(pair, WITHHELD);
    if (withheld->len == 0)
        return;
    struct comparison first = comparison_at(withheld, 0);
    g_autofree char *place = title_as_place(pair.analysis, first.each, NULL);
    text_append_words(text, "%s cannot be compared %s", subject, place);
    const char *why = first.pool->against == first.rival ? first.pool->mismatch : NULL;
    if (why)
        g_string_append_printf(text, " (%s)", why);
    guint more = 0;
    for (guint i = 1; i < withheld->len; i++)
        more += comparison_at(withheld, i).each->name != comparison_at(withheld, i - 1).each->name;
    if (more)
        text_append_count(g_string_append(text, ", or in "), more,
                          pair.analysis->old ? "more row" : "more case");
    g_string_append_c(text, '.');
}

void sentence_rest(GString *text, struct pool_pair pair)
{
    struct pair_score score = pair_score(pair);
    g_autofree char *both = g_strdup_printf("%s and %s", pair.pool, pair.rival);
    guint named = score.wins + score.losses;
    append_ties(text, pair, named ? "They" : both);
    named += score.ties;
    append_undecided(text, pair, named ? "They" : both, score.total <= FEW);
    append_withheld(text, pair, named + score.undecided ? "They" : both);
}

/* Says how far the pools in `rest` (struct ranked_pool, nearest first) are behind the leader. */
static void append_behind(GString *text, const struct ranking *ranking, const GArray *rest)
{
    const struct ranked_pool *nearest = (struct ranked_pool *)rest->data,
                             *last = nearest + rest->len - 1;
    const struct compared_case *each = ranking_case(ranking, 0);
    if (!isfinite(last->verdict.ratio))
        return;
    g_autofree char *from = units_short_ratio(nearest->verdict.ratio);
    g_autofree char *to = units_short_ratio(last->verdict.ratio);
    g_autofree char *times =
        g_str_equal(from, to) ? g_strdup(to) : g_strconcat(from, " to ", to, NULL);
    g_string_append_printf(text, ", and %s ", rest->len == 1 ? last->label : "the others");
    if (each->metric.goal == METRIC_HIGHER)
        g_string_append_printf(text, "%s %s times behind in %s", rest->len == 1 ? "is" : "are",
                               times, title_of_metric(each));
    else
        append_excess(text, each, rest->len > 1, times, NULL);
    append_if_slight(text, nearest->verdict, each->design.margin,
                     rest->len > 1 ? "nearest" : "true");
}

void sentence_ranking(GString *text, const char *place, const struct ranking *ranking,
                      const char *spotlight)
{
    if (ranking->pool_count < 2)
        return;
    const struct ranked_pool *named = spotlight ? ranking_find(ranking, spotlight) : NULL;
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(struct ranked_pool));
    bool tied = true;
    for (size_t i = 0; i < ranking->pool_count; i++) {
        struct ranked_pool *pool = &ranking->pools[i];
        tied &= pool->place != PLACE_UNDECIDED;
        if (pool->place != PLACE_BEHIND)
            g_ptr_array_add(leaders, (char *)pool->label);
        else if (pool == named || !named || named->place != PLACE_BEHIND)
            g_array_append_vals(rest, pool, 1);
    }
    if (leaders->len == 0)
        return; /* There is no leader, because the pools beat each other in a cycle. */
    text_start_sentence(text, place);
    g_string_append(text, ", ");
    if (rest->len && leaders->len > 1 && !tied)
        g_string_append(text, "the lead is undecided among ");
    if (rest->len == 0 && leaders->len > FEW)
        g_string_append(text, "the pools");
    else
        text_append_list(text, leaders, "and");
    if (rest->len && tied && leaders->len > 1)
        g_string_append(text, " tie for the lead");
    else if (rest->len && leaders->len == 1)
        g_string_append(text, " leads");
    if (rest->len)
        append_behind(text, ranking, rest);
    else
        g_string_append_printf(text, tied ? " tie in %s" : " cannot yet be told apart in %s",
                               title_of_metric(ranking_case(ranking, 0)));
    g_string_append_c(text, '.');
}

void sentence_behind_leader(GString *text, const struct analysis *analysis,
                            const struct ranking *ranking, const char *label)
{
    const struct compared_case *each = ranking_case(ranking, 0);
    g_autofree char *place = title_as_place(analysis, each, ranking->policy);
    g_autofree char *times = units_short_ratio(ranking_find(ranking, label)->verdict.ratio);
    g_string_append_printf(text, "%s, %s ", place, label);
    if (each->metric.goal == METRIC_HIGHER)
        g_string_append_printf(text, "is %s times behind %s in %s", times, ranking->leader,
                               title_of_metric(each));
    else
        append_excess(text, each, false, times, ranking->leader);
}

void sentence_creation(GString *text, const struct task_sizes *sizes)
{
    static const struct {
        const char *bound, *relation, *size;
    } words[] = {
        [CROSSOVER_NEVER] = {"over", "slower than", "even with tasks of"},
        [CROSSOVER_WITHIN] = {"within", "of", "once tasks take about"},
        [CROSSOVER_ALWAYS] = {"at most", "slower than", "at every size measured, down to"},
    };
    if (!sizes || isnan(sizes->creation.work_ns))
        return;
    size_t found = sizes->creation.found;
    g_autofree char *work = units_duration(sizes->creation.work_ns);
    text_append_words(text, "%s %s %s %g%% %s %s %s %s", sizes->creating,
                      sizes->creation_is_shown ? "is" : "seems to be", words[found].bound,
                      100 * TASK_SIZE_CREATION_MARGIN, words[found].relation, sizes->label,
                      words[found].size, work);
    if (sizes->creating_has_more_cpus)
        g_string_append(text, ", although it could use more CPUs");
    g_string_append(text, sizes->creation_is_shown ? "." : ", but more rounds must confirm that.");
}

void sentence_measured(GString *text, struct pool_pair pair, const struct compared_case *each)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (void *)each);
    pair.cases = alone;
    sentence_differences(text, pair, 1);
    sentence_rest(text, pair);
    struct comparison one = compare_on(each, pair.pool, pair.rival);
    g_autofree char *interval = format_interval(one.verdict);
    if (one.outcome == TIE)
        text_append_words(text, "The ratio of %s to %s is %.2f (%s).", pair.pool, pair.rival,
                          one.verdict.ratio, interval);
}

void sentence_range(GString *text, struct pool_pair pair)
{
    struct pair_score score = pair_score(pair);
    if (score.total < 2)
        return;
    if (score.ties == score.total) {
        g_string_append_printf(text, " They tie in each of the %u cases of this kind.", score.ties);
        return;
    }
    g_autoptr(GPtrArray) parts = text_list_new();
    if (score.wins)
        text_list_addf(parts, "%s is better in %u", pair.pool, score.wins);
    if (score.losses)
        text_list_addf(parts, "%s is better in %u", pair.rival, score.losses);
    if (score.ties)
        text_list_addf(parts, "they tie in %u", score.ties);
    if (score.undecided + score.withheld)
        text_list_addf(parts, "the run cannot tell in %u", score.undecided + score.withheld);
    g_string_append_printf(text, " Of the %u cases of this kind, ", score.total);
    text_append_list(text, parts, "and");
    g_string_append_c(text, '.');
}
