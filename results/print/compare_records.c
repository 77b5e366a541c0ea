/* Prints the answer for programs. JSON and CSV have the same record for each pool on each case. */
#include "results/analysis/sweeps.h"
#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/explain/likely_causes.h"
#include "results/explain/pool_notes.h"
#include "results/explain/run_conditions.h"
#include "results/print/compare.h"
#include "results/print/json_output.h"

#include <math.h>

/* An empty result, for the record of a row that only one of two files has. */
static const struct result_pool unmatched_result;

static double ideal_median(const struct compared_case *each, const struct compared_pool *pool)
{
    if (!pool->value.count || each->metric.unit != METRIC_NS)
        return NAN;
    g_autofree char *key = g_strconcat("ideal_", each->metric.name, NULL);
    return result_pool_median(pool->result, key);
}

static bool is_judged(const struct compared_pool *pool)
{
    return pool->each->baseline && !pool->baseline;
}

/* Returns the pool's record. Its keys, in order, are also the columns of the CSV. */
static json_object *record_of(const struct compared_pool *pool)
{
    const struct compared_case *each = pool->each;
    const struct quartiles *value = &pool->value;
    const struct verdict *verdict = &pool->verdict;
    const struct result_pool *result = pool->result;
    bool is_row = result != &unmatched_result;
    g_autofree char *note = is_row ? notes_of_pool(each, pool) : NULL;
    g_autofree char *causes =
        is_row ? causes_describe(each, pool, pool->against, CAUSES_SHOWN) : NULL;
    json_object *record = json_object_new_object();
    field_put_text(record, "case", each->name);
    field_put_text(record, "metric", each->metric.name);
    field_put_text(record, "unit", metric_unit_name(each->metric.unit));
    field_put_text(record, "divided_by", is_row ? metric_divisor(each->metric.name) : NULL);
    field_put_text(record, "baseline", each->baseline);
    field_put_text(record, "candidate", pool->label);
    json_output_put_number(record, "ratio", verdict->ratio);
    json_output_put_number(record, "low", verdict->low);
    json_output_put_number(record, "high", verdict->high);
    field_put_text(record, "verdict",
                   is_judged(pool) ? verdict_word(verdict->kind, each->metric.goal) : NULL);
    json_output_put_number(record, "more_rounds", verdict->more_rounds);
    field_put_count(record, "pairs", (int64_t)verdict->pairs);
    field_put_count(record, "rounds", (int64_t)(value->count ? value->count : result->rounds));
    json_output_put_number(record, "median", quartiles_median(*value));
    json_output_put_number(record, "low_quartile", value->count > 1 ? value->low_quartile : NAN);
    json_output_put_number(record, "high_quartile", value->count > 1 ? value->high_quartile : NAN);
    json_output_put_number(record, "rejected_share", is_row ? notes_rejected_share(pool) : NAN);
    field_put_switch(record, "two_humps", pool->humps.low > 0);
    field_put_switch(record, "few_samples", pool->few_samples);
    field_put_switch(record, "reference", result->settings.reference);
    field_put_text(record, "status", is_row ? status_name(result->failure.status) : "unmatched");
    field_put_text(record, "reason", verdict->withheld ? pool->mismatch : result->failure.reason);
    field_put_text(record, "note", note);
    field_put_text(record, "causes", causes);
    json_output_put_number(record, "ideal_median", ideal_median(each, pool));
    field_put_switch(record, "expected", result->failure.expected);
    return record;
}

static json_object *put_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

static void put_lines(json_object *object, const char *key, const GPtrArray *lines)
{
    json_object *array = put_array(object, key);
    for (guint i = 0; i < lines->len; i++)
        json_object_array_add(array, field_new_text(text_list_at(lines, i)));
}

static void put_records(json_object *root, const GPtrArray *pools)
{
    json_object *comparisons = put_array(root, "comparisons");
    json_object *baselines = put_array(root, "baselines");
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(pools, i);
        json_object_array_add(is_judged(pool) ? comparisons : baselines,
                              json_output_one_line(record_of(pool)));
    }
}

static void put_ranking(json_object *root, const GPtrArray *topics)
{
    json_object *records = put_array(root, "ranking");
    for (guint i = 0; i < topics->len; i++) {
        const struct ranking *topic = ranking_at(topics, i);
        for (size_t j = 0; j < topic->pool_count; j++) {
            const struct ranked_pool *pool = &topic->pools[j];
            json_object *record = json_object_new_object();
            field_put_text(record, "topic", topic_name(topic->topic));
            field_put_text(record, "pool", pool->label);
            field_put_count(record, "rank", pool->rank);
            json_output_put_number(record, "ratio", pool->verdict.ratio);
            json_output_put_number(record, "low", pool->verdict.low);
            json_output_put_number(record, "high", pool->verdict.high);
            field_put_count(record, "cases", topic->cases->len);
            json_object_array_add(records, json_output_one_line(record));
        }
    }
}

