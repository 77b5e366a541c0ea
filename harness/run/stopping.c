#include "harness/run/stopping.h"

#include "harness/run/estimate.h"
#include "harness/run/sizing.h"
#include "results/stats/ranks.h"
#include "results/stats/statistics.h"
#include "results/stats/verdict.h"
#include "workloads/tasks/value.h"

#include <math.h>

enum {
    /* Rounds need a limit, because a ratio right on the margin would never be decided. */
    EXTRA_ROUNDS_WITHOUT_BUDGET = 1000,
    /* With fewer rounds, the median has no confidence interval at the level that a verdict
     * requires. */
    FEWEST_ROUNDS = 11,
    /* If a case's headline metric needs long trials, the default budget allows at least this many
     * extra rounds. */
    EXTRA_LONG_ROUNDS = 3,
    SHORTEST_HORIZON_NS = 10000000,
};
/* Allow more rounds than the budget seems to fit, since a round may take less than its estimate. */
#define ROUNDS_SLACK 1.25
/* The default time for each case's extra rounds, if neither the user nor the suite gives a
 * budget. */
#define BUDGET_PER_CASE_NS 3e9
/* If the first rounds would take more than this share of the user's budget, the horizon is
 * shortened. */
#define FIRST_ROUNDS_SHARE 0.75
/* Both ends of a ratio's interval should lie within this factor of the ratio. A wider interval says
 * little about the size of the difference. rounds_to_be_precise allows more for a very large ratio.
 */
#define WIDEST_FACTOR 1.25

static const struct key keys[] = {
    {"margin", KEY_PERCENT, offsetof(struct stopping_rule, margin), NULL, 0, 0.5, NULL, NULL},
    {"precision", KEY_PERCENT, offsetof(struct stopping_rule, precision), NULL, 1e-4, 1, NULL,
     NULL},
    {"budget", KEY_DURATION, offsetof(struct stopping_rule, budget_ns), NULL, 1e8, 7 * 86400e9,
     NULL, NULL},
};

bool stopping_parse(const char *margin, const char *precision, const char *budget,
                    struct stopping_rule *rule, GError **error)
{
    *rule = (struct stopping_rule){.margin = VERDICT_MARGIN, .budget_from_user = budget != NULL};
    const char *texts[G_N_ELEMENTS(keys)] = {margin, precision, budget};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (texts[i] && !value_parse(&keys[i], texts[i], rule, error)) {
            g_prefix_error(error, "--");
            return false;
        }
    }
    return true;
}

static int candidates_of(const struct plan_case *plan_case, GHashTable *states)
{
    int pools = 0;
    for (guint i = 0; i < plan_case->pools->len; i++)
        pools += !pool_state_of(states, case_pool_at(plan_case, i)).unsupported;
    return MAX(pools - 1, 1);
}

static int most_rounds(const struct stopping_rule *rule, const struct plan_case *plan_case)
{
    if (!rule->budget_given)
        return MIN(plan_case->rounds + EXTRA_ROUNDS_WITHOUT_BUDGET, MAX_ROUNDS);
    /* Assume the cheapest possible round: late in a run, only two pools may still take part. */
    bool is_short = sizing_has_short_trials(plan_case);
    double cheapest_ns = INFINITY;
    for (guint i = 0; i < plan_case->pools->len; i++)
        if (!case_pool_at(plan_case, i)->unsupported)
            cheapest_ns =
                fmin(cheapest_ns, estimate_trial_ns(case_pool_at(plan_case, i), is_short));
    double round_ns = MIN(plan_case->pools->len, 2) * cheapest_ns;
    return (int)fmin(ceil(ROUNDS_SLACK * (double)rule->budget_ns / round_ns), MAX_ROUNDS);
}

static bool is_open_ended(const struct stopping_rule *rule, const struct plan_case *plan_case)
{
    return !plan_case->rounds_is_set || rule->budget_from_user || rule->precision > 0;
}

