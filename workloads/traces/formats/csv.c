/* Reads a CSV table with the columns arrival, work and sleep, as a person or a spreadsheet writes
 * it. */
#include "results/base/error.h"
#include "workloads/traces/columns.h"
#include "workloads/traces/format.h"

struct csv {
    struct trace_builder *builder;
    struct columns columns;
    char delimiter;
};

static bool on_header(void *data, const struct table_row *row, GError **error)
{
    struct csv *csv = data;
    csv->delimiter = row->delimiter;
    if (!columns_read(&csv->columns, row, error))
        return false;
    for (int role = 0; role < ROLE_COUNT; role++)
        csv->builder->units[role] = csv->columns.of[role].unit;
    return true;
}

static bool add_task(struct csv *csv, const struct table_row *row, GError **error)
{
    const char *texts[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++) {
        int column = csv->columns.of[role].index;
        texts[role] = column < 0 ? NULL : table_cell(row, column);
    }
    return table_check_width(row, csv->columns.count, error) &&
           trace_builder_add(csv->builder, texts, row->line, error);
}

/* A last line with too few cells is kept if it can be read, and dropped otherwise. A killed writer
 * leaves half a line, but a person may also just omit the last cells. */
static bool on_row(void *data, const struct table_row *row, GError **error)
{
    struct csv *csv = data;
    struct trace_builder *builder = csv->builder;
    if (!row->unended || row->count >= csv->columns.count || builder->tasks->len == 0)
        return add_task(csv, row, error);
    struct trace_builder before = *builder;
    if (!add_task(csv, row, NULL)) {
        *builder = before;
        builder->torn_line = row->line;
    }
    return true;
}

static const struct table_reader reader = {
    .score_header = columns_score, .header = on_header, .row = on_row};

/* Checks an ambiguous number such as 1,234, whose mark was read as a decimal mark. That reading is
 * accepted if the file's other numbers confirm it. If they show no decimal mark, the mark must be
 * the usual one for the file's delimiter. */
static bool check_mark(const struct mark_use *use, const struct mark_use *other, bool usual,
                       GError **error)
{
    if (!use->doubtful_line || (!other->decimal && (use->decimal || usual)))
        return true;
    return input_error(error,
                       "line %zu: in '%s', the mark may be a decimal mark or a thousands "
                       "separator; save the file without thousands separators, and with either "
                       "commas and decimal points or semicolons and decimal commas",
                       use->doubtful_line, use->doubtful_cell);
}

static void describe_columns(const struct columns *columns, const struct trace_builder *builder)
{
    GString *text = builder->understood;
    for (int role = 0; role < ROLE_COUNT; role++) {
        const struct column *column = &columns->of[role];
        g_string_append(text, role ? ", " : "");
        if (column->index < 0) {
            g_string_append_printf(text, "no %s column", role_names[role]);
            continue;
        }
        g_string_append_printf(text, "%s from '%.40s'", role_names[role],
                               columns->names[column->index]);
        if (role == ROLE_ARRIVAL && builder->first_arrival.form != CELL_NUMBER)
            g_string_append_printf(text, " as %s", cell_form_names[builder->first_arrival.form]);
        else if (column->unit)
            g_string_append_printf(text, " in %s%s", column->unit->name,
                                   builder->units_in_cells[role] ? " or the cell's own unit" : "");
        else
            g_string_append(text, " in each cell's unit");
    }
}

static void describe_ignored(const struct columns *columns, GString *text)
{
    enum { MAX_LISTED = 5 };
    int ignored = 0;
    for (int i = 0; columns->names[i]; i++) {
        if (i == columns->of[ROLE_ARRIVAL].index || i == columns->of[ROLE_WORK].index ||
            i == columns->of[ROLE_SLEEP].index || !*columns->names[i] || ++ignored > MAX_LISTED)
            continue;
        g_string_append_printf(text, "%s'%.40s'", ignored == 1 ? "; ignored: " : ", ",
                               columns->names[i]);
    }
    if (ignored > MAX_LISTED)
        g_string_append_printf(text, " and %d more", ignored - MAX_LISTED);
}

static bool conclude(const struct csv *csv, GError **error)
{
    struct trace_builder *builder = csv->builder;
    if (builder->tasks->len == 0)
        return input_error(error, "no rows below the header; add one for each task");
    describe_columns(&csv->columns, builder);
    describe_ignored(&csv->columns, builder->understood);
    trace_builder_note_count(builder, "empty cells read as 0", builder->empty_cells);
    return check_mark(&builder->point, &builder->comma, csv->delimiter != ';', error) &&
           check_mark(&builder->comma, &builder->point, csv->delimiter == ';', error);
}

static bool recognizes(const struct input *input)
{
    return table_has_header(input, &reader);
}

static bool read_csv(struct input *input, struct trace_builder *builder, GError **error)
{
    struct csv csv = {.builder = builder};
    bool read = table_read(input, &reader, &csv, error) && conclude(&csv, error);
    columns_clear(&csv.columns);
    return read;
}

const struct trace_format format_csv = {"csv", recognizes, read_csv};
