#include "workloads/traces/trace_file.h"

#include "results/base/error.h"
#include "results/base/text.h"
#include "workloads/traces/columns.h"
#include "workloads/traces/formats/jmeter.h"
#include "workloads/traces/stamps.h"

#include <string.h>

/* Past these, a unit or a row is wrong. They also keep every sum of times in range. */
#define MAX_DURATION_NS (24 * NS_PER_HOUR)
#define MAX_SPAN_NS (NS_PER_HOUR * 24 * 366)
/* 1973. An earlier number is an offset, or a count of seconds since 1970 that was read as ms. */
#define EARLIEST_STAMP_NS (100000000 * NS_PER_S)

static const char *const form_names[] = {[CELL_NUMBER] = "a number",
                                         [CELL_CLOCK] = "a time of day",
                                         [CELL_LOCAL_DATE] = "an ISO 8601 time without a zone",
                                         [CELL_ZONED_DATE] = "an ISO 8601 time with a zone"};

/* How the numbers have used the point, or the comma. */
struct mark_use {
    bool decimal;         /* In one at least, it can only be the decimal mark. */
    size_t doubtful_line; /* The first where it could separate thousands, or 0. */
    char doubtful_cell[32];
};

struct reading {
    struct columns columns;
    struct jmeter *jmeter; /* NULL for any other file. */
    GArray *tasks;         /* Arrivals count from the first row's. */
    char delimiter;
    struct mark_use point, comma;
    struct date_memo memo;
    struct cell first_arrival;
    size_t first_line;
    int64_t earliest_ns, latest_ns;
    bool units_in_cells[ROLE_COUNT];
    size_t empty_cells;
    size_t torn_line; /* The last one, if it was cut short and left out; else 0. */
};

static void note_mark(struct reading *reading, const struct cell *cell, const char *text,
                      size_t line)
{
    struct mark_use *use = cell->mark == '.' ? &reading->point : &reading->comma;
    use->decimal |= !cell->mark_may_group;
    if (cell->mark_may_group && !use->doubtful_line) {
        use->doubtful_line = line;
        g_strlcpy(use->doubtful_cell, text, sizeof use->doubtful_cell);
    }
}

/* 1,234 was read as a fraction. That stands if other numbers show which mark the file uses or,
 * when none does, if the delimiter goes with that mark. */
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

static bool read_cell(struct reading *reading, const struct table_row *row, enum role role,
                      struct cell *cell, GError **error)
{
    const struct column *column = &reading->columns.of[role];
    const char *text = table_cell(row, column->index), *name = role_names[role], *why;
    if (!*text)
        return input_error(error, "the %s is missing; fill it in or delete the row", name);
    enum cell_status status = cell_read(text, column->unit, &reading->memo, cell, &why);
    if (status == CELL_NO_UNIT)
        return input_error(error,
                           "the %s '%.40s' has no unit; name the column %s_ms or the like (ns, us, "
                           "ms, s, min, h), or write the unit in each cell, as in %.40sms",
                           name, text, name, text);
    if (status == CELL_BAD)
        return input_error(error, "the %s '%.40s' %s", name, text, why);
    if (cell->mark)
        note_mark(reading, cell, text, row->line);
    reading->units_in_cells[role] |= cell->unit && cell->unit != column->unit;
    return true;
}

static bool read_arrival(struct reading *reading, const struct table_row *row, int64_t *ns,
                         GError **error)
{
    const char *text = table_cell(row, reading->columns.of[ROLE_ARRIVAL].index);
    struct cell cell;
    if (!read_cell(reading, row, ROLE_ARRIVAL, &cell, error))
        return false;
    if (cell.rounded)
        return input_error(error,
                           "the arrival '%.40s' has lost its last digits, as happens in a "
                           "spreadsheet; use the original file, or save the column with all digits",
                           text);
    if (reading->jmeter && cell.form == CELL_NUMBER && cell.ns < EARLIEST_STAMP_NS)
        return input_error(error,
                           "the timeStamp '%.40s' is not in ms since 1970, as JMeter writes it; "
                           "name the columns with their units, such as arrival_s and sleep_ms",
                           text);
    if (!reading->first_line) {
        reading->first_line = row->line;
        reading->first_arrival = cell;
    }
    if (cell.form != reading->first_arrival.form)
        return input_error(
            error, "the arrival '%.40s' is %s, but line %zu has %s; write them all alike", text,
            form_names[cell.form], reading->first_line, form_names[reading->first_arrival.form]);
    if (__builtin_sub_overflow(cell.ns, reading->first_arrival.ns, ns) || *ns > MAX_SPAN_NS ||
        *ns < -MAX_SPAN_NS)
        return input_error(error,
                           "the arrival '%.40s' is more than a year from that of line %zu; check "
                           "both rows and the unit",
                           text, reading->first_line);
    reading->earliest_ns = MIN(reading->earliest_ns, *ns);
    reading->latest_ns = MAX(reading->latest_ns, *ns);
    if (cell.form == CELL_CLOCK && reading->latest_ns - reading->earliest_ns > 12 * NS_PER_HOUR)
        return input_error(error,
                           "the arrival '%.40s' is over 12 hours from another, so the trace may "
                           "cross midnight; add the dates, as in 2024-03-01T09:30:00.250",
                           text);
    return true;
}

