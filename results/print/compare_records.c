/* The comparison as records for programs: the same fields in JSON and in CSV. */
#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/explain/answer.h"
#include "results/explain/conditions.h"
#include "results/explain/gate.h"
#include "results/explain/horizon.h"
#include "results/explain/pitfalls.h"
#include "results/explain/summary.h"
#include "results/print/compare.h"
#include "results/print/json_output.h"

#include <math.h>

/* With no text, a field is its number; with no finite number either, it is null. */
struct field {
    const char *key;
    const char *text;
    double number;
    bool is_switch;
};

enum { FIELDS = 26 };

struct record {
    struct field fields[FIELDS];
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
    struct quartiles ideal = result_pool_quartiles(pool->result, key);
    return ideal.count ? ideal.median : NAN;
}

static struct record make_record(const struct compared_case *each, const struct compared_pool *pool)
{
    const struct quartiles *value = &pool->value;
    const struct verdict *verdict = &pool->verdict;
    const struct result_pool *result = pool->result;
    bool judged = each->baseline && !pool->baseline;
    return (struct record){{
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
        NUMBER("median", value->count ? value->median : NAN),
        NUMBER("low_quartile", value->count > 1 ? value->low_quartile : NAN),
        NUMBER("high_quartile", value->count > 1 ? value->high_quartile : NAN),
        NUMBER("rejected_share", pool->rejected_share),
        SWITCH("two_humps", pool->humps.low > 0),
        SWITCH("few_samples", pool->few_samples),
        SWITCH("reference", result->settings.reference),
        TEXT("status",
             result == &unmatched_result ? "unmatched" : status_name(result->failure.status)),
        TEXT("reason", pool->withheld ? pool->unequal : result->failure.reason),
        TEXT("note", pool->note),
        TEXT("causes", pool->causes),
        NUMBER("ideal_median", ideal_median(each, pool)),
        SWITCH("expected", result->failure.expected),
    }};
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

static json_object *records_to_json(const struct comparison *comparison, bool judged)
{
    json_object *records = json_object_new_array();
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            if ((each->baseline && !each->pools[j].baseline) != judged)
                continue;
            struct record record = make_record(each, &each->pools[j]);
            json_object_array_add(records, fields_to_json(record.fields, FIELDS));
        }
    }
    return records;
}

static void put_lines(json_object *object, const char *key, const GPtrArray *lines)
{
    json_object *array = json_object_new_array();
    for (guint i = 0; i < lines->len; i++)
        json_object_array_add(array, json_output_text(lines->pdata[i]));
    json_object_object_add(object, key, array);
}

static json_object *ranking_to_json(const GPtrArray *ranking)
{
    json_object *records = json_object_new_array();
    for (guint i = 0; i < ranking->len; i++) {
        const struct topic_ranking *topic = ranking->pdata[i];
        for (size_t j = 0; j < topic->pool_count; j++) {
            const struct ranked_pool *pool = &topic->pools[j];
            const struct field fields[] = {
                TEXT("topic", topic->name),           TEXT("pool", pool->label),
                NUMBER("rank", pool->rank),           NUMBER("ratio", pool->verdict.ratio),
                NUMBER("low", pool->verdict.low),     NUMBER("high", pool->verdict.high),
                NUMBER("cases", (double)pool->cases),
            };
            json_object_array_add(records, fields_to_json(fields, G_N_ELEMENTS(fields)));
        }
    }
    return records;
}

static void put_two_runs(json_object *root, const struct comparison *comparison)
{
    field_put_text(root, "old", comparison->old->path);
    field_put_text(root, "new", comparison->set->path);
    field_put_text(root, "caution", COMPARE_DRIFT);
    put_lines(root, "differences", comparison->differences);
    json_object *unmatched = json_object_new_array();
    for (guint i = 0; i < comparison->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(comparison->unmatched, struct unmatched_row, i);
        json_object *object = json_object_new_object();
        field_put_text(object, "name", row.result->name);
        field_put_text(object, "file", row.file);
        json_object_array_add(unmatched, json_output_one_line(object));
    }
    json_object_object_add(root, "unmatched", unmatched);
}

void compare_print_json(const struct comparison *comparison, FILE *out)
{
    g_autofree char *machine = differences_machine(comparison->set);
    g_autoptr(GPtrArray) summary = summary_write(comparison);
    g_autoptr(GPtrArray) pitfalls = pitfalls_write(comparison);
    json_object *root = json_object_new_object();
    field_put_text(root, "machine", machine);
    field_put_text(root, "date", differences_date(comparison->set));
    field_put_switch(root, "complete", result_set_complete(comparison->set));
    json_object_object_add(root, "margin", json_output_number(comparison->margin));
    json_object_object_add(root, "horizon_ns", json_output_number(horizon_reached_ns(comparison)));
    if (comparison->old)
        put_two_runs(root, comparison);
    put_lines(root, "warnings", comparison->warnings);
    json_object_object_add(root, "comparisons", records_to_json(comparison, true));
    json_object_object_add(root, "baselines", records_to_json(comparison, false));
    struct answer *answer = answer_new(comparison);
    json_object_object_add(root, "ranking", ranking_to_json(answer->ranking));
    put_lines(root, "answer", answer->sentences);
    put_lines(root, "gaps", answer->gaps);
    answer_free(answer);
    put_lines(root, "findings", summary);
    put_lines(root, "remarks", pitfalls);
    if (comparison->gate) {
        json_object *gate = field_put_object(root, "gate");
        field_put_switch(gate, "passed", comparison->gate->passed);
        put_lines(gate, "reasons", comparison->gate->reasons);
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
}

void compare_print_csv(const struct comparison *comparison, FILE *out)
{
    struct compared_case blank = {0};
    struct compared_pool nobody = {
        .result = &unmatched_result, .verdict = verdict_none, .rejected_share = NAN};
    struct record keys = make_record(&blank, &nobody);
    const struct gate *gate = comparison->gate;
    const char *ending = !gate ? "\n" : gate->passed ? ",passed\n" : ",failed\n";
    for (int i = 0; i < FIELDS; i++)
        fprintf(out, "%s%s", i ? "," : "", keys.fields[i].key);
    fputs(gate ? ",gate\n" : "\n", out);
    for (size_t i = 0; i < comparison->case_count; i++)
        for (size_t j = 0; j < comparison->cases[i].pool_count; j++)
            print_csv_record(&comparison->cases[i], &comparison->cases[i].pools[j], ending, out);
    for (guint i = 0; i < comparison->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(comparison->unmatched, struct unmatched_row, i);
        blank.name = row.result->name;
        nobody.label = row.file;
        print_csv_record(&blank, &nobody, ending, out);
    }
}