static void plan_rounds(const struct stopping_rule *rule, struct plan *plan)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        struct plan_case *plan_case = plan_case_at(plan, i);
        if (!is_open_ended(rule, plan_case))
            continue;
        int most = most_rounds(rule, plan_case);
        if (!plan_case->rounds_is_set) {
            /* Find the fewest rounds that give the median a confidence interval. */
            double risk = VERDICT_RISK / candidates_of(plan_case, NULL);
            int rounds = FEWEST_ROUNDS;
            while (ranks_of_median(rounds, rounds, MAX(rounds, most), risk) == 0)
                rounds++;
            plan_case->rounds = rounds;
        }
        plan_case->max_rounds = MAX(plan_case->rounds, most);
    }
}

static double default_extra_ns(const struct plan_case *plan_case)
{
    if (plan_case->setting.time_is_set || plan_case->traits.replays ||
        sizing_has_short_trials(plan_case))
        return BUDGET_PER_CASE_NS;
    return fmax(BUDGET_PER_CASE_NS,
                (double)(EXTRA_LONG_ROUNDS * plan_case->pools->len * plan_case->setting.time_ns));
}

void stopping_plan(struct stopping_rule *rule, int64_t suite_budget_ns, struct plan *plan)
{
    double extra_ns = 0;
    for (guint i = 0; i < plan->cases->len; i++)
        if (is_open_ended(rule, plan_case_at(plan, i)))
            extra_ns += default_extra_ns(plan_case_at(plan, i));
    bool needs_budget = extra_ns > 0 && !rule->budget_from_user && rule->precision == 0;
    if (needs_budget)
        rule->budget_ns = suite_budget_ns;
    rule->budget_given = rule->budget_ns != 0;
    plan_rounds(rule, plan);
    if (needs_budget && !rule->budget_given)
        rule->budget_ns = llround(estimate_total(plan).estimate_ns + extra_ns);
}

void stopping_fit_horizon(const struct stopping_rule *rule, struct plan *plan)
{
    const double least_gain = 1.1;
    for (double before_ns = INFINITY; rule->budget_from_user;) {
        double needed_ns = estimate_total(plan).estimate_ns;
        int64_t half_ns = plan_longest_horizon_ns(plan) / 2;
        /* Also stop if the last halving gained little: the time then goes to starting processes or
         * to gathering a percentile's samples, which a shorter horizon does not reduce. */
        if (needed_ns <= FIRST_ROUNDS_SHARE * (double)rule->budget_ns ||
            half_ns < SHORTEST_HORIZON_NS || before_ns < least_gain * needed_ns)
            return;
        before_ns = needed_ns;
        plan_limit_horizon(plan, half_ns);
        plan_rounds(rule, plan);
    }
}

void stopping_extend(struct stopping_rule *rule, int64_t elapsed_ns, int64_t more_ns,
                     struct plan *plan)
{
    rule->budget_ns = elapsed_ns + more_ns;
    rule->added_ns += more_ns;
    rule->budget_from_user = rule->budget_given = true;
    for (guint i = 0; i < plan->cases->len; i++) {
        struct plan_case *plan_case = plan_case_at(plan, i);
        plan_case->max_rounds = MAX(plan_case->max_rounds, most_rounds(rule, plan_case));
    }
}

/* Estimates the rounds still needed to narrow an interval to wanted_width; 0 if none are. An
 * interval narrows with the square root of its rounds. */
static double rounds_to_narrow(struct verdict verdict, double width, double wanted_width)
{
    if (isnan(verdict.low))
        return 1;
    double rounds = (double)verdict.pairs * (pow(width / wanted_width, 2) - 1);
    /* With few rounds, the interval spans nearly all their values, and narrows much faster than the
     * square-root rule predicts. */
    if (verdict.pairs < 2 * (size_t)FEWEST_ROUNDS)
        rounds = fmin(rounds, 3 * (double)verdict.pairs);
    return width <= wanted_width ? 0 : fmax(fmin(rounds, MAX_ROUNDS), 1);
}

