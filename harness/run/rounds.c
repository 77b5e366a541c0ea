#include "harness/run/rounds.h"

#include "harness/run/estimate.h"
#include "harness/run/order.h"
#include "harness/run/sizing.h"
#include "results/file/writer.h"
#include "workloads/runtime/timing.h"

#include <math.h>

/* The round that a case would run next, once its first rounds are done. */
struct next_round {
    GPtrArray *pools; /* Each element is a struct case_pool, in the order in which the pools run. */
    int index;
    bool is_short;
    /* True if the case still lacks the long rounds that a verdict needs. A required round may
     * exceed the default budget; see ignores_budget. */
    bool required;
    /* The round's priority, as in struct open_pair: the lowest cost runs first. The cost is
     * infinite if the case gets no more rounds. */
    double cost_ns;
};

static double expected_ns(const struct runner *runner, const GPtrArray *pools, int round,
                          bool is_short)
{
    double total_ns = 0;
    for (guint i = 0; i < pools->len; i++) {
        const struct case_pool *case_pool = round_pool_at(pools, i);
        double took_ns = pool_state_of(runner->states, case_pool).sizes[is_short].took_ns;
        total_ns += round == CALIBRATION_ROUND ? estimate_calibration_ns(case_pool)
                    : took_ns > 0              ? took_ns
                                               : estimate_trial_ns(case_pool, is_short);
    }
    return total_ns;
}

static bool fits_budget(const struct runner *runner, double round_ns)
{
    int64_t budget_ns = runner->basis.stopping.budget_ns;
    return budget_ns == 0 ||
           (double)(timing_now() - runner->basis.start) + round_ns <= (double)budget_ns;
}

/* Returns whether the case's required rounds may exceed the budget. They may exceed the default
 * budget. If the case has a fixed number of rounds, they may exceed a suite's budget too. */
static bool ignores_budget(const struct runner *runner, const struct plan_case *plan_case)
{
    const struct stopping_rule *rule = &runner->basis.stopping;
    return !rule->budget_given || (!rule->budget_from_user && plan_case->rounds_is_set);
}

static bool is_due(const struct runner *runner, const struct plan_case *plan_case,
                   const struct case_pool *case_pool, int round)
{
    struct pool_state state = pool_state_of(runner->states, case_pool);
    if (state.sizes[false].operations == 0)
        return round == CALIBRATION_ROUND;
    if (round == EXPLAIN_ROUND)
        return (plan_case->explain || plan_case->timeline) &&
               !result_writer_has_explanation(runner->writer, case_pool->name);
    return state.next_round == round;
}

static void run_first_round(struct runner *runner, const struct plan_case *plan_case, int round)
{
    g_autoptr(GPtrArray) pools = order_round(runner->basis.seed, plan_case, round, runner->states);
    for (guint i = pools->len; i-- > 0;)
        if (!is_due(runner, plan_case, round_pool_at(pools, i), round))
            g_ptr_array_remove_index(pools, i);
    bool is_short = round > 0 && sizing_has_short_trials(plan_case);
    if (pools->len == 0 || (runner->basis.stopping.budget_from_user &&
                            !fits_budget(runner, expected_ns(runner, pools, round, is_short))))
        return;
    g_autofree char *stage =
        round >= 0 ? g_strdup_printf("round %d of %d", round + 1, plan_case->rounds)
                   : g_strdup(round == CALIBRATION_ROUND ? "calibrating" : "instrumented");
    runner_round(runner, plan_case, pools, round, is_short, stage);
}

/* How many rounds a case's pools have had. The counts cover only pools that can still run. */
struct rounds_done {
    int next_round;
    int fewest, most, fewest_long;
};

static struct rounds_done count_rounds(const struct runner *runner,
                                       const struct plan_case *plan_case)
{
    struct rounds_done done = {.fewest = G_MAXINT, .fewest_long = G_MAXINT};
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(runner->states, case_pool_at(plan_case, i));
        done.next_round = MAX(done.next_round, state.next_round);
        if (pool_state_can_run(state)) {
            done.fewest = MIN(done.fewest, state.rounds);
            done.most = MAX(done.most, state.rounds);
            done.fewest_long = MIN(done.fewest_long, state.long_rounds);
        }
    }
    return done;
}

