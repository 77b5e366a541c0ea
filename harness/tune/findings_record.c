/* Writes a search's findings as the record that docs/result-file.md describes. */
#include "harness/tune/findings.h"

#include <math.h>

static void put_reading(struct facts *facts, const char *prefix, const struct target *target,
                        const struct reading *reading)
{
    for (int i = 0; i < target->count; i++) {
        g_autofree char *key = g_strconcat(prefix, target->clauses[i].metric, NULL);
        facts_put_number(facts, key, reading->values[i]);
    }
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

static struct facts describe_pool(const struct target *target, const struct finding *finding)
{
    const struct candidate *pool = finding->pool;
    struct facts facts = {0};
    facts_put_text(&facts, "name", pool->case_pool->name);
    facts_put_text(&facts, "pool", pool->case_pool->label);
    facts_put_text(&facts, "spec", pool->spec);
    facts_put_text(&facts, "family", pool->family);
    facts_put_count(&facts, "trials", pool->readings->len);
    if (pool->threads < POOL_MAX_THREADS)
        facts_put_count(&facts, "threads", pool->threads);
    if (pool->load)
        facts_put_number(&facts, "load", -pool->cost);
    facts_put_text(&facts, "standing", search_status_names[pool->status]);
    facts_put_text(&facts, "note", *finding->note ? finding->note : NULL);
    if (pool->attempt)
        facts_put_count(&facts, "first_fresh_round", pool->screened);
    facts_put_count(&facts, "core", MIN(pool->case_pool->setting.config.core, pool->threads));
    facts_put_count(&facts, "max", pool->threads);
    facts_put_count(&facts, "capacity", finding->capacity);
    if (pool->forecast.periods)
        put_reading(&facts, "simulated_", target, &pool->forecast.worst);
    if (pool->raised.periods)
        put_reading(&facts, "raised_", target, &pool->raised.worst);
    put_reading(&facts, "measured_", target, &finding->typical);
    bool rejected = false;
    for (int i = 0; i < finding->trials.count; i++)
        rejected |= finding->trials.readings[i].rejected_share > 0;
    facts_put_switch(&facts, "rejected", rejected);
    facts_put_switch(&facts, "backlog_grew", finding->typical.backlog_grew);
    return facts;
}

static struct facts describe_period(const struct target *target, const struct period *period)
{
    double length_ns = period->span.to_ns - period->span.from_ns;
    struct facts facts = {0};
    facts_put_count(&facts, "time_ns", llround(period->span.from_ns));
    facts_put_number(&facts, "rate",
                     1e9 * (double)(period->span.end - period->span.first) / length_ns);
    facts_put_number(&facts, "busy", period->task_ns / length_ns);
    facts_put_number(&facts, "threads", period->reading.threads);
    facts_put_number(&facts, METRIC_LATENCY_P99_NS, period->latency_p99_ns);
    put_reading(&facts, "", target, &period->reading);
    return facts;
}

static struct facts describe_search(const struct findings *findings)
{
    const struct tuning *tuning = findings->tuning;
    const struct outliers *outliers = &findings->outliers;
    struct facts facts = {0};
    facts_put_text(&facts, "workload", tuning->pools.workload);
    facts_put_text(&facts, "load_key", tuning->pools.load_key);
    facts_put_text(&facts, "not_simulated", tuning->not_simulated);
    facts_put_text(&facts, "unreachable",
                   findings->unreachable ? findings->unreachable->metric : NULL);
    if (tuning->headroom_percent)
        facts_put_number(&facts, "required_headroom", 1 + tuning->headroom_percent / 100.0);
    facts_put_text(&facts, "deciding_period", findings->deciding_period);
    facts_put_text(&facts, "suggested_skip", outliers->skip);
    if (outliers->skip)
        facts_put_count(&facts, "threads_after_skip", outliers->threads_without);
    if (outliers->threads)
        facts_put_count(&facts, "threads_before_skip", outliers->threads);
    if (tuning->search.measure && !tuning->search.screening_confirms)
        facts_put_number(&facts, "confidence", 1 - EVIDENCE_RISK);
    if (findings->winner && !tuning->not_simulated)
        facts_put_number(&facts, "cpus", tuning_cpus(tuning, findings->winner->pool->plan_case));
    if (findings->periods)
        facts_put_switch(&facts, "periods_judged", findings->periods_judged);
    return facts;
}

static void append(GArray *list, struct facts facts)
{
    g_array_append_val(list, facts);
}

void findings_record(const struct findings *findings, struct tuning_record *record)
{
    const struct target *target = findings->target;
    record->search = describe_search(findings);
    for (int i = 0; i < target->count; i++)
        append(record->target, describe_clause(&target->clauses[i]));
    for (guint i = 0; i < findings->count; i++)
        append(record->candidates, describe_pool(target, &findings->all[i]));
    for (guint i = 0; findings->periods && i < findings->periods->len; i++)
        append(record->periods,
               describe_period(target, &g_array_index(findings->periods, struct period, i)));
    if (!findings->winner)
        return;
    record->winner = describe_pool(target, findings->winner);
    if (!findings->tuning->not_simulated) {
        facts_put_number(&record->winner, "headroom_traffic", findings->headroom.traffic);
        facts_put_number(&record->winner, "headroom_sleep", findings->headroom.sleep);
    }
}
