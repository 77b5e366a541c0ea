#include "harness/tune/tuning.h"

#include "harness/run/order.h"
#include "harness/run/progress.h"
#include "harness/tune/length.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

enum { DEFAULT_ROUNDS = 30 };

static struct swept_pool *pool_at(const struct tuning *tuning, guint index)
{
    return tuning->pools.all->pdata[index];
}

static enum trial_end measure(void *data, struct search_state *state, struct reading *reading)
{
    const struct tuning *tuning = data;
    struct swept_pool *pool = (struct swept_pool *)state;
    int round = (int)state->readings->len;
    g_autofree char *label = text_for_terminal(pool->label);
    g_autofree char *stage =
        g_strdup_printf("%s %s, trial %d", state->attempt ? "confirming" : "screening", label,
                        round + 1 - state->screened);
    struct pool_state *progress = runner_state(tuning->runner, pool->case_pool);
    struct row row;
    if (progress->operations == 0) {
        runner_trial(tuning->runner, pool->plan_case, pool->case_pool, CALIBRATION_ROUND, stage,
                     &row);
        if (progress->operations && pool->plan_case->traits.times_tasks)
            progress->operations =
                length_fit_calibrated(pool, progress->operations, &tuning->target);
    }
    /* The round sets the seed, so no trial repeats the arrivals of another. */
    if (!runner_trial(tuning->runner, pool->plan_case, pool->case_pool, round, stage, &row))
        return pool_state_can_run(*progress) ? TRIAL_STOPS_SEARCH : TRIAL_FAILED;
    struct row_settings settings = record_settings(pool->plan_case, pool->case_pool);
    struct setup setup = setup_of(&settings, row.worker_cpus);
    *reading = target_read(&tuning->target, &row.figures, &setup, pool->threads);
    row_settings_clear(&settings);
    row_clear(&row);
    /* A short trial may draw none of the rare, long tasks that make up much of the load. */
    if (reading->rejected_share == 0) {
        reading->utilisation = fmax(reading->utilisation, pool->offered_load);
        reading->backlog_grew |= pool->offered_load >= 1;
    }
    return TRIAL_MEASURED;
}

bool tuning_prepare(struct tuning *tuning, struct plan *plan, const struct section *section,
                    GError **error)
{
    if (!swept_pools_gather(&tuning->pools, plan, section, &tuning->target, error))
        return false;
    GPtrArray *all = tuning->pools.all;
    tuning->search = (struct search){
        .target = &tuning->target,
        .rounds = MAX(section->rounds ? section->rounds : DEFAULT_ROUNDS, EVIDENCE_LEAST_FRESH),
        .states = all,
        .measure = measure,
        .data = tuning,
    };
    search_sort(&tuning->search);
    for (guint i = 0; i < all->len; i++)
        if (!length_fit(all->pdata[i], &tuning->target, error))
            return false;
    if (section->rounds && section->rounds < EVIDENCE_LEAST_FRESH)
        fprintf(stderr, "poolbench: note: --rounds is raised to %d, since fewer cannot confirm\n",
                EVIDENCE_LEAST_FRESH);
    /* So that `compare` allows for a stop after any round. */
    struct confirmation last = {(int)all->len, tuning->search.rounds};
    for (guint i = 0; i < plan->cases->len; i++) {
        struct plan_case *plan_case = plan->cases->pdata[i];
        plan_case->rounds = 1;
        plan_case->max_rounds = EVIDENCE_MOST_SCREENING + sequential_test_most_trials(last);
    }
    return true;
}

static struct facts describe_clause(const struct clause *clause)
{
    struct facts facts = {0};
    g_autofree char *text = clause_text(clause);
    facts_put_text(&facts, "text", text);
    facts_put_text(&facts, "metric", clause->metric);
    facts_put_text(&facts, "relation", target_relations[clause->relation]);
    facts_put_number(&facts, "limit", clause->limit);
    facts_put_switch(&facts, "share", clause->is_share);
    return facts;
}

