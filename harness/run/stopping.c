#include "harness/run/stopping.h"

#include "harness/run/order.h"
#include "results/stats/verdict.h"
#include "workloads/tasks/value.h"

#include <math.h>

/* A ratio that lies right on the margin would never be decided. */
enum { HORIZON_WITHOUT_BUDGET = 500 };
/* A round may take less than its estimate. */
#define HORIZON_SLACK 1.25

static const struct key keys[] = {
    {"precision", KEY_PERCENT, offsetof(struct stopping_rule, precision), NULL, 1e-4, 1, NULL,
     NULL},
    {"budget", KEY_DURATION, offsetof(struct stopping_rule, budget_ns), NULL, 1e8, 7 * 86400e9,
     NULL, NULL},
};

bool stopping_parse(const char *precision, const char *budget, struct stopping_rule *rule,
                    GError **error)
{
    bool parsed = (!precision || value_parse(&keys[0], precision, rule, error)) &&
                  (!budget || value_parse(&keys[1], budget, rule, error));
    if (!parsed)
        g_prefix_error(error, "--");
    return parsed;
}

void stopping_set_horizons(const struct stopping_rule *rule, struct plan *plan)
{
    for (guint i = 0; i < plan->cases->len && (rule->precision > 0 || rule->budget_ns); i++) {
        struct plan_case *plan_case = plan->cases->pdata[i];
        double round_ns = 0;
        for (guint j = 0; j < plan_case->pools->len; j++)
            if (!((struct case_pool *)plan_case->pools->pdata[j])->unsupported)
                round_ns += order_estimate_ns(plan_case->pools->pdata[j], 0);
        double horizon = rule->budget_ns ? HORIZON_SLACK * (double)rule->budget_ns / round_ns
                                         : plan_case->rounds + HORIZON_WITHOUT_BUDGET;
        plan_case->max_rounds = MAX(plan_case->rounds, (int)fmin(ceil(horizon), MAX_ROUNDS));
    }
}

static bool is_precise(const struct stopping_rule *rule, struct verdict verdict)
{
    /* False too where there is no interval yet. */
    return rule->precision == 0 ||
           verdict.high - verdict.low <= rule->precision * (verdict.high + verdict.low);
}

bool stopping_is_met(const struct stopping_rule *rule, const struct plan_case *plan_case,
                     GHashTable *states)
{
    /* The design that `compare` will find in the file, so that both reach the same verdicts. */
    struct verdict_design design = {-1, plan_case->rounds, plan_case->max_rounds, VERDICT_MARGIN};
    for (guint i = 0; i < plan_case->pools->len; i++)
        design.candidates += !pool_state_of(states, plan_case->pools->pdata[i]).unsupported;

    struct pool_state baseline = pool_state_of(states, plan_case->pools->pdata[0]);
    bool paired = pool_state_can_run(baseline) && design.candidates > 0;
    design.candidates = MAX(design.candidates, 1);
    for (guint i = paired; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(states, plan_case->pools->pdata[i]);
        if (!pool_state_can_run(state))
            continue;
        if (state.rounds < plan_case->rounds || (paired && baseline.rounds == 0))
            return false;
        struct verdict verdict = paired
                                     ? verdict_paired(state.headlines, baseline.headlines, design)
                                     : verdict_median(state.headlines, design);
        /* `compare` may still withhold a decided verdict, if the pools did different work. No round
         * would change that, so it is no reason to go on. */
        if ((paired && verdict.kind == VERDICT_INCONCLUSIVE) || !is_precise(rule, verdict))
            return false;
    }
    return true;
}
