#include "harness/tune/search_record.h"

#include "harness/tune/findings_minutes.h"
#include "harness/tune/paste.h"
#include "results/base/json_fields.h"
#include "results/file/context_json.h"
#include "results/print/json_output.h"

#include <math.h>

static void put_reading(struct facts *facts, const char *prefix, const struct target *target,
                        const struct reading *reading)
{
    for (int i = 0; i < target->count; i++) {
        g_autofree char *key = g_strconcat(prefix, target->clauses[i].metric, NULL);
        facts_put_number(facts, key, reading->values[i]);
    }
}

static void put_sizes(struct facts *facts, const struct candidate *pool,
                      const struct target *target)
{
    const struct workload_setting *setting = &pool->case_pool->setting;
    facts_put_count(facts, "core", MIN(setting->config.core, pool->threads));
    facts_put_count(facts, "max", pool->threads);
    facts_put_count(facts, "capacity", paste_capacity(pool, target));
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

static struct facts describe_pool(const struct tuning *tuning, const struct candidate *pool)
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
    facts_put_text(&facts, "standing", search_status_names[state->status]);
    if (state->attempt)
        facts_put_count(&facts, "first_fresh_round", state->screened);
    put_sizes(&facts, pool, &tuning->target);
    if (pool->forecast.periods)
        put_reading(&facts, "simulated_", &tuning->target, &pool->forecast.worst);
    if (pool->raised.periods)
        put_reading(&facts, "raised_", &tuning->target, &pool->raised.worst);
    struct trials trials = search_trials(state);
    struct reading typical = sequential_test_typical(&tuning->target, trials);
    put_reading(&facts, "measured_", &tuning->target, &typical);
    bool rejected = false;
    for (int i = 0; i < trials.count; i++)
        rejected |= trials.readings[i].rejected_share > 0;
    facts_put_switch(&facts, "rejected", rejected);
    facts_put_switch(&facts, "backlog_grew", typical.backlog_grew);
    return facts;
}

/* Records the winner's simulated periods. If the trace has only a few, it is simulated again in
 * shorter periods, to show more detail. */
static void add_periods(const struct tuning *tuning, const struct candidate *winner,
                        struct tuning_record *record)
{
    enum { FEWEST_JUDGED = 10, SHORTER_PERIODS = 60 };
    struct forecast finer = {0};
    const GArray *periods = winner->forecast.periods;
    facts_put_switch(&record->search, "periods_judged", periods->len >= FEWEST_JUDGED);
    if (periods->len < FEWEST_JUDGED) {
        struct scenario scenario = tuning_scenario(tuning, winner);
        double each_ns = winner->case_pool->length.paced_ns / SHORTER_PERIODS;
        g_autoptr(GArray) spans = traffic_cut(&scenario.traffic, each_ns, each_ns, 1);
        finer = forecast_run(&scenario, spans, INFINITY);
        periods = finer.periods;
    }
    for (guint i = 0; i < periods->len; i++) {
        const struct period *period = &g_array_index(periods, struct period, i);
        double length_ns = period->span.to_ns - period->span.from_ns;
        struct facts facts = {0};
        facts_put_count(&facts, "time_ns", llround(period->span.from_ns));
        facts_put_number(&facts, "rate",
                         1e9 * (double)(period->span.end - period->span.first) / length_ns);
        facts_put_number(&facts, "busy", period->task_ns / length_ns);
        facts_put_number(&facts, "threads", period->reading.threads);
        facts_put_number(&facts, METRIC_LATENCY_P99_NS, period->latency_p99_ns);
        put_reading(&facts, "", &tuning->target, &period->reading);
        g_array_append_val(record->periods, facts);
    }
    forecast_clear(&finer);
}

static void put_minutes(struct facts *facts, const struct tuning *tuning)
{
    const struct candidate *loser = tuning_last_ruled_out(tuning);
    g_autofree char *deciding =
        loser ? findings_hardest_period(loser, candidate_verdict(loser)) : NULL;
    facts_put_text(facts, "deciding_period", deciding);
    const struct outliers *outliers = &tuning->outliers;
    if (!outliers->skip)
        return;
    facts_put_text(facts, "suggested_skip", outliers->skip);
    facts_put_count(facts, "threads_after_skip", outliers->threads_without);
    if (outliers->threads)
        facts_put_count(facts, "threads_before_skip", outliers->threads);
}

void search_record_fill(const struct tuning *tuning, struct tuning_record *record)
{
    const struct search *search = &tuning->search;
    for (int i = 0; i < tuning->target.count; i++) {
        struct facts clause = describe_clause(&tuning->target.clauses[i]);
        g_array_append_val(record->target, clause);
    }
    for (guint i = 0; i < tuning->pools.all->len; i++) {
        struct facts pool = describe_pool(tuning, candidate_at(tuning, i));
        g_array_append_val(record->candidates, pool);
    }
    facts_put_text(&record->search, "workload", tuning->pools.workload);
    facts_put_text(&record->search, "load_key", tuning->pools.load_key);
    facts_put_text(&record->search, "not_simulated", tuning->not_simulated);
    if (tuning->headroom_percent)
        facts_put_number(&record->search, "required_headroom",
                         1 + tuning->headroom_percent / 100.0);
    put_minutes(&record->search, tuning);
    if (search->measure && !search->screening_confirms)
        facts_put_number(&record->search, "confidence", 1 - EVIDENCE_RISK);
    const struct candidate *winner = (const struct candidate *)search->winner;
    if (!winner)
        return;
    record->winner = describe_pool(tuning, winner);
    if (tuning->not_simulated)
        return;
    facts_put_number(&record->search, "cpus", tuning_cpus(tuning, winner->plan_case));
    facts_put_number(&record->winner, "headroom_traffic", tuning->headroom.traffic);
    facts_put_number(&record->winner, "headroom_sleep", tuning->headroom.sleep);
    if (winner->plan_case->traits.replays)
        add_periods(tuning, winner, record);
}

void search_record_print(const struct tuning *tuning, FILE *out)
{
    struct run_context *context = run_context_new();
    search_record_fill(tuning, run_context_add_tuning(context));
    g_autoptr(json_object) root = json_object_new_object();
    json_object_object_add(root, "winner", NULL);
    tuning_into_json(context->tuning, root);
    json_output_print(root, out);
    run_context_free(context);
}
