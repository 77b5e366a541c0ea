#include "harness/run/rounds.h"

#include "harness/run/order.h"
#include "results/file/writer.h"
#include "workloads/runtime/timing.h"

#include <math.h>

struct case_run {
    const struct plan_case *plan_case;
    double pace; /* What its last timed round took, over its estimate. */
    /* After its first rounds: see stopping_open_pairs, and the least of their costs. That is
     * infinite once the case gets no more rounds. */
    GArray *open_pairs;
    double cost_ns;
    int next_round;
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

/* False if there is no pool, or no time is left for it. */
static bool run_round(struct runner *runner, struct case_run *run, const GPtrArray *pools,
                      int round)
{
    const struct stopping_rule *rule = &runner->basis.stopping;
    bool extra = round >= run->plan_case->rounds;
    double expected_ns = estimate_ns(pools, round);
    int64_t start = timing_now();
    double end_ns = (double)(start - runner->basis.start) + expected_ns * run->pace;
    if (pools->len == 0 ||
        (rule->budget_ns && (rule->strict || extra) && end_ns > (double)rule->budget_ns))
        return false;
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
    return true;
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

static void review(const struct runner *runner, struct case_run *run)
{
    const struct plan_case *plan_case = run->plan_case;
    g_clear_pointer(&run->open_pairs, g_array_unref);
    run->cost_ns = INFINITY;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(runner->states, plan_case->pools->pdata[i]);
        run->next_round = MAX(run->next_round, state.next_round);
        if (pool_state_can_run(state) && state.rounds < plan_case->rounds)
            return; /* The budget ran out. */
    }
    if (run->next_round >= plan_case->max_rounds)
        return;
    run->open_pairs = stopping_open_pairs(&runner->basis.stopping, plan_case, runner->states);
    for (guint i = 0; i < run->open_pairs->len; i++)
        run->cost_ns =
            fmin(run->cost_ns, g_array_index(run->open_pairs, struct open_pair, i).cost_ns);
}

/* Pairs that are not much farther from settled come along, since they share the baseline's trial.
 */
static bool takes_part(const struct case_run *run, const struct case_pool *case_pool)
{
    enum { COST_SPREAD = 8 };
    for (guint i = 0; i < run->open_pairs->len; i++) {
        struct open_pair pair = g_array_index(run->open_pairs, struct open_pair, i);
        if ((pair.pools[0] == case_pool || pair.pools[1] == case_pool) &&
            pair.cost_ns <= COST_SPREAD * run->cost_ns)
            return true;
    }
    return false;
}

static void run_extra_round(struct runner *runner, struct case_run *run)
{
    g_autoptr(GPtrArray) pools =
        order_round(runner->basis.seed, run->plan_case, run->next_round, runner->states);
    for (guint i = pools->len; i-- > 0;)
        if (!takes_part(run, pools->pdata[i]))
            g_ptr_array_remove_index(pools, i);
    if (run_round(runner, run, pools, run->next_round))
        review(runner, run);
    else
        run->cost_ns = INFINITY;
}

static void run_extra_rounds(struct runner *runner, struct case_run *runs, guint count)
{
    for (guint i = 0; i < count; i++)
        review(runner, &runs[i]);
    while (!runner_must_stop(runner) && runner->rows < MAX_TRIALS &&
           result_writer_has_room(runner->writer)) {
        struct case_run *next = runs;
        for (struct case_run *run = runs; run < runs + count; run++)
            next = run->cost_ns < next->cost_ns ? run : next;
        if (isinf(next->cost_ns))
            break;
        run_extra_round(runner, next);
    }
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&runs[i].open_pairs, g_array_unref);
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
    for (guint i = 0; i < pairs->len; i++)
        if (g_array_index(pairs, struct open_pair, i).with_baseline)
            return false;
    return true;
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
