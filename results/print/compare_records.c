/* The comparison as records for programs: the same fields in JSON and in CSV. */
#include "results/analysis/sweeps.h"
#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/explain/likely_causes.h"
#include "results/explain/pool_notes.h"
#include "results/explain/run_conditions.h"
#include "results/print/compare.h"
#include "results/print/json_output.h"

#include <math.h>

/* A field's value is its text, or else its number if that is finite, or else null. */
struct field {
    const char *key;
    const char *text;
    double number;
    bool is_switch;
};

enum { FIELDS = 26 };

struct record {
    struct field fields[FIELDS];
    char *note, *causes; /* The record owns these two texts. */
};

#define TEXT(key, text)       \
    {                         \
        key, text, NAN, false \
    }
#define NUMBER(key, number)      \
    {                            \
        key, NULL, number, false \
    }
#define SWITCH(key, on)                         \
    {                                           \
        key, (on) ? "true" : "false", NAN, true \
    }

/* Stands in for the figures of a row that only one of two files has. */
static const struct result_pool unmatched_result;

static double ideal_median(const struct compared_case *each, const struct compared_pool *pool)
{
    if (!pool->value.count || each->metric.unit != METRIC_NS)
        return NAN;
    g_autofree char *key = g_strconcat("ideal_", each->metric.name, NULL);
    return result_pool_median(pool->result, key);
}

static struct record make_record(const struct compared_case *each, const struct compared_pool *pool)
{
    const struct quartiles *value = &pool->value;
    const struct verdict *verdict = &pool->verdict;
    const struct result_pool *result = pool->result;
    bool judged = each->baseline && !pool->baseline;
    bool is_row = result != &unmatched_result;
    char *note = is_row ? notes_of_pool(each, pool) : NULL;
    char *causes = is_row ? causes_describe(each, pool, pool->against, CAUSES_SHOWN) : NULL;
    return (struct record){
        .note = note,
        .causes = causes,
        .fields = {
            TEXT("case", each->name),
            TEXT("metric", each->metric.name),
            TEXT("unit", metric_unit_name(each->metric.unit)),
            TEXT("divided_by", each->metric.name ? metric_divisor(each->metric.name) : NULL),
            TEXT("baseline", each->baseline),
            TEXT("candidate", pool->label),
            NUMBER("ratio", verdict->ratio),
            NUMBER("low", verdict->low),
            NUMBER("high", verdict->high),
            TEXT("verdict", judged ? verdict_word(verdict->kind, each->metric.goal) : NULL),
            NUMBER("more_rounds", verdict->more_rounds),
            NUMBER("pairs", (double)verdict->pairs),
            NUMBER("rounds", (double)(value->count ? value->count : result->rounds)),
            NUMBER("median", quartiles_median(*value)),
            NUMBER("low_quartile", value->count > 1 ? value->low_quartile : NAN),
            NUMBER("high_quartile", value->count > 1 ? value->high_quartile : NAN),
            NUMBER("rejected_share", is_row ? notes_rejected_share(pool) : NAN),
            SWITCH("two_humps", pool->humps.low > 0),
            SWITCH("few_samples", pool->few_samples),
            SWITCH("reference", result->settings.reference),
            TEXT("status", is_row ? status_name(result->failure.status) : "unmatched"),
            TEXT("reason", verdict->withheld ? pool->mismatch : result->failure.reason),
            TEXT("note", note),
            TEXT("causes", causes),
            NUMBER("ideal_median", ideal_median(each, pool)),
            SWITCH("expected", result->failure.expected),
        }};
}

static void record_clear(struct record *record)
{
    g_free(record->note);
    g_free(record->causes);
}

static json_object *field_to_json(const struct field *field)
{
    if (field->is_switch)
        return json_object_new_boolean(g_str_equal(field->text, "true"));
    return field->text ? json_output_text(field->text) : json_output_number(field->number);
}

static json_object *fields_to_json(const struct field *fields, size_t count)
{
    json_object *object = json_object_new_object();
    for (size_t i = 0; i < count; i++)
        json_object_object_add(object, fields[i].key, field_to_json(&fields[i]));
    return json_output_one_line(object);
}

static json_object *records_to_json(const struct analysis *analysis, bool judged)
{
    json_object *records = json_object_new_array();
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *each = &analysis->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            if ((each->baseline && !each->pools[j].baseline) != judged)
                continue;
            struct record record = make_record(each, &each->pools[j]);
            json_object_array_add(records, fields_to_json(record.fields, FIELDS));
            record_clear(&record);
        }
    }
    return records;
}

static void put_lines(json_object *object, const char *key, const GPtrArray *lines)
{
    json_object *array = json_object_new_array();
    for (guint i = 0; i < lines->len; i++)
        json_object_array_add(array, json_output_text(text_list_at(lines, i)));
    json_object_object_add(object, key, array);
}

