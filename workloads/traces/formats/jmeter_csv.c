/* Reads JMeter's results in CSV form, with or without the line of field names. */
#include "workloads/traces/format.h"
#include "workloads/traces/formats/jmeter_samples.h"

#include <string.h>

/* Other tools also write a timestamp and an elapsed time, in any unit. Only JMeter's spelling
 * "timeStamp", or another of its columns, identifies the file as JMeter's. */
static int score_header(const struct table_row *header)
{
    int stamp = table_find(header, "timeStamp");
    if (stamp < 0 || table_find(header, "elapsed") < 0 ||
        csv_score_header(header) >= CSV_EXACT_SCORE)
        return 0;
    return strcmp(header->cells[stamp], "timeStamp") == 0 || table_find(header, "label") >= 0 ||
           table_find(header, "threadName") >= 0 || table_find(header, "responseCode") >= 0;
}

/* Returns the index of the first cell in [from, to) that matches the pattern, or -1. */
static int find_cell(const struct table_row *row, int from, int to, const char *pattern)
{
    for (int i = from; i < MIN(to, (int)row->count); i++)
        if (g_regex_match_simple(pattern, row->cells[i], G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return i;
    return -1;
}

/* JMeter can omit any field, but writes the fields in a fixed order: timeStamp, elapsed, label,
 * responseCode, responseMessage, threadName, dataType, success, and later URL, Latency, IdleTime.
 * These constants are the columns of threadName and success if no field is omitted. */
enum { USUAL_THREAD = 5, USUAL_SUCCESS = 7 };

static int find_success(const struct table_row *row)
{
    return find_cell(row, 2, USUAL_SUCCESS + 1, "^(true|false)$");
}

static int score_first_row(const struct table_row *row)
{
    return row->count >= 4 && find_cell(row, 0, 1, "^(\\d{13}|\\d{4}[/-]\\d\\d[/-].*)$") == 0 &&
           find_cell(row, 1, 2, "^\\d+$") == 1 && find_success(row) >= 0;
}

static void infer_columns(const struct table_row *row, int *columns)
{
    int success = find_success(row);
    int thread =
        success == USUAL_SUCCESS ? USUAL_THREAD : find_cell(row, 2, success, " \\d+-\\d+$");
    /* Search for the URL only after the failure message, because the message could itself contain a
     * URL. */
    int url = find_cell(row, success + 2, INT_MAX, "^(null|\\w+://.*)$");
    columns[JMETER_STAMP] = 0;
    columns[JMETER_ELAPSED] = 1;
    columns[JMETER_LABEL] = success > 2 && thread != 2 ? 2 : -1;
    columns[JMETER_MESSAGE] = thread > 3 ? thread - 1 : -1;
    columns[JMETER_THREAD] = thread;
    columns[JMETER_URL] = url;
    columns[JMETER_LATENCY] = url < 0 ? -1 : find_cell(row, url + 1, INT_MAX, "^\\d+$");
    columns[JMETER_IDLE] = url >= 0 && row->count == (size_t)url + 4 ? url + 2 : -1;
    columns[JMETER_HOST] = columns[JMETER_COUNT] = -1;
}

static bool read_jmeter(struct table *table, struct trace_builder *builder, GError **error)
{
    /* Each field's column index, or -1 if JMeter did not save the field. */
    int columns[JMETER_FIELDS];
    if (table->headerless)
        infer_columns(&table->header, columns);
    else
        for (int field = 0; field < JMETER_FIELDS; field++)
            columns[field] = table_find(&table->header, jmeter_names[field].column);
    g_autoptr(JMeter) jmeter = jmeter_new(builder);
    for (const struct table_row *row = &table->row; table_next(table, error);) {
        const char *fields[JMETER_FIELDS];
        for (int field = 0; field < JMETER_FIELDS; field++)
            fields[field] = table_cell(row, columns[field]);
        /* JMeter writes every cell, so a short last line means that JMeter was killed. */
        if (row->cut && builder->tasks->len > 0)
            builder->cut_line = row->line;
        else if (!table_check_width(table, error) || !jmeter_add(jmeter, fields, row->line, error))
            return input_fail_at(row->line, error);
    }
    return !*error && jmeter_finish(jmeter, error);
}

const struct trace_format format_jmeter_csv = {"jmeter", .score_header = score_header,
                                               .read_table = read_jmeter};
const struct trace_format format_jmeter_headerless = {
    "jmeter", .score_header = score_first_row, .headerless = true, .read_table = read_jmeter};
