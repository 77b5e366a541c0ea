#include "workloads/traces/trace_builder.h"

#include "results/base/error.h"
#include "workloads/traces/stamps.h"

/* A value past these limits means a wrong unit or a bad row. The limits also keep sums of times
 * from overflowing. */
#define MAX_DURATION_NS (24 * NS_PER_HOUR)
#define MAX_SPAN_NS (NS_PER_HOUR * 24 * 366)

const char *const role_names[ROLE_COUNT] = {"arrival", "work", "sleep"};

static void note_mark(struct trace_builder *builder, const struct cell *cell, const char *text,
                      size_t line)
{
    struct mark_use *use = cell->mark == '.' ? &builder->point : &builder->comma;
    use->decimal |= !cell->mark_may_group;
    if (cell->mark_may_group && !use->ambiguous_line) {
        use->ambiguous_line = line;
        g_strlcpy(use->ambiguous_cell, text, sizeof use->ambiguous_cell);
    }
}

static bool read_cell(struct trace_builder *builder, const char *text, size_t line, enum role role,
                      struct cell *cell, GError **error)
{
    const struct duration_unit *unit = builder->units[role];
    const char *name = role_names[role];
    if (!*text)
        return input_error(error, "the %s is missing; fill it in or delete the row", name);
    const char *why = cell_read(text, unit, &builder->dates, cell);
    if (cell->lacks_unit)
        return input_error(error,
                           "the %s '%.40s' has no unit; name the column %s_ms or the like (ns, us, "
                           "ms, s, min, h), or write the unit in each cell, as in %.40sms",
                           name, text, name, text);
    if (why)
        return input_error(error, "the %s '%.40s' %s", name, text, why);
    if (cell->mark)
        note_mark(builder, cell, text, line);
    builder->units_in_cells[role] |= cell->unit && cell->unit != unit;
    return true;
}

static bool read_arrival(struct trace_builder *builder, const char *text, size_t line, int64_t *ns,
                         GError **error)
{
    struct cell cell;
    if (!read_cell(builder, text, line, ROLE_ARRIVAL, &cell, error))
        return false;
    if (cell.rounded)
        return input_error(error,
                           "the arrival '%.40s' has lost its last digits, as happens in a "
                           "spreadsheet; use the original file, or save the column with all digits",
                           text);
    if (!builder->first_line) {
        builder->first_line = line;
        builder->first_arrival = cell;
    }
    if (cell.form != builder->first_arrival.form)
        return input_error(error,
                           "the arrival '%.40s' is %s, but line %zu has %s; write them all alike",
                           text, cell_form_names[cell.form], builder->first_line,
                           cell_form_names[builder->first_arrival.form]);
    if (__builtin_sub_overflow(cell.ns, builder->first_arrival.ns, ns) || *ns > MAX_SPAN_NS ||
        *ns < -MAX_SPAN_NS)
        return input_error(error,
                           "the arrival '%.40s' is more than a year from that of line %zu; check "
                           "both rows and the unit",
                           text, builder->first_line);
    builder->earliest_ns = MIN(builder->earliest_ns, *ns);
    builder->latest_ns = MAX(builder->latest_ns, *ns);
    if (cell.form == CELL_CLOCK && builder->latest_ns - builder->earliest_ns > 12 * NS_PER_HOUR)
        return input_error(error,
                           "the arrival '%.40s' is over 12 hours from another, so the trace may "
                           "cross midnight; add the dates, as in 2024-03-01T09:30:00.250",
                           text);
    return true;
}

static bool check_duration(int64_t ns, enum role role, const char *text, GError **error)
{
    return (ns >= 0 && ns <= MAX_DURATION_NS) ||
           input_error(error,
                       "the %s '%.40s' is no duration from 0 to 24 hours; correct it or its "
                       "unit, or delete the row",
                       role_names[role], text);
}

static bool read_duration(struct trace_builder *builder, const char *const *texts, size_t line,
                          enum role role, int64_t *ns, GError **error)
{
    const char *text = texts[role], *other = texts[role == ROLE_WORK ? ROLE_SLEEP : ROLE_WORK];
    if (!text)
        return true;
    /* A row may leave either its work or its sleep empty, if it gives the other. */
    if (!*text && other && *other) {
        builder->empty_cells++;
        return true;
    }
    struct cell cell;
    if (!read_cell(builder, text, line, role, &cell, error))
        return false;
    *ns = cell.ns;
    return check_duration(cell.ns, role, text, error);
}

static bool append(struct trace_builder *builder, struct trace_task task)
{
    g_array_append_val(builder->tasks, task);
    return true;
}

bool trace_builder_add(struct trace_builder *builder, const char *const texts[ROLE_COUNT],
                       size_t line, GError **error)
{
    struct trace_task task = {0};
    return read_arrival(builder, texts[ROLE_ARRIVAL], line, &task.arrival_ns, error) &&
           read_duration(builder, texts, line, ROLE_WORK, &task.work_ns, error) &&
           read_duration(builder, texts, line, ROLE_SLEEP, &task.sleep_ns, error) &&
           append(builder, task);
}

