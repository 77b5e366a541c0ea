/* The comparison as records for programs: the same fields in JSON and in CSV. */
#include "results/base/text.h"
#include "results/explain/differences.h"
#include "results/explain/pitfalls.h"
#include "results/explain/summary.h"
#include "results/print/compare.h"
#include "results/stats/gate.h"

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
        SWITCH("reference", result->reference),
        TEXT("status", result->status ? result->status : "ok"),
        TEXT("reason", pool->withheld ? pool->unequal : result->reason),
        TEXT("note", pool->note),
        TEXT("causes", pool->causes),
        NUMBER("ideal_median", ideal_median(each, pool)),
        SWITCH("expected", result->expected),
    }};
}

static void print_json_text(const char *before, const char *text, FILE *out)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object *string = json_object_new_string(valid);
    fputs(before, out);
    fputs(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE), out);
    json_object_put(string);
}

static void print_number(double number, const char *otherwise, FILE *out)
{
    if (isfinite(number))
        fprintf(out, "%.15g", number);
    else
        fputs(otherwise, out);
}

static void print_json_record(const struct record *record, FILE *out)
{
    for (int i = 0; i < FIELDS; i++) {
        const struct field *field = &record->fields[i];
        fprintf(out, "%s\"%s\": ", i ? ", " : "    {", field->key);
        if (field->text && !field->is_switch)
            print_json_text("", field->text, out);
        else
            print_number(field->number, field->text ? field->text : "null", out);
    }
    fputc('}', out);
}

static void print_json_records(const char *key, const struct comparison *comparison, bool judged,
                               FILE *out)
{
    const char *separator = "\n";
    fprintf(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            if ((each->baseline && !each->pools[j].baseline) != judged)
                continue;
            struct record record = make_record(each, &each->pools[j]);
            fputs(separator, out);
            print_json_record(&record, out);
            separator = ",\n";
        }
    }
    fputs("\n  ]", out);
}

static void print_json_lines(const char *key, const GPtrArray *lines, FILE *out)
{
    fprintf(out, ",\n  \"%s\": [", key);
    for (guint i = 0; i < lines->len; i++)
        print_json_text(i ? ",\n    " : "\n    ", lines->pdata[i], out);
    fputs(lines->len ? "\n  ]" : "]", out);
}

static void print_json_runs(const struct comparison *comparison, FILE *out)
{
    print_json_text(",\n  \"old\": ", comparison->old->path, out);
    print_json_text(",\n  \"new\": ", comparison->set->path, out);
    print_json_text(",\n  \"caution\": ", COMPARE_DRIFT, out);
    print_json_lines("differences", comparison->differences, out);
    fputs(",\n  \"unmatched\": [", out);
    for (guint i = 0; i < comparison->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(comparison->unmatched, struct unmatched_row, i);
        print_json_text(i ? ",\n    {\"name\": " : "\n    {\"name\": ", row.result->name, out);
        fprintf(out, ", \"file\": \"%s\"}", row.file);
    }
    fputs("\n  ]", out);
}

void compare_print_json(const struct comparison *comparison, FILE *out)
{
    g_autofree char *machine = differences_machine(comparison->set);
    g_autoptr(GPtrArray) findings = summary_write(comparison);
    g_autoptr(GPtrArray) remarks = pitfalls_write(comparison);
    print_json_text("{\n  \"machine\": ", machine, out);
    print_json_text(",\n  \"date\": ", differences_date(comparison->set), out);
    fprintf(out, ",\n  \"complete\": %s", result_set_complete(comparison->set) ? "true" : "false");
    if (comparison->old)
        print_json_runs(comparison, out);
    print_json_lines("warnings", comparison->warnings, out);
    print_json_records("comparisons", comparison, true, out);
    print_json_records("baselines", comparison, false, out);
    print_json_lines("findings", findings, out);
    print_json_lines("remarks", remarks, out);
    if (comparison->gate) {
        fprintf(out, ",\n  \"gate\": {\"passed\": %s", comparison->gate->passed ? "true" : "false");
        print_json_lines("reasons", comparison->gate->reasons, out);
        fputc('}', out);
    }
    fputs("\n}\n", out);
}

static void print_csv_record(const struct compared_case *each, const struct compared_pool *pool,
                             const char *ending, FILE *out)
{
    struct record record = make_record(each, pool);
    for (int i = 0; i < FIELDS; i++) {
        const struct field *field = &record.fields[i];
        g_autofree char *cell = field->text ? text_for_csv(field->text) : NULL;
        print_number(field->number, cell ? cell : "", out);
        fputs(i + 1 < FIELDS ? "," : ending, out);
    }
}

void compare_print_csv(const struct comparison *comparison, FILE *out)
{
    struct compared_case blank = {0};
    struct result_pool missing = {.status = "unmatched"};
    struct compared_pool nobody = {
        .result = &missing, .verdict = verdict_none, .rejected_share = NAN};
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