static void put_scaling(json_object *root, const GArray *all)
{
    json_object *records = put_array(root, "scaling");
    for (guint i = 0; i < all->len; i++) {
        const struct scaling *scaling = &g_array_index(all, struct scaling, i);
        g_autofree char *sweep = sweeps_name(&scaling->sweep->source->id, scaling->key, NULL);
        json_object *record = json_object_new_object();
        field_put_text(record, "pool", scaling->best->label);
        field_put_text(record, "key", scaling->key);
        field_put_text(record, "sweep", sweep);
        field_put_count(record, "cases", scaling->cases);
        json_output_put_number(record, "best_at", sweeps_value(scaling->best->each, scaling->key));
        json_output_put_number(record, "speedup", scaling->speedup.ratio);
        json_output_put_number(record, "low", scaling->speedup.low);
        json_output_put_number(record, "high", scaling->speedup.high);
        json_object_array_add(records, json_output_one_line(record));
    }
}

static void put_two_runs(json_object *root, const struct answer *answer)
{
    const struct analysis *analysis = answer->analysis;
    field_put_text(root, "old", analysis->old->path);
    field_put_text(root, "new", analysis->set->path);
    field_put_text(root, "caution", COMPARE_DRIFT);
    put_lines(root, "differences", answer->differences);
    json_object *unmatched = put_array(root, "unmatched");
    for (guint i = 0; i < analysis->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(analysis->unmatched, struct unmatched_row, i);
        json_object *record = json_object_new_object();
        field_put_text(record, "name", row.result->name);
        field_put_text(record, "file", row.file);
        json_object_array_add(unmatched, json_output_one_line(record));
    }
}

void compare_print_json(const struct answer *answer, FILE *out)
{
    const struct analysis *analysis = answer->analysis;
    g_autofree char *machine = conditions_machine(analysis->set);
    g_autoptr(json_object) root = json_object_new_object();
    field_put_text(root, "machine", machine);
    field_put_text(root, "date", conditions_date(analysis->set));
    field_put_switch(root, "complete", result_set_complete(analysis->set));
    json_output_put_number(root, "margin", analysis->margin);
    json_output_put_number(root, "horizon_ns", conditions_horizon_ns(analysis));
    if (analysis->old)
        put_two_runs(root, answer);
    put_lines(root, "warnings", answer->warnings);
    put_records(root, analysis->pools);
    put_ranking(root, analysis->topics);
    put_scaling(root, analysis->scaling);
    put_lines(root, "answer", answer->sentences);
    put_lines(root, "gaps", answer->gaps);
    put_lines(root, "findings", answer->findings);
    put_lines(root, "remarks", answer->remarks);
    if (answer->gate) {
        json_object *gate = field_put_object(root, "gate");
        field_put_switch(gate, "passed", answer->gate->passed);
        put_lines(gate, "reasons", answer->gate->reasons);
    }
    json_output_print(root, out);
}

/* Prints the pool's record as a line of CSV, or the record's keys if `is_heading` is set. */
static void print_csv_line(const struct compared_pool *pool, const struct gate *gate,
                           bool is_heading, FILE *out)
{
    g_autoptr(json_object) record = record_of(pool);
    if (gate)
        field_put_text(record, "gate", gate->passed ? "passed" : "failed");
    const char *separator = "";
    json_object_iter field;
    json_object_object_foreachC(record, field)
    {
        const char *text = is_heading  ? field.key
                           : field.val ? json_object_get_string(field.val)
                                       : "";
        g_autofree char *cell =
            json_object_is_type(field.val, json_type_string) ? text_for_csv(text) : NULL;
        fprintf(out, "%s%s", separator, cell ? cell : text);
        separator = ",";
    }
    fputc('\n', out);
}

void compare_print_csv(const struct answer *answer, FILE *out)
{
    const struct analysis *analysis = answer->analysis;
    struct compared_case blank = {0};
    struct compared_pool unmatched = {&unmatched_result, .each = &blank, .verdict = verdict_none};
    print_csv_line(&unmatched, answer->gate, true, out);
    for (guint i = 0; i < analysis->pools->len; i++)
        print_csv_line(compared_pool_at(analysis->pools, i), answer->gate, false, out);
    for (guint i = 0; i < analysis->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(analysis->unmatched, struct unmatched_row, i);
        blank.name = row.result->name;
        unmatched.label = row.file;
        print_csv_line(&unmatched, answer->gate, false, out);
    }
}
