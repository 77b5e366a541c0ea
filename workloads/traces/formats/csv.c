/* Reads a CSV table with the columns arrival, work and sleep, as a person or a spreadsheet writes
 * it. */
#include "results/base/error.h"
#include "workloads/traces/format.h"

#include <string.h>

struct column {
    int index;                        /* The index is -1 if the file has no such column. */
    const struct duration_unit *unit; /* The unit is NULL if the header gives none. */
};

struct columns {
    struct column of[ROLE_COUNT];
    GStrv names; /* Every cell of the header. */
    size_t count;
};

/* Words that may stand between a column's name and its unit, as in "Arrival time (in ms)". */
static const char *const fillers[] = {"time",    "times", "timestamp", "duration", "offset",
                                      "at",      "in",    "utc",       "iso",      "8601",
                                      "iso8601", "epoch", "unix",      NULL};

/* Names for a task's length that do not say whether it computes or waits. */
static const char *const vague_lengths[] = {"duration", "elapsed", "latency", "service",
                                            "response", "cpu",     NULL};

/* The parsed form of one column name in the header. */
struct name {
    int role;   /* The enum role that the first word names, or -1. */
    bool exact; /* Every word after the first is understood too. */
    bool vague_length;
    const struct duration_unit *unit;
};

/* Returns whether a camelCase word starts here. The S of "mS" does not start a word, or the unit
 * would be read as minutes. */
static bool starts_camel_word(const char *at)
{
    return g_ascii_islower(at[-1]) && g_ascii_isupper(*at) &&
           (*at != 'S' || g_ascii_isalpha(at[1]));
}

/* Splits a column name into lower-case words: "ArrivalTime [ms]" gives "arrival", "time" and
 * "ms". */
static GStrv split_words(const char *text)
{
    g_autoptr(GString) words = g_string_new(NULL);
    bool after_gap = false;
    for (const char *at = text; *at; at++) {
        bool no_break_space = strncmp(at, "\u00a0", 2) == 0;
        if (no_break_space || (!g_ascii_isalnum(*at) && (unsigned char)*at < 0x80)) {
            at += no_break_space;
            after_gap = true;
            continue;
        }
        if (words->len > 0 && (after_gap || starts_camel_word(at)))
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_tolower(*at));
        after_gap = false;
    }
    return g_strsplit(words->str, " ", -1);
}

static struct name read_name(const char *text)
{
    struct name name = {.role = -1, .exact = true};
    g_auto(GStrv) words = split_words(text);
    if (!words[0])
        return name;
    name.vague_length = g_strv_contains(vague_lengths, words[0]);
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (!g_str_has_prefix(words[0], role_names[role]))
            continue;
        /* "arrivals" is a plural, not a unit; "workms" has a unit; "worker" is something else. */
        const char *rest = words[0] + strlen(role_names[role]);
        name.unit = strlen(rest) > 1 ? units_find_duration(rest) : NULL;
        if (!*rest || strcmp(rest, "s") == 0 || name.unit || g_strv_contains(fillers, rest))
            name.role = role;
    }
    for (char **word = words + 1; *word; word++)
        if (!g_strv_contains(fillers, *word) &&
            (name.unit || !(name.unit = units_find_duration(*word))))
            name.exact = false;
    return name;
}

/* A partly understood arrival column still scores, so that an error message can name that column. A
 * line with fully understood names scores higher. */
int columns_score(const struct table_row *row)
{
    int score = 0;
    bool has_arrival = false;
    for (size_t i = 0; i < row->count; i++) {
        struct name name = read_name(row->cells[i]);
        has_arrival |= name.role == ROLE_ARRIVAL;
        score += name.role < 0 ? 0 : name.exact ? COLUMNS_EXACT_SCORE : 1;
    }
    return has_arrival ? score : 0;
}

/* Refuses a column that was probably meant to be read but would be silently ignored. */
static bool check_unread(const struct columns *columns, const char *text, GError **error)
{
    struct name name = read_name(text);
    if (name.role >= 0 && columns->of[name.role].index < 0)
        return input_error(error,
                           "the column '%.40s' has no known unit; name it %s_ms or the like (ns, "
                           "us, ms, s, min, h), or give it another first word to have it ignored",
                           text, role_names[name.role]);
    if (name.vague_length && columns->of[ROLE_WORK].index < 0 && columns->of[ROLE_SLEEP].index < 0)
        return input_error(error,
                           "the column '%.40s' does not say whether a task computes or waits; name "
                           "it work_ms or sleep_ms, with the unit that it has",
                           text);
    return true;
}

static bool columns_read(struct columns *columns, const struct table_row *header, GError **error)
{
    *columns = (struct columns){.of = {{.index = -1}, {.index = -1}, {.index = -1}},
                                .names = g_new0(char *, header->count + 1),
                                .count = header->count};
    for (size_t i = 0; i < header->count; i++)
        columns->names[i] = g_strdup(header->cells[i]);
    for (size_t i = 0; i < header->count; i++) {
        struct name name = read_name(header->cells[i]);
        if (name.role < 0 || !name.exact)
            continue;
        struct column *column = &columns->of[name.role];
        if (column->index >= 0)
            return input_error(error, "both '%.40s' and '%.40s' give the %s; rename one",
                               header->cells[column->index], header->cells[i],
                               role_names[name.role]);
        *column = (struct column){(int)i, name.unit};
    }
    for (size_t i = 0; i < header->count; i++)
        if (!check_unread(columns, header->cells[i], error))
            return false;
    return true;
}

static void columns_clear(struct columns *columns)
{
    g_strfreev(columns->names);
}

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
