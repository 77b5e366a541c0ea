/* Reads the CSV that the load generator `hey` writes with -o csv. Its times are in seconds. */
#include "results/base/error.h"
#include "workloads/traces/format.h"
#include "workloads/traces/table.h"

struct hey {
    struct trace_builder *builder;
    int offset, duration; /* The indices of these two columns. */
    size_t width;
};

static int score_header(const struct table_row *row)
{
    return table_find(row, "offset") >= 0 && table_find(row, "response-time") >= 0;
}

static bool on_header(void *data, const struct table_row *row, GError **error)
{
    (void)error;
    struct hey *hey = data;
    *hey = (struct hey){hey->builder, table_find(row, "offset"), table_find(row, "response-time"),
                        row->count};
    return true;
}

static bool on_row(void *data, const struct table_row *row, GError **error)
{
    struct hey *hey = data;
    if (row->cut) {
        hey->builder->torn_line = row->line;
        return true;
    }
    const char *texts[ROLE_COUNT] = {table_cell(row, hey->offset), NULL,
                                     table_cell(row, hey->duration)};
    return table_check_width(row, hey->width, error) &&
           trace_builder_add(hey->builder, texts, row->line, error);
}

static const struct table_reader reader = {
    .score_header = score_header, .header = on_header, .row = on_row};

static bool recognizes(const struct input *input)
{
    return table_has_header(input, &reader);
}

static bool read_hey(struct input *input, struct trace_builder *builder, GError **error)
{
    builder->units[ROLE_ARRIVAL] = builder->units[ROLE_SLEEP] = units_find_duration("s");
    g_string_append(builder->understood,
                    "hey's results: arrival from offset, sleep from response-time "
                    "(the time that the client saw, in s)");
    return table_read(input, &reader, &(struct hey){.builder = builder}, error) &&
           (builder->tasks->len > 0 ||
            input_error(
                error, "no rows below the header; hey lists only the requests that were answered"));
}

const struct trace_format format_hey = {"hey", recognizes, read_hey};
