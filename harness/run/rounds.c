#include "harness/run/rounds.h"

#include "harness/run/order.h"
#include "results/file/writer.h"
#include "workloads/runtime/timing.h"

#include <math.h>

struct case_run {
    const struct plan_case *plan_case;
    double pace;     /* What its last timed round took, over its estimate. */
    double extra_ns; /* Spent after its first rounds; infinite once it gets no more. */
};

static double estimate_ns(const GPtrArray *pools, int round)
{
    double total_ns = 0;
    for (guint i = 0; i < pools->len; i++)
        total_ns += order_estimate_ns(pools->pdata[i], round);
    return total_ns;
}

static char *stage_text(const struct plan_case *plan_case, int round)
{
    if (round < 0)
        return g_strdup(round == CALIBRATION_ROUND ? "calibrating" : "instrumented");
    return round < plan_case->rounds
               ? g_strdup_printf("round %d of %d", round + 1, plan_case->rounds)
               : g_strdup_printf("round %d, until settled", round + 1);
}

/* Returns the time that it took, or infinity if there is no pool, or no time is left for it. */
static double run_round(struct runner *runner, struct case_run *run, const GPtrArray *pools,
                        int round)
{
    const struct stopping_rule *rule = &runner->basis.stopping;
    bool extra = round >= run->plan_case->rounds;
    double expected_ns = estimate_ns(pools, round);
    int64_t start = timing_now();
    double end_ns = (double)(start - runner->basis.start) + expected_ns * run->pace;
    if (pools->len == 0 ||
        (rule->budget_ns && (rule->strict || extra) && end_ns > (double)rule->budget_ns))
        return INFINITY;
    if (extra)
        runner->progress.total_ns += expected_ns;
    g_autofree char *stage = stage_text(run->plan_case, round);
    runner_round(runner, run->plan_case, pools, round, stage);
    double took_ns = (double)(timing_now() - start);
    /* A failure may have cost a whole deadline. */
    bool all_ran = round >= 0;
    for (guint i = 0; i < pools->len; i++)
        all_ran &= !runner_state(runner, pools->pdata[i])->failed;
    if (all_ran)
        run->pace = took_ns / expected_ns;
    return took_ns;
}

static bool is_due(const struct runner *runner, struct pool_state state, int round)
{
    if (round == CALIBRATION_ROUND)
        return state.operations == 0;
    if (state.operations == 0)
        return false; /* The budget left no time to calibrate it. */
    if (round == EXPLAIN_ROUND)
        return !state.explained && record_extra_trials(&runner->basis) > 0;
    return state.next_round == round;
}

static void run_first_round(struct runner *runner, struct case_run *run, int round)
{
    g_autoptr(GPtrArray) pools =
        order_round(runner->basis.seed, run->plan_case, round, runner->states);
    for (guint i = pools->len; i-- > 0;)
        if (!is_due(runner, pool_state_of(runner->states, pools->pdata[i]), round))
            g_ptr_array_remove_index(pools, i);
    run_round(runner, run, pools, round);
}

static double pair_ns(struct open_pair pair)
{
    return order_estimate_ns(pair.pools[0], 0) + order_estimate_ns(pair.pools[1], 0);
}

/* A pair that costs far more than the cheapest, such as one that starts a virtual machine, sits
 * most rounds out, or it would take all of its case's time. */
static bool takes_part(const GArray *pairs, const struct case_pool *case_pool, int extra_round)
{
    enum { COST_SPREAD = 4 };
    double cheapest_ns = INFINITY, own_ns = INFINITY;
    for (guint i = 0; i < pairs->len; i++) {
        struct open_pair pair = g_array_index(pairs, struct open_pair, i);
        cheapest_ns = fmin(cheapest_ns, pair_ns(pair));
        if (pair.pools[0] == case_pool || pair.pools[1] == case_pool)
            own_ns = fmin(own_ns, pair_ns(pair));
    }
    /* A power of two, so that costly pools meet in the same rounds. */
    double period = exp2(fmax(0, floor(log2(own_ns / cheapest_ns / COST_SPREAD))));
    return isfinite(period) && fmod(extra_round + 1, period) == 0;
}

