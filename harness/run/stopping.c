#include "harness/run/stopping.h"

#include "harness/run/order.h"
#include "results/model/result_set.h"
#include "results/stats/ranks.h"
#include "results/stats/verdict.h"
#include "workloads/tasks/value.h"

#include <math.h>

enum {
    /* A ratio that lies right on the margin would never be decided. */
    HORIZON_WITHOUT_BUDGET = 1000,
    FEWEST_ROUNDS = 11,
};
/* A round may take less than its estimate. */
#define HORIZON_SLACK 1.25
/* Beyond its first rounds, where neither the user nor the suite gives a budget. */
#define BUDGET_PER_CASE_NS 3e9
/* A verdict says little about how much if its interval reaches farther from the ratio, unless
 * the difference is far larger still. */
#define WIDEST_REACH 1.25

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
    *rule = (struct stopping_rule){.margin = VERDICT_MARGIN, .strict = budget != NULL};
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
        pools += !pool_state_of(states, plan_case->pools->pdata[i]).unsupported;
    return MAX(pools - 1, 1);
}

static int horizon_of(const struct stopping_rule *rule, const struct plan_case *plan_case)
{
    if (!rule->strict)
        return plan_case->rounds + HORIZON_WITHOUT_BUDGET;
    /* In the end, only two of the pools may be left. */
    double cheapest_ns = INFINITY;
    for (guint i = 0; i < plan_case->pools->len; i++)
        if (!((struct case_pool *)plan_case->pools->pdata[i])->unsupported)
            cheapest_ns = fmin(cheapest_ns, order_estimate_ns(plan_case->pools->pdata[i], 0));
    double round_ns = MIN(plan_case->pools->len, 2) * cheapest_ns;
    return (int)fmin(ceil(HORIZON_SLACK * (double)rule->budget_ns / round_ns), MAX_ROUNDS);
}

void stopping_plan(struct stopping_rule *rule, int64_t suite_budget_ns, int extra_trials,
                   struct plan *plan)
{
    bool asked = rule->strict || rule->precision > 0;
    int open_ended = 0;
    for (guint i = 0; i < plan->cases->len; i++) {
        struct plan_case *plan_case = plan->cases->pdata[i];
        if (plan_case->rounds_is_set && !asked)
            continue;
        open_ended++;
        int horizon = MIN(horizon_of(rule, plan_case), MAX_ROUNDS);
        if (!plan_case->rounds_is_set) {
            /* The fewest that give an interval. */
            double risk = VERDICT_RISK / candidates_of(plan_case, NULL);
            int rounds = FEWEST_ROUNDS;
            while (ranks_of_median(rounds, rounds, MAX(rounds, horizon), risk) == 0)
                rounds++;
            plan_case->rounds = rounds;
        }
        plan_case->max_rounds = MAX(plan_case->rounds, horizon);
    }
    if (open_ended && !asked)
        rule->budget_ns = suite_budget_ns
                              ? suite_budget_ns
                              : llround(order_total(plan, extra_trials, NULL).estimate_ns +
                                        open_ended * BUDGET_PER_CASE_NS);
}

/* An interval narrows with the root of its rounds. 0 if it is narrow enough already. */
static double rounds_to_narrow(struct verdict verdict, double reach, double wanted_reach)
{
    if (isnan(verdict.low))
        return 1;
    double rounds = (double)verdict.pairs * (pow(reach / wanted_reach, 2) - 1);
    /* From few rounds, the interval is nearly their range, and narrows far faster. */
    if (verdict.pairs < 2 * (size_t)FEWEST_ROUNDS)
        rounds = fmin(rounds, 3 * (double)verdict.pairs);
    return reach <= wanted_reach ? 0 : fmax(fmin(rounds, MAX_ROUNDS), 1);
}

