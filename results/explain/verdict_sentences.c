#include "results/explain/verdict_sentences.h"

#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/likely_causes.h"
#include "results/explain/titles.h"

#include <math.h>

/* Up to this many comparisons are each named, with an interval. More are summarised. */
enum { FEW = 3 };

/* Holds the comparison of two pools on one case. */
struct bout {
    const struct compared_case *each;
    const struct compared_pool *pool, *rival;
    struct verdict verdict;
};

enum outcome { WIN, LOSS, TIE, UNDECIDED, WITHHELD };

static enum outcome outcome_of(struct bout bout)
{
    if (bout.verdict.withheld)
        return WITHHELD;
    if (!verdict_differs(bout.verdict))
        return bout.verdict.kind == VERDICT_EQUIVALENT ? TIE : UNDECIDED;
    bool wants_higher = bout.each->metric.goal == METRIC_HIGHER;
    return (bout.verdict.kind == VERDICT_HIGHER) == wants_higher ? WIN : LOSS;
}

/* Returns the duel's cases (struct bout) that have this outcome. */
static GArray *bouts_with(struct duel duel, enum outcome outcome)
{
    GArray *bouts = g_array_new(FALSE, FALSE, sizeof(struct bout));
    for (guint i = 0; i < duel.cases->len; i++) {
        const struct compared_case *each = compared_case_at(duel.cases, i);
        struct bout bout = {each, compared_case_find(each, duel.pool),
                            compared_case_find(each, duel.rival), verdict_none};
        bout.verdict = compared_case_verdict(each, bout.pool, bout.rival);
        if (!isnan(bout.verdict.ratio) && outcome_of(bout) == outcome)
            g_array_append_val(bouts, bout);
    }
    return bouts;
}

static guint count_with(struct duel duel, enum outcome outcome)
{
    g_autoptr(GArray) bouts = bouts_with(duel, outcome);
    return bouts->len;
}

static guint count_slight(struct duel duel, enum outcome outcome)
{
    g_autoptr(GArray) bouts = bouts_with(duel, outcome);
    guint count = 0;
    for (guint i = 0; i < bouts->len; i++)
        count += verdict_may_be_slight(g_array_index(bouts, struct bout, i).verdict,
                                       duel.analysis->margin);
    return count;
}

struct duel_score duel_score(struct duel duel)
{
    return (struct duel_score){count_with(duel, WIN),      count_with(duel, LOSS),
                               count_with(duel, TIE),      count_with(duel, UNDECIDED),
                               count_with(duel, WITHHELD), count_slight(duel, WIN),
                               count_slight(duel, LOSS)};
}

static guint total_of(struct duel_score score)
{
    return score.wins + score.losses + score.ties + score.undecided + score.withheld;
}

void sentence_score(GString *text, struct duel duel)
{
    struct duel_score score = duel_score(duel);
    if (score.wins + score.losses == 0)
        return;
    bool ranks = compared_case_at(duel.cases, 0)->metric.goal != METRIC_NEITHER;
    const char *better = ranks ? "better" : "lower", *worse = ranks ? "worse" : "higher";
    g_string_append_printf(text, "%s%s is %s than %s in %u of ", text->len ? " " : "", duel.pool,
                           score.wins ? better : worse, duel.rival,
                           score.wins ? score.wins : score.losses);
    text_append_count(text, total_of(score), duel.analysis->old ? "row" : "case");
    if (score.wins && score.losses)
        g_string_append_printf(text, ", and %s in %u", worse, score.losses);
    g_string_append_c(text, '.');
}

/* Appends "takes 2.4 times as long as steal" or "uses 1.4 times the CPU time of jdk8". Without a
 * rival, the last two words are left out. */
