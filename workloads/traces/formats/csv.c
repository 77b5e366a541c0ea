/* Reads a CSV table with the columns arrival, work and sleep, as a person or a spreadsheet writes
 * it. */
#include "results/base/error.h"
#include "workloads/traces/format.h"

#include <string.h>

/* Words that may stand between a column's name and its unit, as in "Arrival time (in ms)". */
static const char *const fillers[] = {"time",    "times", "timestamp", "duration", "offset",
                                      "at",      "in",    "utc",       "iso",      "8601",
                                      "iso8601", "epoch", "unix",      NULL};

/* Column names that give a duration, but do not say whether the task computes or waits. */
static const char *const vague_lengths[] = {"duration", "elapsed", "latency", "service",
                                            "response", "cpu",     NULL};

/* The parsed form of one column name in the header. */
struct name {
    int role;   /* The enum role that the first word names, or -1. */
    bool exact; /* Every word after the first is understood too. */
    bool vague_length;
    const struct duration_unit *unit;
};

/* Returns whether a camelCase word starts here. The S of "mS" must not start a word, because the
 * "m" would then be read as minutes. */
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
        /* The s of "arrivals" is a plural, not a unit. "workms" has a unit, and "worker" names no
         * role. */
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

/* A partly understood arrival column scores too, so that an error message can name the column.
 * Fully understood names score higher. */
int csv_score_header(const struct table_row *row)
{
    int score = 0;
    bool has_arrival = false;
    for (size_t i = 0; i < row->count; i++) {
        struct name name = read_name(row->cells[i]);
        has_arrival |= name.role == ROLE_ARRIVAL;
        score += name.role < 0 ? 0 : name.exact ? CSV_EXACT_SCORE : 1;
    }
    return has_arrival ? score : 0;
}

/* Refuses a column that was probably meant to be read but would be silently ignored. */
static bool check_unread(const int *columns, const char *text, GError **error)
{
    struct name name = read_name(text);
    if (name.role >= 0 && columns[name.role] < 0)
        return input_error(error,
                           "the column '%.40s' has no known unit; name it %s_ms or the like (ns, "
                           "us, ms, s, min, h), or give it another first word to have it ignored",
                           text, role_names[name.role]);
    if (name.vague_length && columns[ROLE_WORK] < 0 && columns[ROLE_SLEEP] < 0)
        return input_error(error,
                           "the column '%.40s' does not say whether a task computes or waits; name "
                           "it work_ms or sleep_ms, with the unit that it has",
                           text);
    return true;
}

/* Stores the index of each role's column in `columns`, and the column's unit in the builder. */
static bool find_columns(const struct table_row *header, int *columns,
                         struct trace_builder *builder, GError **error)
{
    for (size_t i = 0; i < header->count; i++) {
        struct name name = read_name(header->cells[i]);
        if (name.role < 0 || !name.exact)
            continue;
        if (columns[name.role] >= 0)
            return input_error(error, "both '%.40s' and '%.40s' give the %s; rename one",
                               header->cells[columns[name.role]], header->cells[i],
                               role_names[name.role]);
        columns[name.role] = (int)i;
        builder->units[name.role] = name.unit;
    }
    for (size_t i = 0; i < header->count; i++)
        if (!check_unread(columns, header->cells[i], error))
            return false;
    return true;
}

static bool add_row(const struct table *table, const int *columns, struct trace_builder *builder,
                    GError **error)
{
    const struct table_row *row = &table->row;
    const char *texts[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++)
        texts[role] = columns[role] < 0 ? NULL : table_cell(row, columns[role]);
    if (!row->unended || row->count >= table->header.count || builder->tasks->len == 0)
        return table_check_width(table, error) &&
               trace_builder_add(builder, texts, row->line, error);
    /* The last line has too few cells. A killed writer leaves half a line, but a person may also
     * just omit the last cells. So keep the line if it can be read, and drop it otherwise. */
    struct trace_builder before = *builder;
    if (!trace_builder_add(builder, texts, row->line, NULL)) {
        *builder = before;
        builder->cut_line = row->line;
    }
    return true;
}

/* Checks a number such as 1,234, whose mark was read as a decimal mark but could separate
 * thousands. The reading is right if other numbers in the file use only this mark for decimals. If
 * no number shows the decimal mark, `usual` decides: it says whether this mark normally goes with
 * the file's delimiter. */
static bool check_mark(const struct mark_use *use, const struct mark_use *other, bool usual,
                       GError **error)
{
    if (!use->ambiguous_line || (!other->decimal && (use->decimal || usual)))
        return true;
    return input_error(error,
                       "line %zu: in '%s', the mark may be a decimal mark or a thousands "
                       "separator; save the file without thousands separators, and with either "
                       "commas and decimal points or semicolons and decimal commas",
                       use->ambiguous_line, use->ambiguous_cell);
}

static void describe_columns(const struct table_row *header, const int *columns,
                             const struct trace_builder *builder)
{
    GString *text = builder->understood;
    for (int role = 0; role < ROLE_COUNT; role++) {
        g_string_append(text, role ? ", " : "");
        if (columns[role] < 0) {
            g_string_append_printf(text, "no %s column", role_names[role]);
            continue;
        }
        g_string_append_printf(text, "%s from '%.40s'", role_names[role],
                               header->cells[columns[role]]);
        if (role == ROLE_ARRIVAL && builder->first_arrival.form != CELL_NUMBER)
            g_string_append_printf(text, " as %s", cell_form_names[builder->first_arrival.form]);
        else if (builder->units[role])
            g_string_append_printf(text, " in %s%s", builder->units[role]->name,
                                   builder->units_in_cells[role] ? " or the cell's own unit" : "");
        else
            g_string_append(text, " in each cell's unit");
    }
}

static void describe_ignored(const struct table_row *header, const int *columns, GString *text)
{
    enum { MAX_LISTED = 5 };
    int ignored = 0;
    for (int i = 0; header->cells[i]; i++) {
        if (i == columns[ROLE_ARRIVAL] || i == columns[ROLE_WORK] || i == columns[ROLE_SLEEP] ||
            !*header->cells[i] || ++ignored > MAX_LISTED)
            continue;
        g_string_append_printf(text, "%s'%.40s'", ignored == 1 ? "; ignored: " : ", ",
                               header->cells[i]);
    }
    if (ignored > MAX_LISTED)
        g_string_append_printf(text, " and %d more", ignored - MAX_LISTED);
}

static bool read_csv(struct table *table, struct trace_builder *builder, GError **error)
{
    int columns[ROLE_COUNT] = {-1, -1, -1}; /* A role with no column keeps the index -1. */
    if (!find_columns(&table->header, columns, builder, error))
        return input_fail_at(table->header.line, error);
    while (table_next(table, error))
        if (!add_row(table, columns, builder, error))
            return input_fail_at(table->row.line, error);
    if (*error)
        return false;
    if (builder->tasks->len == 0)
        return input_error(error, "no rows below the header; add one for each task");
    describe_columns(&table->header, columns, builder);
    describe_ignored(&table->header, columns, builder->understood);
    trace_builder_note_count(builder, "empty cells read as 0", builder->empty_cells);
    return check_mark(&builder->point, &builder->comma, table->delimiter != ';', error) &&
           check_mark(&builder->comma, &builder->point, table->delimiter == ';', error);
}

const struct trace_format format_csv = {"csv", .score_header = csv_score_header,
                                        .read_table = read_csv};
