#include "harness/tune/tuning.h"

#include "harness/run/order.h"
#include "harness/run/progress.h"
#include "harness/tune/length.h"
#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/base/units.h"

enum { DEFAULT_ROUNDS = 30 };

static struct swept_pool *pool_at(const struct tuning *tuning, guint index)
{
    return tuning->pools.all->pdata[index];
}

static enum trial_end measure(void *data, struct search_state *state, struct reading *reading)
{
    const struct tuning *tuning = data;
    struct swept_pool *pool = (struct swept_pool *)state;
    struct case_pool *case_pool = pool->case_pool;
    int round = (int)state->readings->len;
    g_autofree char *label = text_for_terminal(pool->label);
    g_autofree char *stage =
        g_strdup_printf("%s %s, trial %d", state->attempt ? "confirming" : "screening", label,
                        round + 1 - state->screened);
    if (case_pool->operations == 0) {
        runner_trial(tuning->runner, pool->plan_case, case_pool, CALIBRATION_ROUND, stage);
        if (case_pool->operations && pool->plan_case->workload->traits.times_tasks) {
            int64_t operations =
                length_fit_calibrated(pool, case_pool->operations, &tuning->target);
            case_pool = pool->case_pool;
            case_pool->operations = operations;
        }
    }
    /* The round sets the seed, so no trial repeats the arrivals of another. */
    json_object *row = runner_trial(tuning->runner, pool->plan_case, case_pool, round, stage);
    if (!row)
        return case_pool_can_run(case_pool) ? TRIAL_STOPS_SEARCH : TRIAL_FAILED;
    *reading = target_read(&tuning->target, row, pool->threads);
    json_object_put(row);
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

static json_object *describe_clause(const struct clause *clause)
{
    json_object *object = json_object_new_object();
    g_autofree char *text = clause_text(clause);
    field_put_text(object, "text", text);
    field_put_text(object, "metric", clause->metric);
    field_put_text(object, "relation", target_relations[clause->relation]);
    field_put_number(object, "limit", clause->limit);
    field_put_switch(object, "share", clause->is_share);
    return object;
}

static json_object *describe_pool(const struct tuning *tuning, const struct swept_pool *pool)
{
    const struct search_state *state = &pool->state;
    json_object *object = json_object_new_object();
    field_put_text(object, "name", pool->case_pool->name);
    field_put_text(object, "pool", pool->case_pool->label);
    field_put_text(object, "spec", pool->spec);
    field_put_text(object, "family", pool->family);
    field_put_count(object, "trials", state->readings->len);
    if (pool->threads < POOL_MAX_THREADS)
        field_put_count(object, "threads", pool->threads);
    if (pool->load)
        field_put_number(object, "load", -state->cost);
    field_put_text(object, "standing", standing_names[state->standing]);
    if (state->attempt)
        field_put_count(object, "first_fresh_round", state->screened);
    struct trials trials = search_trials(state);
    bool rejected = false;
    for (int i = 0; i < trials.count; i++)
        rejected |= trials.readings[i].rejected_share > 0;
    field_put_switch(object, "rejected", rejected);
    field_put_switch(object, "backlog_grew",
                     sequential_test_typical(&tuning->target, trials).backlog_grew);
    return object;
}

static void describe(const struct tuning *tuning, json_object *object)
{
    json_object *target = json_object_new_array();
    json_object *pools = json_object_new_array();
    for (int i = 0; i < tuning->target.count; i++)
        json_object_array_add(target, describe_clause(&tuning->target.clauses[i]));
    for (guint i = 0; i < tuning->pools.all->len; i++)
        json_object_array_add(pools, describe_pool(tuning, pool_at(tuning, i)));
    field_put_text(object, "workload", tuning->pools.workload);
    json_object_object_add(object, "target", target);
    field_put_number(object, "confidence", 1 - EVIDENCE_RISK);
    if (tuning->pools.load_key)
        field_put_text(object, "load_key", tuning->pools.load_key);
    if (tuning->search.winner)
        json_object_object_add(
            object, "winner",
            describe_pool(tuning, (const struct swept_pool *)tuning->search.winner));
    json_object_object_add(object, "candidates", pools);
}

/* A reader would take the cases that the search had no need of for an interrupted run's. */
static void drop_unneeded_cases(const struct tuning *tuning, json_object *own_context)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tuning->pools.all->len; i++) {
        const struct swept_pool *pool = pool_at(tuning, i);
        if (pool->state.readings->len || pool->state.standing == STANDING_FAILED)
            g_hash_table_add(tried, pool->plan_case->name);
    }
    json_object *cases = json_object_object_get(own_context, "plan");
    for (size_t i = json_object_array_length(cases); i-- > 0;)
        if (!g_hash_table_contains(tried, field_text(json_object_array_get_idx(cases, i), "case")))
            json_object_array_del_idx(cases, i, 1);
}

void tuning_drive(struct runner *runner, json_object *own_context, void *data)
{
    struct tuning *tuning = data;
    tuning->runner = runner;
    search_run(&tuning->search);
    tuning->runner = NULL;
    describe(tuning, field_put_object(own_context, "tuning"));
    if (!tuning->search.stopped)
        drop_unneeded_cases(tuning, own_context);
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
        double trial_ns = schedule_estimate_ns(pool->case_pool, 0);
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