/* Returns how many more long rounds the pool needs. If its short trials disagree with its long
 * trials, only the long trials count. The pool then needs enough of them to give each metric a
 * confidence interval. */
static int missing_long_rounds(const struct plan_case *plan_case, struct pool_state state)
{
    enum { FOR_CPU_OR_MEMORY = 5 }; /* Comparing two runs needs at least this many long rounds. */
    if (!pool_state_can_run(state) || !pool_state_disagrees(state))
        return 0;
    bool of_headline = round_values_disagree(state.values[WATCHED_HEADLINE]);
    return (of_headline ? plan_case->rounds : MIN(FOR_CPU_OR_MEMORY, plan_case->rounds)) -
           state.long_rounds;
}

/* Returns whether the pool runs in the next round. The cheapest pair of pools takes part. So do
 * pairs that cost up to COST_SPREAD times as much, since they can share the baseline's trial. */
static bool takes_part(const GArray *pairs, const struct next_round *next,
                       const struct case_pool *case_pool)
{
    enum { COST_SPREAD = 8 };
    for (guint i = 0; i < pairs->len; i++) {
        struct open_pair pair = g_array_index(pairs, struct open_pair, i);
        if ((pair.pools[0] == case_pool || pair.pools[1] == case_pool) &&
            pair.is_short == next->is_short && pair.cost_ns <= COST_SPREAD * next->cost_ns)
            return true;
    }
    return false;
}

/* Returns the case's undecided comparisons, as an array of struct open_pair. Each pool that lacks
 * long rounds is also paired with the baseline. */
