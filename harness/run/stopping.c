#include "harness/run/stopping.h"

#include "harness/plan/value.h"
#include "harness/run/order.h"
#include "results/stats/verdict.h"

#include <math.h>

/* A ratio that lies right on the margin would never be decided. */
enum { HORIZON_WITHOUT_BUDGET = 500 };
/* A round may take less than its estimate. */
#define HORIZON_SLACK 1.25

static const struct key keys[] = {
    {"precision", KEY_PERCENT, offsetof(struct goal, precision), NULL, 1e-4, 1, NULL, NULL},
    {"budget", KEY_DURATION, offsetof(struct goal, budget_ns), NULL, 1e8, 7 * 86400e9, NULL, NULL},
};

bool goal_parse(const char *precision, const char *budget, struct goal *goal, GError **error)
{
    bool parsed = (!precision || value_parse(&keys[0], precision, goal, error)) &&
                  (!budget || value_parse(&keys[1], budget, goal, error));
    if (!parsed)
        g_prefix_error(error, "--");
    return parsed;
}

void goal_set_horizons(const struct goal *goal, struct plan *plan)
{
    for (guint i = 0; i < plan->cases->len && (goal->precision > 0 || goal->budget_ns); i++) {
        struct plan_case *plan_case = plan->cases->pdata[i];
        double round_ns = 0;
        for (guint j = 0; j < plan_case->pools->len; j++)
            if (case_pool_can_run(plan_case->pools->pdata[j]))
                round_ns += schedule_estimate_ns(plan_case->pools->pdata[j], 0);
        double horizon = goal->budget_ns ? HORIZON_SLACK * (double)goal->budget_ns / round_ns
                                         : plan_case->rounds + HORIZON_WITHOUT_BUDGET;
        plan_case->max_rounds = MAX(plan_case->rounds, (int)fmin(ceil(horizon), MAX_ROUNDS));
    }
}

static bool is_precise(const struct goal *goal, struct verdict verdict)
{
    /* False too where there is no interval yet. */
    return goal->precision == 0 ||
           verdict.high - verdict.low <= goal->precision * (verdict.high + verdict.low);
}

bool goal_is_met(const struct goal *goal, const struct plan_case *plan_case)
{
    /* The design that `compare` will find in the file, so that both reach the same verdicts. */
    struct verdict_design design = {-1, plan_case->rounds, plan_case->max_rounds};
    for (guint i = 0; i < plan_case->pools->len; i++)
        design.candidates += !((struct case_pool *)plan_case->pools->pdata[i])->unsupported;

    const struct case_pool *baseline = plan_case->pools->pdata[0];
    bool paired = case_pool_can_run(baseline) && design.candidates > 0;
    design.candidates = MAX(design.candidates, 1);
    for (guint i = paired; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        if (!case_pool_can_run(case_pool))
            continue;
        if ((int)case_pool->headlines->len < plan_case->rounds)
            return false;
        struct verdict verdict =
            paired ? verdict_paired(case_pool->headlines, baseline->headlines, design)
                   : verdict_median(case_pool->headlines, design);
        /* `compare` may still withhold a decided verdict, if the pools did different work. No round
         * would change that, so it is no reason to go on. */
        if ((paired && verdict.kind == VERDICT_INCONCLUSIVE) || !is_precise(goal, verdict))
            return false;
    }
    return true;
}
