/* Reads the CSV that the load generator `hey` writes with -o csv. Its times are in seconds. */
#include "results/base/error.h"
#include "workloads/traces/format.h"

static int score_header(const struct table_row *row)
{
    return table_find(row, "offset") >= 0 && table_find(row, "response-time") >= 0;
}

static bool read_hey(struct table *table, struct trace_builder *builder, GError **error)
{
    builder->units[ROLE_ARRIVAL] = builder->units[ROLE_SLEEP] = units_find_duration("s");
    g_string_append(builder->understood,
                    "hey's results: arrival from offset, sleep from response-time "
                    "(the time that the client saw, in s)");
    int offset = table_find(&table->header, "offset");
    int duration = table_find(&table->header, "response-time");
    for (const struct table_row *row = &table->row; table_next(table, error);) {
        const char *texts[ROLE_COUNT] = {table_cell(row, offset), NULL, table_cell(row, duration)};
        if (row->cut)
            builder->cut_line = row->line;
        else if (!table_check_width(table, error) ||
                 !trace_builder_add(builder, texts, row->line, error))
            return input_fail_at(row->line, error);
    }
    if (*error)
        return false;
    return builder->tasks->len > 0 ||
           input_error(error,
                       "no rows below the header; hey lists only the requests that were answered");
}

const struct trace_format format_hey = {"hey", .score_header = score_header,
                                        .read_table = read_hey};