static struct facts describe_pool(const struct tuning *tuning, const struct swept_pool *pool)
{
    const struct search_state *state = &pool->state;
    struct facts facts = {0};
    facts_put_text(&facts, "name", pool->case_pool->name);
    facts_put_text(&facts, "pool", pool->case_pool->label);
    facts_put_text(&facts, "spec", pool->spec);
    facts_put_text(&facts, "family", pool->family);
    facts_put_count(&facts, "trials", state->readings->len);
    if (pool->threads < POOL_MAX_THREADS)
        facts_put_count(&facts, "threads", pool->threads);
    if (pool->load)
        facts_put_number(&facts, "load", -state->cost);
    facts_put_text(&facts, "standing", standing_names[state->standing]);
    if (state->attempt)
        facts_put_count(&facts, "first_fresh_round", state->screened);
    struct trials trials = search_trials(state);
    bool rejected = false;
    for (int i = 0; i < trials.count; i++)
        rejected |= trials.readings[i].rejected_share > 0;
    facts_put_switch(&facts, "rejected", rejected);
    facts_put_switch(&facts, "backlog_grew",
                     sequential_test_typical(&tuning->target, trials).backlog_grew);
    return facts;
}

static void describe(const struct tuning *tuning, struct tuning_record *record)
{
    for (int i = 0; i < tuning->target.count; i++) {
        struct facts clause = describe_clause(&tuning->target.clauses[i]);
        g_array_append_val(record->target, clause);
    }
    for (guint i = 0; i < tuning->pools.all->len; i++) {
        struct facts pool = describe_pool(tuning, pool_at(tuning, i));
        g_array_append_val(record->candidates, pool);
    }
    facts_put_text(&record->search, "workload", tuning->pools.workload);
    facts_put_number(&record->search, "confidence", 1 - EVIDENCE_RISK);
    facts_put_text(&record->search, "load_key", tuning->pools.load_key);
    if (tuning->search.winner)
        record->winner = describe_pool(tuning, (const struct swept_pool *)tuning->search.winner);
}

/* A reader would take the cases that the search had no need of for an interrupted run's. */
static void drop_unneeded_cases(const struct tuning *tuning, struct run_context *context)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tuning->pools.all->len; i++) {
        const struct swept_pool *pool = pool_at(tuning, i);
        if (pool->state.readings->len || pool->state.standing == STANDING_FAILED)
            g_hash_table_add(tried, pool->plan_case->name);
    }
    for (guint i = context->plan->len; i-- > 0;)
        if (!g_hash_table_contains(tried,
                                   g_array_index(context->plan, struct planned_case, i).name))
            g_array_remove_index(context->plan, i);
}

void tuning_drive(struct runner *runner, struct run_context *context, void *data)
{
    struct tuning *tuning = data;
    tuning->runner = runner;
    search_run(&tuning->search);
    tuning->runner = NULL;
    describe(tuning, run_context_add_tuning(context));
    if (!tuning->search.stopped)
        drop_unneeded_cases(tuning, context);
}

void tuning_print_plan(const struct tuning *tuning, FILE *out)
{
    const struct swept_pools *pools = &tuning->pools;
    double screening_ns = 0, longest_ns = 0;
    for (guint i = 0; i < pools->all->len; i++) {
        const struct swept_pool *pool = pool_at(tuning, i);
        g_autofree char *label = text_for_terminal(pool->label);
        if (pool->state.standing == STANDING_HOPELESS) {
            fprintf(out, "%-56s no trial: offered %.1f times what it can do\n", label,
                    pool->offered_load);
            continue;
        }
        double trial_ns = order_estimate_ns(pool->case_pool, 0);
        g_autofree char *each = units_duration(trial_ns);
        fprintf(out, "%-56s %-8s a trial, pin %s\n", label, each,
                pool->plan_case->placement->policy);
        screening_ns += (EVIDENCE_MOST_SCREENING + 1) * trial_ns / 2;
        longest_ns = fmax(longest_ns, trial_ns);
    }
    if (pools->left_out) {
        g_autofree char *name = text_for_terminal(pools->first_left_out->name);
        g_autofree char *reason = text_for_terminal(pools->first_left_out->unsupported);
        fprintf(out, "Left out, since they cannot run: %u, such as %s: %s\n", pools->left_out, name,
                reason);
    }
    g_autofree char *screening = progress_clock_text(screening_ns);
    g_autofree char *least = progress_clock_text(EVIDENCE_LEAST_FRESH * longest_ns);
    g_autofree char *most = progress_clock_text(tuning->search.rounds * longest_ns);
    fprintf(out,
            "\nThey are tried in this order until one is confirmed. Screening all takes about %s,\n"
            "and a confirmation from %s to %s.\n",
            screening, least, most);
}
