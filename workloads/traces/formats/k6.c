/* Reads k6's results, as CSV or as one JSON object per line. Each request yields one point for each
 * of many metrics, all stamped with the request's end. */
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "workloads/traces/format.h"
#include "workloads/traces/log.h"

#include <string.h>

#define METRIC "http_req_duration"
#define MEANING                                                                                   \
    "k6 results: arrival from the time of each " METRIC " less its value, sleep from that value " \
    "(the response time that the client saw, in ms)"
#define ADVICE "give the output of k6 run --out json or --out csv, for a test with HTTP requests"

/* Guesses a timestamp's unit from its number of digits. k6's CSV may count s, ms, us or ns since
 * 1970, and the file does not say which. */
static const struct duration_unit *stamp_unit(const char *stamp)
{
    size_t digits = strspn(stamp, "0123456789");
    return units_find_duration(digits > 17 ? "ns" : digits > 14 ? "us" : digits > 11 ? "ms" : "s");
}

static bool add_point(struct trace_builder *builder, const char *stamp, const char *value,
                      size_t line, GError **error)
{
    if (builder->tasks->len == 0) {
        builder->stamps_are_ends = true;
        builder->units[ROLE_ARRIVAL] = stamp_unit(stamp);
        builder->units[ROLE_SLEEP] = units_find_duration("ms");
    }
    return trace_builder_add(builder, (const char *[]){stamp, NULL, value}, line, error);
}

static enum line_kind read_json_line(void *data, const struct line *line, GError **why)
{
    /* Search the text before parsing it, because parsing is slow and most lines are for other
     * metrics. */
    if (!strstr(line->text, "\"" METRIC "\""))
        return strstr(line->text, "\"metric\"") ? LINE_NO_REQUEST : LINE_NOT_UNDERSTOOD;
    g_autoptr(json_object) point = json_tokener_parse(line->text);
    json_object *inner = field_of_type(point, "data", json_type_object);
    const char *stamp = field_text(inner, "time");
    const char *value = json_object_get_string(json_object_object_get(inner, "value"));
    if (point && (g_strcmp0(field_text(point, "type"), "Point") != 0 ||
                  g_strcmp0(field_text(point, "metric"), METRIC) != 0))
        return LINE_NO_REQUEST;
    bool added = stamp && value && add_point(data, stamp, value, line->number, why);
    return added ? LINE_TASK : LINE_NOT_UNDERSTOOD;
}

static bool read_json(struct input *input, struct trace_builder *builder, GError **error)
{
    return log_read(input, &(struct log_reader){read_json_line, builder, MEANING, ADVICE}, builder,
                    error);
}

static int score_header(const struct table_row *row)
{
    return table_find(row, "metric_name") >= 0 && table_find(row, "timestamp") >= 0 &&
           table_find(row, "metric_value") >= 0;
}

static bool read_csv(struct table *table, struct trace_builder *builder, GError **error)
{
    int metric = table_find(&table->header, "metric_name");
    int stamp = table_find(&table->header, "timestamp");
    int value = table_find(&table->header, "metric_value");
    size_t other_rows = 0;
    for (const struct table_row *row = &table->row; table_next(table, error);) {
        if (row->cut && row->count <= (size_t)MAX(stamp, value) + 1)
            builder->cut_line = row->line;
        else if (g_ascii_strcasecmp(table_cell(row, metric), METRIC) != 0)
            other_rows++;
        else if (!table_check_width(table, error) ||
                 !add_point(builder, table_cell(row, stamp), table_cell(row, value), row->line,
                            error))
            return input_fail_at(row->line, error);
    }
    if (*error)
        return false;
    g_string_append(builder->understood, MEANING);
    trace_builder_note_count(builder, "lines that are no request", other_rows);
    return builder->tasks->len > 0 || input_error(error, "no row is an " METRIC "; " ADVICE);
}

const struct trace_format format_k6_json = {
    "k6-json", .signature = "^\\s*\\{(?=.*\"metric\")(?=.*\"(?:Point|Metric)\")",
    .read = read_json};
const struct trace_format format_k6_csv = {"k6-csv", .score_header = score_header,
                                           .read_table = read_csv};