static void run_extra_round(struct runner *runner, struct case_run *run)
{
    const struct plan_case *plan_case = run->plan_case;
    int round = 0;
    bool all_began = true;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(runner->states, plan_case->pools->pdata[i]);
        round = MAX(round, state.next_round);
        all_began &= !pool_state_can_run(state) || state.rounds >= plan_case->rounds;
    }
    if (!all_began || round >= plan_case->max_rounds) {
        run->extra_ns = INFINITY;
        return;
    }
    g_autoptr(GArray) pairs =
        stopping_open_pairs(&runner->basis.stopping, plan_case, runner->states);
    g_autoptr(GPtrArray) pools = order_round(runner->basis.seed, plan_case, round, runner->states);
    for (guint i = pools->len; i-- > 0;)
        if (!takes_part(pairs, pools->pdata[i], round - plan_case->rounds))
            g_ptr_array_remove_index(pools, i);
    /* The comparisons that the user asked for come before those that only refine a ranking. */
    enum { RANKING_WEIGHT = 4 };
    int weight = stopping_baseline_is_open(pairs) ? 1 : RANKING_WEIGHT;
    run->extra_ns += weight * run_round(runner, run, pools, round);
}

static void run_extra_rounds(struct runner *runner, struct case_run *runs, guint count)
{
    while (!runner_must_stop(runner) && runner->rows < MAX_TRIALS &&
           result_writer_has_room(runner->writer)) {
        struct case_run *neediest = runs;
        for (struct case_run *run = runs; run < runs + count; run++)
            neediest = run->extra_ns < neediest->extra_ns ? run : neediest;
        if (isinf(neediest->extra_ns))
            return;
        run_extra_round(runner, neediest);
    }
}

static bool is_settled(const struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(runner->states, plan_case->pools->pdata[i]);
        if (pool_state_can_run(state) && state.rounds < plan_case->rounds)
            return false;
    }
    g_autoptr(GArray) pairs =
        stopping_open_pairs(&runner->basis.stopping, plan_case, runner->states);
    return !stopping_baseline_is_open(pairs);
}

static void report_unsettled_cases(const struct runner *runner)
{
    const struct stopping_rule *rule = &runner->basis.stopping;
    guint unmet = 0;
    for (guint i = 0; i < runner->plan->cases->len && (rule->precision > 0 || rule->strict); i++)
        unmet += !is_settled(runner, runner->plan->cases->pdata[i]);
    if (unmet)
        progress_say(&runner->progress,
                     "poolbench: %u of %u cases were not settled %s; give a larger --budget", unmet,
                     runner->plan->cases->len,
                     rule->budget_ns ? "within the budget" : "by their last round");
}

/* A declared failure that does not happen is as much a surprise as any other. */
static void report_missing_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        struct pool_state state = pool_state_of(runner->states, case_pool);
        if (case_pool->expected && !state.failed && state.rounds > 0) {
            progress_say(&runner->progress,
                         "poolbench: %s: the suite expects a %s failure, but every trial passed",
                         case_pool->name, status_name(case_pool->expected));
            runner->any_failed = true;
        }
    }
}

void rounds_run(struct runner *runner, struct run_context *context, void *data)
{
    (void)context;
    (void)data;
    const struct plan *plan = runner->plan;
    const struct stopping_rule *rule = &runner->basis.stopping;
    struct order_total total =
        order_total(plan, record_extra_trials(&runner->basis), runner->states);
    runner->progress.total_ns = total.estimate_ns;
    if (rule->strict || (double)rule->budget_ns > total.estimate_ns)
        runner->progress.deadline = runner->basis.start + rule->budget_ns;

    g_autofree struct case_run *runs = g_new(struct case_run, plan->cases->len);
    for (guint i = 0; i < plan->cases->len; i++)
        runs[i] = (struct case_run){plan->cases->pdata[i], .pace = 1};
    for (int round = CALIBRATION_ROUND; round < total.rounds; round++)
        for (guint i = 0; i < plan->cases->len && !runner_must_stop(runner); i++)
            if (round < runs[i].plan_case->rounds)
                run_first_round(runner, &runs[i], round);
    run_extra_rounds(runner, runs, plan->cases->len);
    if (runner_must_stop(runner))
        return;
    report_unsettled_cases(runner);
    for (guint i = 0; i < plan->cases->len; i++)
        report_missing_failures(runner, plan->cases->pdata[i]);
}