static bool read_duration(struct reading *reading, const struct table_row *row, enum role role,
                          int64_t *ns, GError **error)
{
    const struct column *of = reading->columns.of;
    const char *text = table_cell(row, of[role].index);
    if (of[role].index < 0)
        return true;
    /* A task that only works may leave its sleep empty, and the other way round. */
    if (!*text && *table_cell(row, of[role == ROLE_WORK ? ROLE_SLEEP : ROLE_WORK].index)) {
        reading->empty_cells++;
        return true;
    }
    struct cell cell;
    if (!read_cell(reading, row, role, &cell, error))
        return false;
    if (cell.ns < 0 || cell.ns > MAX_DURATION_NS)
        return input_error(error,
                           "the %s '%.40s' is no duration from 0 to 24 hours; correct it or its "
                           "unit, or delete the row",
                           role_names[role], text);
    *ns = cell.ns;
    return true;
}

static bool on_header(void *data, const struct table_row *row, GError **error)
{
    struct reading *reading = data;
    reading->delimiter = row->delimiter;
    if (!columns_read(&reading->columns, row, error))
        return false;
    reading->jmeter = reading->columns.jmeter ? jmeter_new(row) : NULL;
    return true;
}

static bool add_task(struct reading *reading, const struct table_row *row, GError **error)
{
    if (row->count > reading->columns.count)
        return input_error(
            error, "%zu cells, but the header has %zu; %s", row->count, reading->columns.count,
            row->delimiter == ',' ? "with decimal commas, put semicolons between the cells; quote "
                                    "any other cell that holds a comma"
                                  : "name every column, and quote a cell that holds the delimiter");
    struct trace_task task = {0};
    if (!read_arrival(reading, row, &task.arrival_ns, error) ||
        !read_duration(reading, row, ROLE_WORK, &task.work_ns, error) ||
        !read_duration(reading, row, ROLE_SLEEP, &task.sleep_ns, error))
        return false;
    g_array_append_val(reading->tasks, task);
    return !reading->jmeter || jmeter_add(reading->jmeter, row, error);
}

/* A writer that is killed leaves half a line. JMeter writes every cell, but a person may leave out
 * the last ones, so in another file a short line counts if it can be read. */
static bool on_row(void *data, const struct table_row *row, GError **error)
{
    struct reading *reading = data;
    bool may_be_torn =
        reading->jmeter ? row->cut : row->unended && row->count < reading->columns.count;
    if (!may_be_torn || reading->tasks->len == 0)
        return add_task(reading, row, error);
    struct reading before = *reading;
    if (reading->jmeter || !add_task(reading, row, NULL)) {
        *reading = before;
        reading->torn_line = row->line;
    }
    return true;
}

static void describe_columns(const struct reading *reading, GString *text)
{
    const struct columns *columns = &reading->columns;
    for (int role = 0; role < ROLE_COUNT; role++) {
        const struct column *column = &columns->of[role];
        g_string_append(text, role ? ", " : "");
        if (column->index < 0) {
            g_string_append_printf(text, "no %s column", role_names[role]);
            continue;
        }
        g_string_append_printf(text, "%s from '%.40s'", role_names[role],
                               columns->names[column->index]);
        if (role == ROLE_ARRIVAL && reading->first_arrival.form != CELL_NUMBER)
            g_string_append_printf(text, " as %s", form_names[reading->first_arrival.form]);
        else if (column->unit)
            g_string_append_printf(text, " in %s%s", column->unit->name,
                                   reading->units_in_cells[role] ? " or the cell's own unit" : "");
        else
            g_string_append(text, " in each cell's unit");
    }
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
    if (reading->empty_cells)
        g_string_append_printf(text, "; empty cells read as 0: %zu", reading->empty_cells);
}

static int by_arrival(const void *left, const void *right)
{
    const struct trace_task *a = left, *b = right;
    return (a->arrival_ns > b->arrival_ns) - (a->arrival_ns < b->arrival_ns);
}

/* Tasks that arrive together keep the file's order, read backwards if it lists the newest first. */
static void sort_by_arrival(GArray *tasks)
{
    struct trace_task *all = (struct trace_task *)tasks->data;
    bool rises = false, falls = false;
    for (size_t i = 1; i < tasks->len; i++) {
        rises |= all[i].arrival_ns > all[i - 1].arrival_ns;
        falls |= all[i].arrival_ns < all[i - 1].arrival_ns;
    }
    if (falls && rises)
        g_array_sort(tasks, by_arrival);
    for (size_t i = 0, j = tasks->len - 1; falls && !rises && i < j; i++, j--) {
        struct trace_task swapped = all[i];
        all[i] = all[j];
        all[j] = swapped;
    }
}