bool trace_builder_add_interval(struct trace_builder *builder, const char *start, const char *end,
                                size_t line, GError **error)
{
    int64_t start_ns, end_ns;
    return read_arrival(builder, start, line, &start_ns, error) &&
           read_arrival(builder, end, line, &end_ns, error) &&
           check_duration(end_ns - start_ns, ROLE_SLEEP, "end - start", error) &&
           append(builder, (struct trace_task){start_ns, 0, end_ns - start_ns});
}

void trace_builder_note_count(struct trace_builder *builder, const char *what, size_t count)
{
    if (count)
        g_string_append_printf(builder->understood, "; %s: %zu", what, count);
}

bool trace_builder_check_requests(const struct trace_builder *builder, GError **error)
{
    /* The durations are implausible if a quarter of the requests take less than quickest_ns, or if
     * over half take more than slowest_ns. */
    const int64_t quickest_ns = MAX(builder->quickest_request_ns, 10000),
                  slowest_ns = 600 * NS_PER_S;
    size_t timed = 0, quick = 0, slow = 0;
    for (size_t i = 0; i < builder->tasks->len; i++) {
        struct trace_task task = g_array_index(builder->tasks, struct trace_task, i);
        if (task.work_ns > 0)
            return true; /* Only the user's own tasks have work, and they may be any size. */
        /* Ignore a duration of zero, which means that the request was quicker than the log's
         * unit. */
        timed += task.sleep_ns > 0;
        quick += task.sleep_ns > 0 && task.sleep_ns < quickest_ns;
        slow += task.sleep_ns > slowest_ns;
    }
    if (timed > 0 && quick * 4 < timed && slow * 2 <= timed)
        return true;
    const char *advice =
        "the field or its unit must be wrong; log the duration in ms or finer, and "
        "name its unit in a pattern=";
    if (timed > 0 && slow * 2 > timed)
        return input_error(error, "%zu of %u requests would have taken over 10 minutes, so %s",
                           slow, builder->tasks->len, advice);
    return input_error(error,
                       "%zu of %u requests would have taken under %" G_GINT64_FORMAT " us, so %s",
                       quick + builder->tasks->len - timed, builder->tasks->len, quickest_ns / 1000,
                       builder->if_too_quick ? builder->if_too_quick : advice);
}

/* Returns whether the arrivals are clock times truncated to whole seconds. Arrivals given as
 * offsets are taken as exact. */
static bool stamped_to_the_second(const struct trace_builder *builder)
{
    enum cell_form form = builder->first_arrival.form;
    int64_t origin_ns = builder->first_arrival.ns, earliest_ns = origin_ns + builder->earliest_ns;
    /* A small value, such as 00:00:05, is an offset and not a clock time. */
    if ((form == CELL_NUMBER && (builder->subsecond_stamps || earliest_ns < EARLIEST_STAMP_NS)) ||
        (form == CELL_CLOCK && earliest_ns < 60 * NS_PER_S))
        return false;
    for (size_t i = 0; i < builder->tasks->len; i++)
        if ((origin_ns + g_array_index(builder->tasks, struct trace_task, i).arrival_ns) % NS_PER_S)
            return false;
    return true;
}

void trace_builder_check_clock(struct trace_builder *builder)
{
    if (builder->clock_is_checked)
        return;
    builder->clock_is_checked = true;
    builder->repeated_hour = builder->first_arrival.form == CELL_LOCAL_DATE &&
                             stamps_undo_repeated_hour(builder->tasks, builder->first_arrival.ns);
    builder->whole_seconds = stamped_to_the_second(builder);
}

static void describe_repairs(const struct trace_builder *builder, GString *text)
{
    if (builder->comma.decimal || builder->comma.ambiguous_line)
        g_string_append(text, "; decimal commas");
    if (builder->repeated_hour)
        g_string_append(text,
                        "; the clock went back an hour, so the later rows were moved on by one");
    if (builder->cut_line)
        g_string_append_printf(text, "; line %zu is cut short, and was left out",
                               builder->cut_line);
    if (builder->whole_seconds)
        g_string_append(text, "; the stamps are whole seconds, so the arrivals are spread at "
                              "random over their second");
}

void trace_builder_finish(struct trace_builder *builder)
{
    trace_builder_check_clock(builder);
    describe_repairs(builder, builder->understood);
    GArray *tasks = builder->tasks;
    stamps_sort(tasks);
    if (builder->whole_seconds)
        stamps_spread_over_seconds(tasks, builder->stamps_are_ends || !builder->written_at_ends);
    struct trace_task *all = (struct trace_task *)tasks->data;
    for (size_t i = 0; builder->stamps_are_ends && i < tasks->len; i++)
        all[i].arrival_ns -= all[i].work_ns + all[i].sleep_ns;
    stamps_sort(tasks);
    int64_t start_ns = all[0].arrival_ns;
    for (size_t i = 0; i < tasks->len; i++)
        all[i].arrival_ns -= start_ns;
}