static json_object *ranking_to_json(const GPtrArray *ranking)
{
    json_object *records = json_object_new_array();
    for (guint i = 0; i < ranking->len; i++) {
        const struct ranking *topic = ranking_at(ranking, i);
        for (size_t j = 0; j < topic->pool_count; j++) {
            const struct ranked_pool *pool = &topic->pools[j];
            const struct field fields[] = {
                TEXT("topic", topic_name(topic->topic)),
                TEXT("pool", pool->label),
                NUMBER("rank", pool->rank),
                NUMBER("ratio", pool->verdict.ratio),
                NUMBER("low", pool->verdict.low),
                NUMBER("high", pool->verdict.high),
                NUMBER("cases", topic->cases->len),
            };
            json_object_array_add(records, fields_to_json(fields, G_N_ELEMENTS(fields)));
        }
    }
    return records;
}

static json_object *scaling_to_json(const GArray *all)
{
    json_object *records = json_object_new_array();
    for (guint i = 0; i < all->len; i++) {
        const struct scaling *scaling = &g_array_index(all, struct scaling, i);
        g_autofree char *sweep = sweeps_name(&scaling->sweep->source->id, scaling->key, NULL);
        const struct field fields[] = {
            TEXT("pool", scaling->best->label),
            TEXT("key", scaling->key),
            TEXT("sweep", sweep),
            NUMBER("cases", scaling->cases),
            NUMBER("best_at", sweeps_value(scaling->best->each, scaling->key)),
            NUMBER("speedup", scaling->speedup.ratio),
            NUMBER("low", scaling->speedup.low),
            NUMBER("high", scaling->speedup.high),
        };
        json_object_array_add(records, fields_to_json(fields, G_N_ELEMENTS(fields)));
    }
    return records;
}

static void put_two_runs(json_object *root, const struct answer *answer)
{
    const struct analysis *analysis = answer->analysis;
    field_put_text(root, "old", analysis->old->path);
    field_put_text(root, "new", analysis->set->path);
    field_put_text(root, "caution", COMPARE_DRIFT);
    put_lines(root, "differences", answer->differences);
    json_object *unmatched = json_object_new_array();
    for (guint i = 0; i < analysis->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(analysis->unmatched, struct unmatched_row, i);
        json_object *object = json_object_new_object();
        field_put_text(object, "name", row.result->name);
        field_put_text(object, "file", row.file);
        json_object_array_add(unmatched, json_output_one_line(object));
    }
    json_object_object_add(root, "unmatched", unmatched);
}

void compare_print_json(const struct answer *answer, FILE *out)
{
    const struct analysis *analysis = answer->analysis;
    g_autofree char *machine = conditions_machine(analysis->set);
    json_object *root = json_object_new_object();
    field_put_text(root, "machine", machine);
    field_put_text(root, "date", conditions_date(analysis->set));
    field_put_switch(root, "complete", result_set_complete(analysis->set));
    json_object_object_add(root, "margin", json_output_number(analysis->margin));
    json_object_object_add(root, "horizon_ns", json_output_number(conditions_horizon_ns(analysis)));
    if (analysis->old)
        put_two_runs(root, answer);
    put_lines(root, "warnings", answer->warnings);
    json_object_object_add(root, "comparisons", records_to_json(analysis, true));
    json_object_object_add(root, "baselines", records_to_json(analysis, false));
    json_object_object_add(root, "ranking", ranking_to_json(analysis->topics));
    json_object_object_add(root, "scaling", scaling_to_json(analysis->scaling));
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
    json_object_put(root);
}

static void print_csv_record(const struct compared_case *each, const struct compared_pool *pool,
                             const char *ending, FILE *out)
{
    struct record record = make_record(each, pool);
    for (int i = 0; i < FIELDS; i++) {
        const struct field *field = &record.fields[i];
        g_autofree char *cell = field->text ? text_for_csv(field->text) : NULL;
        if (isfinite(field->number))
            fprintf(out, "%.15g", field->number);
        else if (cell)
            fputs(cell, out);
        fputs(i + 1 < FIELDS ? "," : ending, out);
    }
    record_clear(&record);
}

void compare_print_csv(const struct answer *answer, FILE *out)
{
    const struct analysis *analysis = answer->analysis;
    struct compared_case blank = {0};
    struct compared_pool nobody = {.result = &unmatched_result, .verdict = verdict_none};
    struct record keys = make_record(&blank, &nobody);
    const struct gate *gate = answer->gate;
    const char *ending = !gate ? "\n" : gate->passed ? ",passed\n" : ",failed\n";
    for (int i = 0; i < FIELDS; i++)
        fprintf(out, "%s%s", i ? "," : "", keys.fields[i].key);
    fputs(gate ? ",gate\n" : "\n", out);
    for (size_t i = 0; i < analysis->case_count; i++)
        for (size_t j = 0; j < analysis->cases[i].pool_count; j++)
            print_csv_record(&analysis->cases[i], &analysis->cases[i].pools[j], ending, out);
    for (guint i = 0; i < analysis->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(analysis->unmatched, struct unmatched_row, i);
        blank.name = row.result->name;
        nobody.label = row.file;
        print_csv_record(&blank, &nobody, ending, out);
    }
}