static GArray *wanted_pairs(const struct runner *runner, const struct plan_case *plan_case)
{
    GArray *pairs = stopping_open_pairs(&runner->basis.stopping, plan_case, runner->states);
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        struct pool_state state = pool_state_of(runner->states, case_pool);
        int missing = missing_long_rounds(plan_case, state);
        int weighted =
            state.long_rounds < STOPPING_LONG_ROUNDS_TO_AGREE ? 1 : STOPPING_LEAST_WEIGHT * missing;
        struct open_pair pair = {{case_pool, case_pool_at(plan_case, 0)},
                                 .with_baseline = true,
                                 .awaits_long = true,
                                 .cost_ns = weighted * 2 * estimate_trial_ns(case_pool, false)};
        if (missing > 0)
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

/* If the case has a fixed number of rounds and an interruption cut its last round short, sets *next
 * to the rest of that round and returns true. */
static bool plan_rest_of_round(const struct runner *runner, const struct plan_case *plan_case,
                               struct rounds_done done, struct next_round *next)
{
    if (plan_case->max_rounds > plan_case->rounds || done.fewest == done.most)
        return false;
    for (guint i = next->pools->len; i-- > 0;)
        if (pool_state_of(runner->states, round_pool_at(next->pools, i)).next_round ==
            done.next_round)
            g_ptr_array_remove_index(next->pools, i);
    *next = (struct next_round){next->pools, done.next_round - 1, .required = true,
                                .cost_ns = next->pools->len ? 0 : INFINITY};
    return true;
}

/* Returns whether the pair's verdict needs another long round. Normally a pair needs
 * plan_case->rounds of them. With so few, the interval spans all the values, so one stall of the
 * machine can make the pair vague (see struct open_pair). A vague pair therefore needs VAGUE_FACTOR
 * times as many, unless the user or the suite limited the budget or the rounds. */
static bool is_required(const struct runner *runner, const struct plan_case *plan_case,
                        struct open_pair pair)
{
    enum { VAGUE_FACTOR = 4 };
    bool is_unlimited =
        !runner->basis.stopping.budget_given && plan_case->max_rounds > plan_case->rounds;
    int wanted = plan_case->rounds * (pair.is_vague && is_unlimited ? VAGUE_FACTOR : 1);
    return pair.awaits_long && pair.with_baseline &&
           pool_state_of(runner->states, pair.pools[0]).long_rounds < wanted;
}

static struct next_round plan_next_round(const struct runner *runner,
                                         const struct plan_case *plan_case)
{
    struct rounds_done done = count_rounds(runner, plan_case);
    struct next_round next = {
        .pools = order_round(runner->basis.seed, plan_case, done.next_round, runner->states),
        .index = done.next_round,
        .cost_ns = INFINITY};
    if (done.fewest < plan_case->rounds)
        return next; /* The budget ran out before the case finished its first rounds. */
    if (plan_rest_of_round(runner, plan_case, done, &next))
        return next;
    g_autoptr(GArray) pairs = wanted_pairs(runner, plan_case);
    for (guint i = 0; i < pairs->len; i++) {
        struct open_pair pair = g_array_index(pairs, struct open_pair, i);
        bool required = is_required(runner, plan_case, pair);
        /* A required round that may exceed the budget goes before a cheaper round. Otherwise the
         * cheaper round might be refused by the budget, which would end the case without its
         * required rounds. */
        bool goes_first = required != next.required && ignores_budget(runner, plan_case)
                              ? required
                              : pair.cost_ns < next.cost_ns;
        if ((required || done.most < plan_case->max_rounds) && goes_first)
            next =
                (struct next_round){next.pools, next.index, pair.is_short, required, pair.cost_ns};
    }
    /* Drop the pools that this round does not help, unless the number of rounds is fixed: then
     * every pool runs every round. */
    for (guint i = next.pools->len; plan_case->max_rounds > plan_case->rounds && i-- > 0;)
        if (!takes_part(pairs, &next, round_pool_at(next.pools, i)))
            g_ptr_array_remove_index(next.pools, i);
    return next;
}

/* Returns false, and runs nothing, if the round does not fit the budget. */
static bool run_extra_round(struct runner *runner, const struct plan_case *plan_case,
                            struct next_round next)
{
    struct stopping_rule *rule = &runner->basis.stopping;
    bool is_exempt = next.required && ignores_budget(runner, plan_case);
    if (!is_exempt &&
        !fits_budget(runner, expected_ns(runner, next.pools, next.index, next.is_short)))
        return false;
    g_autofree char *stage = g_strdup_printf("round %d, %s", next.index + 1,
                                             next.required ? "in long trials" : "until settled");
    int64_t start = timing_now();
    runner_round(runner, plan_case, next.pools, next.index, next.is_short, stage);
    if (is_exempt && rule->budget_ns)
        rule->budget_ns += timing_now() - start;
    return true;
}

static void run_extra_rounds(struct runner *runner)
{
    const guint count = runner->plan->cases->len;
    g_autofree struct next_round *nexts = g_new(struct next_round, count);
    for (guint i = 0; i < count; i++)
        nexts[i] = plan_next_round(runner, plan_case_at(runner->plan, i));
    while (!runner_must_stop(runner) && runner->rows < MAX_TRIALS &&
           result_writer_has_room(runner->writer)) {
        guint best = 0;
        for (guint i = 0; i < count; i++)
            best = nexts[i].cost_ns < nexts[best].cost_ns ? i : best;
        if (best == count || isinf(nexts[best].cost_ns))
            break;
        if (run_extra_round(runner, plan_case_at(runner->plan, best), nexts[best])) {
            g_ptr_array_unref(nexts[best].pools);
            nexts[best] = plan_next_round(runner, plan_case_at(runner->plan, best));
        } else {
            nexts[best].cost_ns = INFINITY;
        }
    }
    for (guint i = 0; i < count; i++)
        g_ptr_array_unref(nexts[i].pools);
}

/* Removes a pool's short trials from the result file if its long trials disagree with them, because
 * other programs that read the file would count them. Also, if the case has a fixed number of
 * rounds, drops one short trial for each extra long trial, so that the total stays fixed. */
static void drop_overruled_rows(struct runner *runner, const struct plan_case *plan_case)
{
    bool is_fixed = plan_case->max_rounds == plan_case->rounds;
    /* Keep the short trials until every pool has its long rounds, because another pool's verdict
     * may be paired with them. */
    bool all_have_long = count_rounds(runner, plan_case).fewest_long >= plan_case->rounds;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        struct pool_state state = pool_state_of(runner->states, case_pool);
        if (state.long_rounds < 2)
            continue;
        bool overruled = all_have_long && round_values_disagree(state.values[WATCHED_HEADLINE]);
        int kept = overruled  ? 0
                   : is_fixed ? MAX(0, plan_case->rounds - state.long_rounds)
                              : G_MAXINT;
        g_autoptr(GArray) short_rounds =
            round_values_of_length(state.values[WATCHED_HEADLINE], true);
        for (int j = kept; j < (int)short_rounds->len; j++)
            result_writer_drop_row(runner->writer, case_pool->name,
                                   g_array_index(short_rounds, struct round_value, j).round);
    }
}

