/* The comparison as records for programs: the same fields in JSON and in CSV. */
#include "results/compare.h"
#include "results/text.h"

#include <math.h>

/* With no text, a field is its number; with no finite number either, it is null. */
struct field {
    const char *key;
    const char *text;
    double number;
};

enum { FIELDS = 15 };

struct record {
    struct field fields[FIELDS];
};

static struct record make_record(const struct compared_case *each, const struct compared_pool *pool)
{
    const struct summary *value = &pool->value;
    const struct result_series *series = pool->series;
    return (struct record){{
        {"case", each->name, NAN},
        {"metric", each->metric.name, NAN},
        {"unit", metric_unit_name(each->metric.unit), NAN},
        {"baseline", each->baseline, NAN},
        {"candidate", series->pool, NAN},
        {"ratio", NULL, pool->ratio.count ? pool->ratio.median : NAN},
        {"pairs", NULL, (double)pool->ratio.count},
        {"rounds", NULL, (double)(value->count ? value->count : series->rounds)},
        {"median", NULL, value->count ? value->median : NAN},
        {"low_quartile", NULL, value->count > 1 ? value->low_quartile : NAN},
        {"high_quartile", NULL, value->count > 1 ? value->high_quartile : NAN},
        {"rejected_share", NULL, pool->rejected_share},
        {"status", series->status ? series->status : "ok", NAN},
        {"reason", series->reason, NAN},
        {"note", pool->note, NAN},
    }};
}

static void print_json_text(const char *text, FILE *out)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object *string = json_object_new_string(valid);
    fputs(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE), out);
    json_object_put(string);
}

static void print_number(double number, const char *missing, FILE *out)
{
    if (isfinite(number))
        fprintf(out, "%.15g", number);
    else
        fputs(missing, out);
}

static void print_json_record(const struct compared_case *each, const struct compared_pool *pool,
                              FILE *out)
{
    struct record record = make_record(each, pool);
    for (int i = 0; i < FIELDS; i++) {
        const struct field *field = &record.fields[i];
        fprintf(out, "%s\"%s\": ", i ? ", " : "    {", field->key);
        if (field->text)
            print_json_text(field->text, out);
        else
            print_number(field->number, "null", out);
    }
    fprintf(out, ", \"reference\": %s}", pool->series->reference ? "true" : "false");
}

static void print_json_records(const struct comparison *comparison, bool baselines, FILE *out)
{
    const char *separator = "\n";
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            if (each->pools[j].baseline != baselines)
                continue;
            fputs(separator, out);
            print_json_record(each, &each->pools[j], out);
            separator = ",\n";
        }
    }
}

void compare_print_json(const struct comparison *comparison, FILE *out)
{
    fputs("{\n  \"machine\": ", out);
    print_json_text(comparison->machine, out);
    fputs(",\n  \"date\": ", out);
    print_json_text(comparison->date, out);
    fprintf(out, ",\n  \"complete\": %s", result_set_complete(comparison->set) ? "true" : "false");
    fputs(",\n  \"comparisons\": [", out);
    print_json_records(comparison, false, out);
    fputs("\n  ],\n  \"baselines\": [", out);
    print_json_records(comparison, true, out);
    fputs("\n  ]\n}\n", out);
}

static void print_csv_record(const struct record *record, FILE *out)
{
    for (int i = 0; i < FIELDS; i++) {
        const struct field *field = &record->fields[i];
        g_autofree char *cell = text_for_csv(field->text ? field->text : "");
        print_number(field->number, cell, out);
        fputc(i + 1 < FIELDS ? ',' : '\n', out);
    }
}

void compare_print_csv(const struct comparison *comparison, FILE *out)
{
    struct record blank = make_record(
        &(struct compared_case){0}, &(struct compared_pool){.series = &(struct result_series){0}});
    for (int i = 0; i < FIELDS; i++)
        fprintf(out, "%s%c", blank.fields[i].key, i + 1 < FIELDS ? ',' : '\n');
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            struct record record = make_record(each, &each->pools[j]);
            print_csv_record(&record, out);
        }
    }
}