/* Whether a clock gave the arrivals, and dropped the fractions. Offsets are meant as written. */
static bool stamped_to_the_second(const struct reading *reading)
{
    enum cell_form form = reading->first_arrival.form;
    int64_t origin_ns = reading->first_arrival.ns, earliest_ns = origin_ns + reading->earliest_ns;
    /* JMeter's numbers are exact to the ms, and 00:00:05 is an offset. */
    if ((form == CELL_NUMBER && (reading->jmeter || earliest_ns < EARLIEST_STAMP_NS)) ||
        (form == CELL_CLOCK && earliest_ns < 60 * NS_PER_S))
        return false;
    for (size_t i = 0; i < reading->tasks->len; i++)
        if ((origin_ns + g_array_index(reading->tasks, struct trace_task, i).arrival_ns) % NS_PER_S)
            return false;
    return true;
}

static void start_at_zero(GArray *tasks)
{
    struct trace_task *all = (struct trace_task *)tasks->data;
    int64_t start_ns = all[0].arrival_ns;
    for (size_t i = 0; i < tasks->len; i++)
        all[i].arrival_ns -= start_ns;
}

static bool read_tasks(const char *path, struct reading *reading, GError **error)
{
    static const struct table_reader reader = {
        columns_score, on_header, on_row,
        "name the columns in a line such as arrival_ms,work_ms,sleep_ms, or save JMeter's results "
        "as CSV with the field names"};
    if (!table_read(path, &reader, reading, error))
        return false;
    if (reading->tasks->len == 0)
        return input_error(error, "no rows below the header; add one for each task");
    return check_mark(&reading->point, &reading->comma, reading->delimiter != ';', error) &&
           check_mark(&reading->comma, &reading->point, reading->delimiter == ';', error);
}

static struct trace_file *finish(struct reading *reading, GError **error)
{
    g_autoptr(GString) understood = g_string_new(NULL);
    bool repeated_hour = reading->first_arrival.form == CELL_LOCAL_DATE &&
                         stamps_undo_repeated_hour(reading->tasks, reading->first_arrival.ns);
    bool whole_seconds = stamped_to_the_second(reading);
    if (reading->jmeter)
        jmeter_finish(reading->jmeter, reading->tasks, whole_seconds, understood);
    else
        describe_columns(reading, understood);
    if (reading->tasks->len == 0) {
        g_set_error_literal(error, INPUT_ERROR, 0,
                            "every row is a Debug Sampler or a transaction with no request; "
                            "record the requests too");
        return NULL;
    }
    if (reading->comma.decimal || reading->comma.doubtful_line)
        g_string_append(understood, "; decimal commas");
    if (repeated_hour)
        g_string_append(understood,
                        "; the clock went back an hour, so the later rows were moved on by one");
    if (reading->torn_line)
        g_string_append_printf(understood, "; line %zu is cut short, and was left out",
                               reading->torn_line);
    sort_by_arrival(reading->tasks);
    if (whole_seconds) {
        stamps_spread_over_seconds(reading->tasks);
        g_string_append(understood, "; the stamps are whole seconds, so the arrivals are spread at "
                                    "random over their second");
    }
    start_at_zero(reading->tasks);

    struct trace_file *trace = g_new(struct trace_file, 1);
    *trace = (struct trace_file){.has_work = reading->columns.of[ROLE_WORK].index >= 0,
                                 .has_sleep = reading->columns.of[ROLE_SLEEP].index >= 0,
                                 .understood = text_for_terminal(understood->str)};
    trace->tasks = g_array_steal(reading->tasks, &trace->count);
    return trace;
}

struct trace_file *trace_file_read(const struct trace_source *source, GError **error)
{
    const char *path = source->path;
    struct reading reading = {.tasks = g_array_new(FALSE, FALSE, sizeof(struct trace_task))};
    g_autoptr(GError) cause = NULL;
    struct trace_file *trace = read_tasks(path, &reading, &cause) ? finish(&reading, &cause) : NULL;
    if (!trace) {
        g_autofree char *message = g_strdup_printf("%s: %s", path, cause->message);
        g_autofree char *inert = text_for_terminal(message);
        g_set_error_literal(error, INPUT_ERROR, 0, inert);
    }
    g_clear_pointer(&reading.jmeter, jmeter_free);
    columns_clear(&reading.columns);
    g_array_unref(reading.tasks);
    return trace;
}

void trace_file_free(struct trace_file *trace)
{
    if (!trace)
        return;
    g_free(trace->tasks);
    g_free(trace->understood);
    g_free(trace);
}