static void append_excess(GString *text, const struct compared_case *each, bool plural,
                          const char *times, const char *rival)
{
    const char *metric = title_of_metric(each), *ending = plural ? "" : "s";
    bool is_time = g_str_equal(metric, "time");
    /* Where small figures are raised to a floor, the true ratio may be larger. */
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

static void append_doubt(GString *text, struct verdict verdict, double margin, const char *which)
{
    if (verdict_may_be_slight(verdict, margin))
        g_string_append_printf(text, ", though the %s gap may be under %g%%", which, 100 * margin);
}

static void start_with_place(GString *text, const struct analysis *analysis, struct bout bout)
{
    g_autofree char *place = title_as_place(analysis, bout.each, bout.pool->policy);
    text_start_sentence(text, place);
}

static void append_cause(GString *text, struct bout bout)
{
    g_autofree char *cause = causes_describe(bout.each, bout.pool, bout.rival, 1);
    if (*cause)
        g_string_append_printf(text, " The likely cause: %s.", cause);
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

/* The pool with the higher figure is the subject, so that the ratio is over 1. */
static void append_difference(GString *text, const struct analysis *analysis, struct bout bout,
                              bool with_interval)
{
    if (bout.verdict.ratio < 1)
        bout = (struct bout){bout.each, bout.rival, bout.pool, verdict_invert(bout.verdict)};
    start_with_place(text, analysis, bout);
    g_string_append_printf(text, ", %s ", bout.pool->label);
    if (isinf(bout.verdict.ratio)) {
        g_autofree char *value = metric_format(bout.each->metric.unit, bout.pool->value.median);
        g_string_append_printf(text, "has %s of %s, and %s none.", value,
                               title_of_metric(bout.each), bout.rival->label);
        return;
    }
    g_autofree char *times = units_short_ratio(bout.verdict.ratio);
    append_excess(text, bout.each, false, times, bout.rival->label);
    g_autofree char *interval = format_interval(bout.verdict);
    if (with_interval)
        g_string_append_printf(text, " (%s)", interval);
    append_doubt(text, bout.verdict, analysis->margin, "true");
    if (bout.pool->few_samples || bout.rival->few_samples)
        g_string_append(text, ", from too few samples");
    g_string_append_c(text, '.');
    append_cause(text, bout);
}

static int largest_first(const void *left, const void *right)
{
    double a = fabs(log(((const struct bout *)left)->verdict.ratio));
    double b = fabs(log(((const struct bout *)right)->verdict.ratio));
    return (a < b) - (a > b);
}

void sentence_differences(GString *text, struct duel duel, guint most)
{
    bool few = total_of(duel_score(duel)) <= FEW;
    for (enum outcome outcome = WIN; outcome <= LOSS; outcome++) {
        g_autoptr(GArray) bouts = bouts_with(duel, outcome);
        g_array_sort(bouts, largest_first);
        /* If there are many cases, describe only one for each topic, to avoid repetition. */
        bool told[TOPICS] = {false};
        for (guint i = 0, count = 0; i < bouts->len && count < most; i++) {
            struct bout bout = g_array_index(bouts, struct bout, i);
            if (told[bout.each->topic] && !few)
                continue;
            told[bout.each->topic] = true;
            append_difference(text, duel.analysis, bout, few);
            count++;
        }
    }
}

void sentence_against_baseline(GString *text, const struct analysis *analysis,
                               const struct compared_pool *pool)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_add(cases, (void *)pool->each);
    sentence_differences(text, (struct duel){analysis, pool->label, pool->against->label, cases},
                         1);
}

/* Returns a phrase such as "on 1 us tasks" or "in median latency at 35% load". */
static char *describe_bout(const struct analysis *analysis, struct bout bout)
{
    g_autofree char *place = title_as_place(analysis, bout.each, bout.pool->policy);
    const char *metric = title_of_metric(bout.each);
    return g_str_equal(metric, "time") ? g_steal_pointer(&place)
                                       : g_strdup_printf("in %s %s", metric, place);
}

static void append_ties(GString *text, struct duel duel, const char *subject)
{
    g_autoptr(GArray) ties = bouts_with(duel, TIE);
    if (ties->len == 0)
        return;
    g_string_append_printf(text, "%s%s tie, within %g%%, ", text->len ? " " : "", subject,
                           100 * duel.analysis->margin);
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    guint named = ties->len <= FEW ? ties->len : FEW - 1;
    for (guint i = 0; i < named; i++)
        g_ptr_array_add(places, describe_bout(duel.analysis, g_array_index(ties, struct bout, i)));
    if (named < ties->len)
        g_ptr_array_add(places, g_strdup_printf("in %u more comparisons", ties->len - named));
    text_append_list(text, places, "and");
    g_string_append_c(text, '.');
}

static void append_undecided(GString *text, struct duel duel, const char *subject, bool few)
{
    g_autoptr(GArray) open = bouts_with(duel, UNDECIDED);
    few &= open->len == 1 || (open->len && !isnan(g_array_index(open, struct bout, 0).verdict.low));
    if (open->len && !few) {
        g_string_append_printf(text, "%s%s cannot yet be told apart in ", text->len ? " " : "",
                               subject);
        text_append_count(text, open->len, "comparison");
        g_string_append_c(text, '.');
    }
    for (guint i = 0; i < open->len && few; i++) {
        struct bout bout = g_array_index(open, struct bout, i);
        g_autofree char *where = describe_bout(duel.analysis, bout);
        g_autofree char *interval = format_interval(bout.verdict);
        g_string_append_printf(text, "%s%s cannot yet be told apart %s: ", text->len ? " " : "",
                               i ? "They" : subject, where);
        if (isnan(bout.verdict.low))
            g_string_append(text, "there are too few rounds.");
        else
            g_string_append_printf(text, "the figure of %s is %s times that of %s.", duel.pool,
                                   interval, duel.rival);
    }
}

static void append_withheld(GString *text, struct duel duel, const char *subject)
{
    g_autoptr(GArray) withheld = bouts_with(duel, WITHHELD);
    if (withheld->len == 0)
        return;
    struct bout first = g_array_index(withheld, struct bout, 0);
    g_autofree char *place = title_as_place(duel.analysis, first.each, NULL);
    g_string_append_printf(text, "%s%s cannot be compared %s", text->len ? " " : "", subject,
                           place);
    const char *why = first.pool->against == first.rival ? first.pool->mismatch : NULL;
    if (why)
        g_string_append_printf(text, " (%s)", why);
    guint more = 0;
    for (guint i = 1; i < withheld->len; i++)
        more += g_array_index(withheld, struct bout, i).each->name !=
                g_array_index(withheld, struct bout, i - 1).each->name;
    if (more)
        text_append_count(g_string_append(text, ", or in "), more,
                          duel.analysis->old ? "more row" : "more case");
    g_string_append_c(text, '.');
}

void sentence_rest(GString *text, struct duel duel)
{
    struct duel_score score = duel_score(duel);
    g_autofree char *both = g_strdup_printf("%s and %s", duel.pool, duel.rival);
    guint named = score.wins + score.losses;
    append_ties(text, duel, named ? "They" : both);
    named += score.ties;
    append_undecided(text, duel, named ? "They" : both, total_of(score) <= FEW);
    append_withheld(text, duel, named + score.undecided ? "They" : both);
}

/* Says how far the pools of `rest` (struct ranked_pool, nearest first) are behind the leader. */
static void append_behind(GString *text, const struct ranking *ranking, const GPtrArray *rest)
{
    const struct ranked_pool *nearest = rest->pdata[0], *last = rest->pdata[rest->len - 1];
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
    append_doubt(text, nearest->verdict, each->design.margin, rest->len > 1 ? "nearest" : "true");
}

void sentence_ranking(GString *text, const char *place, const struct ranking *ranking,
                      const char *spotlight)
{
    if (ranking->pool_count < 2)
        return;
    const struct ranked_pool *lit = spotlight ? ranking_find(ranking, spotlight) : NULL;
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    bool tied = true;
    for (size_t i = 0; i < ranking->pool_count; i++) {
        struct ranked_pool *pool = &ranking->pools[i];
        tied &= pool->place != PLACE_UNDECIDED;
        if (pool->place != PLACE_BEHIND)
            g_ptr_array_add(leaders, (char *)pool->label);
        else if (pool == lit || !lit || lit->place != PLACE_BEHIND)
            g_ptr_array_add(rest, pool);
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
    if (rest->len == 0)
        g_string_append_printf(text, tied ? " tie in %s" : " cannot yet be told apart in %s",
                               title_of_metric(ranking_case(ranking, 0)));
    else
        append_behind(g_string_append(text, leaders->len == 1 ? " leads"
                                            : tied            ? " tie for the lead"
                                                              : ""),
                      ranking, rest);
    g_string_append_c(text, '.');
}

void sentence_cause(GString *text, const struct ranking *ranking, const char *label)
{
    const struct compared_case *each = ranking_case(ranking, 0);
    append_cause(text, (struct bout){each, compared_case_find(each, label),
                                     compared_case_find(each, ranking->leader), verdict_none});
}

/* Appends "at 35% load, steal uses 1.4 times the CPU time of jdk8". */
static void append_distance(GString *text, const struct analysis *analysis,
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

void sentence_price(GString *text, const struct analysis *analysis, const struct ranking *ranking,
                    const char *label)
{
    append_distance(g_string_append(text, " But "), analysis, ranking, label);
    g_string_append_c(text, '.');
}

void sentence_doubt(GString *text, const struct analysis *analysis, const struct ranking *ranking,
                    const char *label)
{
    append_distance(g_string_append(text, " One doubt remains: "), analysis, ranking, label);
    g_string_append(text, ", which may be noise.");
}

void sentence_creation(GString *text, const struct task_sizes *sizes)
{
    static const char *const outcomes[] = {
        [CROSSOVER_NEVER] = "over @% slower than @ even with tasks of",
        [CROSSOVER_WITHIN] = "within @% of @ once tasks take about",
        [CROSSOVER_ALWAYS] = "at most @% slower than @ at every size measured, down to"};
    if (!sizes || isnan(sizes->creation.work_ns))
        return;
    g_auto(GStrv) words = g_strsplit(outcomes[sizes->creation.found], "@", 3);
    g_autofree char *work = units_duration(sizes->creation.work_ns);
    g_string_append_printf(text, "%s%s %s %s%g%s%s%s %s", text->len ? " " : "", sizes->creating,
                           sizes->creation_is_shown ? "is" : "seems to be", words[0],
                           100 * TASK_SIZE_CREATION_MARGIN, words[1], sizes->label, words[2], work);
    if (sizes->creating_has_more_cpus)
        g_string_append(text, ", although it could use more CPUs");
    g_string_append(text, sizes->creation_is_shown ? "." : ", but more rounds must confirm that.");
}

void sentence_measured(GString *text, struct duel duel, const struct compared_case *each)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (void *)each);
    duel.cases = alone;
    sentence_differences(text, duel, 1);
    sentence_rest(text, duel);
    g_autoptr(GArray) ties = bouts_with(duel, TIE);
    if (ties->len == 0)
        return;
    struct verdict verdict = g_array_index(ties, struct bout, 0).verdict;
    g_autofree char *interval = format_interval(verdict);
    g_string_append_printf(text, " The ratio of %s to %s is %.2f (%s).", duel.pool, duel.rival,
                           verdict.ratio, interval);
}

void sentence_range(GString *text, struct duel duel)
{
    struct duel_score score = duel_score(duel);
    if (total_of(score) < 2)
        return;
    if (score.ties == total_of(score)) {
        g_string_append_printf(text, " They tie in each of the %u cases of this kind.", score.ties);
        return;
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    if (score.wins)
        g_ptr_array_add(parts, g_strdup_printf("%s is better in %u", duel.pool, score.wins));
    if (score.losses)
        g_ptr_array_add(parts, g_strdup_printf("%s is better in %u", duel.rival, score.losses));
    if (score.ties)
        g_ptr_array_add(parts, g_strdup_printf("they tie in %u", score.ties));
    if (score.undecided + score.withheld)
        g_ptr_array_add(
            parts, g_strdup_printf("the run cannot tell in %u", score.undecided + score.withheld));
    g_string_append_printf(text, " Of the %u cases of this kind, ", total_of(score));
    text_append_list(text, parts, "and");
    g_string_append_c(text, '.');
}