static double rounds_to_be_precise(const struct stopping_rule *rule, struct verdict verdict)
{
    if (rule->precision > 0)
        return rounds_to_narrow(verdict, verdict.high - verdict.low,
                                rule->precision * (verdict.high + verdict.low));
    return rounds_to_narrow(verdict,
                            log(fmax(verdict.high / verdict.ratio, verdict.ratio / verdict.low)),
                            fmax(log(WIDEST_FACTOR), fabs(log(verdict.ratio)) / 4));
}

/* Estimates the rounds still needed for a verdict. This ignores that `compare` may withhold a
 * verdict if the pools did different work, because more rounds would not change that. */
static double rounds_to_decide(const struct stopping_rule *rule, struct verdict verdict)
{
    if (verdict.kind != VERDICT_INCONCLUSIVE)
        return 0;
    double difference = fabs(log(verdict.ratio));
    return fmax(1, rounds_to_narrow(verdict, log(verdict.high / verdict.low) / 2,
                                    fmax(difference, rule->margin - difference)));
}

struct ranked_pool {
    const struct case_pool *case_pool;
    const GArray *values;
    double median;
};

static int by_median(const void *a, const void *b)
{
    double left = ((const struct ranked_pool *)a)->median;
    double right = ((const struct ranked_pool *)b)->median;
    return (left > right) - (left < right);
}

/* The state for comparing the pools of one case by one metric. */
struct case_comparison {
    const struct stopping_rule *rule;
    struct verdict_design design;
    bool has_short_trials;
    bool is_tail_metric;
    GArray *open_pairs;
};

/* Returns the rounds that a comparison still needs, multiplied by a weight. A low weight makes the
 * comparison run sooner:
 *
 *   wide_weight             undecided, with an interval too wide to say anything
 *   1                       undecided against the baseline
 *   STOPPING_LEAST_WEIGHT   decided but imprecise; needed only for the ranking; or a tail
 *                           percentile, which the machine's stalls often keep undecided */
static double rounds_wanted(const struct case_comparison *comparison, struct verdict verdict,
                            bool with_baseline, bool alone)
{
    /* An interval that is still wide after this many rounds reflects the pools' own variation, so
     * narrowing it is not urgent. */
    enum { MANY_ROUNDS = 3 * FEWEST_ROUNDS };
    const double wide_weight = 0.1;
    bool is_open = verdict.kind == VERDICT_INCONCLUSIVE;
    double to_narrow = with_baseline ? rounds_to_be_precise(comparison->rule, verdict) : 0;
    if (is_open && to_narrow > 0 && !comparison->is_tail_metric && verdict.pairs < MANY_ROUNDS)
        return wide_weight * to_narrow;
    if (!is_open || alone)
        return STOPPING_LEAST_WEIGHT * to_narrow;
    return (with_baseline && !comparison->is_tail_metric ? 1 : STOPPING_LEAST_WEIGHT) *
           rounds_to_decide(comparison->rule, verdict);
}

/* Returns the weighted long rounds that a pair still needs. The median of the long rounds usually
 * settles within a round or two. Otherwise the pair needs enough long rounds to give a verdict
 * without the short ones. */
static double long_rounds_wanted(const struct case_comparison *comparison, const GArray *ratios,
                                 bool with_baseline)
{
    g_autoptr(GArray) long_ratios = round_values_of_length(ratios, false);
    int done = (int)long_ratios->len;
    return (with_baseline ? 1 : STOPPING_LEAST_WEIGHT) *
           (done < STOPPING_LONG_ROUNDS_TO_AGREE
                ? 1
                : MAX(comparison->design.first_look - done, done / 2));
}

/* Returns whether a tie needs more long rounds. That is so if the pair has only one or two long
 * rounds, and their ratio is far from the overall ratio. Long rounds that noisy could hide a small
 * cost. */
static bool is_doubtful_tie(const struct case_comparison *comparison, struct verdict verdict,
                            const GArray *ratios)
{
    g_autoptr(GArray) long_ratios = round_values_of_length(ratios, false);
    return verdict.kind == VERDICT_EQUIVALENT && long_ratios->len < STOPPING_LONG_ROUNDS_TO_AGREE &&
           fabs(log(quartiles_of(long_ratios).median / verdict.ratio)) >
               comparison->rule->margin / 2;
}

