#include "workloads/traces/columns.h"

#include "results/base/error.h"

#include <string.h>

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

bool columns_read(struct columns *columns, const struct table_row *header, GError **error)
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

void columns_clear(struct columns *columns)
{
    g_strfreev(columns->names);
}