static double rounds_to_be_precise(const struct stopping_rule *rule, struct verdict verdict)
{
    if (rule->precision > 0)
        return rounds_to_narrow(verdict, verdict.high - verdict.low,
                                rule->precision * (verdict.high + verdict.low));
    return rounds_to_narrow(verdict,
                            log(fmax(verdict.high / verdict.ratio, verdict.ratio / verdict.low)),
                            fmax(log(WIDEST_REACH), fabs(log(verdict.ratio)) / 4));
}

/* `compare` may still withhold a decided verdict, if the pools did different work. No round would
 * change that, so it is no reason to go on. */
static double rounds_to_decide(const struct stopping_rule *rule, struct verdict verdict)
{
    if (verdict.kind != VERDICT_INCONCLUSIVE)
        return 0;
    double difference = fabs(log(verdict.ratio));
    return fmax(1, rounds_to_narrow(verdict, log(verdict.high / verdict.low) / 2,
                                    fmax(difference, rule->margin - difference)));
}

struct placed_pool {
    const struct case_pool *case_pool;
    const GArray *headlines;
    double median;
};

static int by_median(const void *a, const void *b)
{
    double left = ((const struct placed_pool *)a)->median;
    double right = ((const struct placed_pool *)b)->median;
    return (left > right) - (left < right);
}

/* An interval so wide that it says nothing matters most, and then a verdict. The size of a known
 * difference, and a place in the ranking, matter least. */
static void add_if_open(GArray *pairs, const struct stopping_rule *rule,
                        struct verdict_design design, struct placed_pool pool,
                        struct placed_pool rival, bool with_baseline)
{
    const double wide_weight = 0.1, least_weight = 8;
    bool alone = pool.case_pool == rival.case_pool;
    struct verdict verdict = alone ? verdict_median(pool.headlines, design)
                                   : verdict_paired(pool.headlines, rival.headlines, design);
    double weight = verdict.kind == VERDICT_INCONCLUSIVE ? wide_weight : least_weight;
    double rounds = with_baseline ? weight * rounds_to_be_precise(rule, verdict) : 0;
    if (rounds == 0 && !alone)
        rounds = (with_baseline ? 1 : least_weight) * rounds_to_decide(rule, verdict);
    double round_ns = order_estimate_ns(pool.case_pool, 0) + order_estimate_ns(rival.case_pool, 0);
    struct open_pair pair = {{pool.case_pool, rival.case_pool}, with_baseline, rounds * round_ns};
    if (rounds > 0)
        g_array_append_val(pairs, pair);
}

GArray *stopping_open_pairs(const struct stopping_rule *rule, const struct plan_case *plan_case,
                            GHashTable *states)
{
    /* The design that `compare` will find in the file, so that both reach the same verdicts. */
    struct verdict_design design = {candidates_of(plan_case, states), plan_case->rounds,
                                    plan_case->max_rounds, rule->margin};
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(struct placed_pool));
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(states, plan_case->pools->pdata[i]);
        if (pool_state_can_run(state) && state.rounds > 0)
            g_array_append_vals(running,
                                &(struct placed_pool){plan_case->pools->pdata[i], state.headlines,
                                                      quartiles_of(state.headlines).median},
                                1);
    }
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct open_pair));
    struct placed_pool *pools = (struct placed_pool *)(void *)running->data;
    const struct case_pool *baseline = plan_case->pools->pdata[0];
    bool has_baseline = running->len > 1 && pools[0].case_pool == baseline;
    for (guint i = has_baseline; i < running->len; i++)
        add_if_open(pairs, rule, design, pools[i], pools[has_baseline ? 0 : i], true);
    design.candidates = design.candidates * (design.candidates + 1) / 2; /* As for a ranking. */
    g_array_sort(running, by_median);
    for (guint i = 1; i < running->len; i++)
        if (pools[i].case_pool != baseline && pools[i - 1].case_pool != baseline)
            add_if_open(pairs, rule, design, pools[i], pools[i - 1], false);
    return pairs;
}