static void add_if_open(const struct case_comparison *comparison, struct ranked_pool pool,
                        struct ranked_pool rival, bool with_baseline)
{
    bool alone = pool.case_pool == rival.case_pool;
    g_autoptr(GArray) ratios = statistics_paired_ratios(pool.values, rival.values);
    double rounds =
        rounds_wanted(comparison, verdict_median(alone ? pool.values : ratios, comparison->design),
                      with_baseline, alone);
    struct open_pair pair = {{pool.case_pool, rival.case_pool}, .with_baseline = with_baseline};
    if (!alone && comparison->has_short_trials) {
        struct verdict verdict = verdict_paired(pool.values, rival.values, comparison->design);
        double with_long = rounds_wanted(comparison, verdict, with_baseline, alone);
        pair.awaits_long = with_long > 0 && (rounds == 0 || round_values_disagree(pool.values) ||
                                             round_values_disagree(rival.values));
        double margin = comparison->rule->margin;
        pair.is_vague = verdict.low <= 1 + margin && verdict.high > 1 + VERDICT_CERTAINTY * margin;
        rounds =
            pair.awaits_long ? long_rounds_wanted(comparison, ratios, with_baseline) : with_long;
        if (rounds == 0 && with_baseline && is_doubtful_tie(comparison, verdict, ratios)) {
            pair.awaits_long = true;
            rounds = STOPPING_LEAST_WEIGHT;
        }
    }
    pair.is_short =
        comparison->has_short_trials && !pair.awaits_long && !round_values_disagree(pool.values);
    pair.cost_ns = rounds * (estimate_trial_ns(pool.case_pool, pair.is_short) +
                             estimate_trial_ns(rival.case_pool, pair.is_short));
    if (rounds > 0)
        g_array_append_val(comparison->open_pairs, pair);
}

static void add_open_pairs(struct case_comparison comparison, const struct plan_case *plan_case,
                           GHashTable *states, enum watched figure)
{
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(struct ranked_pool));
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(states, case_pool_at(plan_case, i));
        if (!pool_state_can_run(state) || state.rounds == 0)
            continue;
        g_autoptr(GArray) counting = round_values_that_count(state.values[figure]);
        struct ranked_pool pool = {case_pool_at(plan_case, i), state.values[figure],
                                   quartiles_of(counting).median};
        g_array_append_val(running, pool);
    }
    struct ranked_pool *pools = (struct ranked_pool *)(void *)running->data;
    const struct case_pool *baseline = case_pool_at(plan_case, 0);
    bool has_baseline = running->len > 1 && pools[0].case_pool == baseline;
    for (guint i = has_baseline; i < running->len; i++)
        add_if_open(&comparison, pools[i], pools[has_baseline ? 0 : i], true);
    /* A ranking also needs each pool to be compared with its neighbours in the order of medians. */
    g_array_sort(running, by_median);
    for (guint i = 1; i < running->len; i++)
        if (pools[i].case_pool != baseline && pools[i - 1].case_pool != baseline)
            add_if_open(&comparison, pools[i], pools[i - 1], false);
}

GArray *stopping_open_pairs(const struct stopping_rule *rule, const struct plan_case *plan_case,
                            GHashTable *states)
{
    struct case_comparison comparison = {
        .rule = rule,
        /* Use the statistical parameters that `compare` will read from the file, so that both reach
         * the same verdicts. */
        .design = {candidates_of(plan_case, states), plan_case->rounds, plan_case->max_rounds,
                   rule->margin},
        .has_short_trials = sizing_has_short_trials(plan_case),
        .is_tail_metric = metric_percentile(plan_case->traits.headline) > 0,
        .open_pairs = g_array_new(FALSE, FALSE, sizeof(struct open_pair)),
    };
    add_open_pairs(comparison, plan_case, states, WATCHED_HEADLINE);
    if (comparison.is_tail_metric) {
        comparison.is_tail_metric = false;
        add_open_pairs(comparison, plan_case, states, WATCHED_MEDIAN);
    }
    return comparison.open_pairs;
}