static bool is_settled(const struct runner *runner, const struct plan_case *plan_case)
{
    if (count_rounds(runner, plan_case).fewest < plan_case->rounds)
        return false;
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
    for (guint i = 0;
         i < runner->plan->cases->len && (rule->precision > 0 || rule->budget_from_user); i++)
        unmet += !is_settled(runner, plan_case_at(runner->plan, i));
    if (unmet)
        progress_say(
            &runner->progress,
            "poolbench: %u of %u cases were not settled %s; add time with --resume --budget", unmet,
            runner->plan->cases->len,
            rule->budget_ns ? "within the budget" : "by their last round");
}

/* Fails the run if a pool passed although the suite expects it to fail. */
static void report_missing_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        struct pool_state state = pool_state_of(runner->states, case_pool);
        if (case_pool->expected && !state.failed && state.rounds > 0) {
            progress_say(&runner->progress,
                         "poolbench: %s: the suite expects a %s failure, but every trial passed",
                         case_pool->name, status_name(case_pool->expected));
            runner->any_failed = true;
        }
    }
}

/* Fails a run that measured nothing, so that a script does not take it for a success. */
static void report_nothing_measured(struct runner *runner)
{
    bool any_ran = false, all_unsupported = true;
    for (guint i = 0; i < runner->plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(runner->plan, i);
        for (guint j = 0; j < plan_case->pools->len; j++) {
            struct pool_state state = pool_state_of(runner->states, case_pool_at(plan_case, j));
            any_ran |= state.rounds > 0 || state.failed;
            all_unsupported &= state.unsupported;
        }
    }
    if (!any_ran)
        progress_say(
            &runner->progress, "poolbench: nothing was measured: %s",
            all_unsupported
                ? "every pool is unsupported on every case; choose other pools or workloads"
                : "the budget left no time for a trial; raise it");
    runner->any_failed |= !any_ran;
}

void rounds_run(struct runner *runner, struct run_context *context, void *data)
{
    (void)context;
    (void)data;
    const struct plan *plan = runner->plan;
    const struct stopping_rule *rule = &runner->basis.stopping;
    int64_t deadline = runner->basis.start + rule->budget_ns;
    int first_rounds = 0;
    for (guint i = 0; i < plan->cases->len; i++)
        first_rounds = MAX(first_rounds, plan_case_at(plan, i)->rounds);
    runner->progress.deadline = rule->budget_from_user ? deadline : 0;
    for (int round = CALIBRATION_ROUND; round < first_rounds; round++)
        for (guint i = 0; i < plan->cases->len && !runner_must_stop(runner); i++)
            if (round < plan_case_at(plan, i)->rounds)
                run_first_round(runner, plan_case_at(plan, i), round);
    bool is_bounded = true;
    for (guint i = 0; i < plan->cases->len; i++)
        is_bounded &= !ignores_budget(runner, plan_case_at(plan, i));
    runner->progress.deadline = is_bounded ? deadline : 0;
    run_extra_rounds(runner);
    for (guint i = 0; i < plan->cases->len; i++)
        drop_overruled_rows(runner, plan_case_at(plan, i));
    if (runner_must_stop(runner))
        return;
    report_unsettled_cases(runner);
    report_nothing_measured(runner);
    for (guint i = 0; i < plan->cases->len; i++)
        report_missing_failures(runner, plan_case_at(plan, i));
}
