#include "harness/plan/suite.h"

#include "harness/catalog/peers.h"
#include "results/base/error.h"
#include "results/base/read_file.h"
#include "results/base/suggest.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SUITE_BYTES = 1 << 20, MAX_LINE_BYTES = 2 * MAX_SPEC_BYTES };

static const char *const key_names[] = {"pools",  "pool",   "workload", "workloads", "sweep",
                                        "sweeps", "rounds", "time",     "horizon",   "pin",
                                        "expect", "budget", "explain",  "timeline",  NULL};
static const int key_meanings[] = {
    SECTION_POOL,   SECTION_POOL,   SECTION_WORKLOAD, SECTION_WORKLOAD, SECTION_SWEEP,
    SECTION_SWEEP,  SECTION_ROUNDS, SECTION_TIME,     SECTION_HORIZON,  SECTION_PIN,
    SECTION_EXPECT, SECTION_BUDGET, SECTION_EXPLAIN,  SECTION_TIMELINE};

struct reader {
    struct suite *suite;
    const char *origin;
    struct sweep_rules rules;
    GStrv lines;
    int line;  /* The line that is being read, counted from 1. */
    char *key; /* The section's latest key, or NULL. An indented line continues this key's value. */
    struct section *section; /* The current section, or NULL before the first heading. */
    int heading_line;
    GError *error;
};

static G_GNUC_PRINTF(3, 4) void fail(struct reader *reader, int line, const char *format, ...)
{
    if (reader->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    reader->error = g_error_new_valist(INPUT_ERROR, 0, format, arguments);
    va_end(arguments);
    g_prefix_error(&reader->error, "%s, line %d: ", reader->origin, line);
}

static void end_section(struct reader *reader)
{
    struct section *section = reader->section;
    if (section && section != reader->suite->shared && section->workloads->len == 0 &&
        reader->suite->shared->workloads->len == 0)
        fail(reader, reader->heading_line,
             "this section has no workload; add a line such as 'workload = flood'");
}

static void begin_section(struct reader *reader, const char *heading)
{
    end_section(reader);
    reader->heading_line = reader->line;
    g_clear_pointer(&reader->key, g_free);
    if (g_regex_match_simple("^\\[\\s*suite\\s*\\]", heading, G_REGEX_CASELESS, 0)) {
        reader->section = reader->suite->shared;
    } else {
        reader->section = section_new();
        g_ptr_array_add(reader->suite->sections, reader->section);
    }
}

static bool starts_with_key(const char *line)
{
    size_t length = strcspn(line, "=:");
    g_autofree char *word = g_strstrip(g_ascii_strdown(line, (gssize)length));
    return (line[length] == '=' || g_str_has_prefix(line + length, ": ")) &&
           g_strv_contains(key_names, word);
}

/* An indented line continues the setting above, unless the line is a heading or a new setting. */
static bool continues(const char *line)
{
    return *line == ' ' && line[strspn(line, " ")] != '[' && !starts_with_key(line);
}

static bool next_line_continues(const struct reader *reader)
{
    char **next = reader->lines + reader->line;
    while (*next && !**next)
        next++;
    return *next && continues(*next);
}

/* In a list of pools, the word `peers` expands to every peer. */
static void add_word(struct reader *reader, enum section_key key, const char *word,
                     const char *place)
{
    if (key != SECTION_POOL || g_ascii_strcasecmp(word, "peers") != 0) {
        section_add(reader->section, key, word, reader->rules, place, &reader->error);
        return;
    }
    for (const struct peer *peer = peers; peer->name && !reader->error; peer++)
        section_add(reader->section, key, peer->name, reader->rules, place, &reader->error);
}

/* Removes quotes that enclose the whole value. A value such as "a" "b" is left alone, because its
 * quotes belong to the separate words. */
static char *unquote_whole(char *value)
{
    return g_regex_match_simple("^\\s*\"[^\"]*\"[\\s,;]+\"", value, 0, 0) ? value
                                                                          : spec_unquote(value);
}

static void read_setting(struct reader *reader, const char *name, const char *value)
{
    g_autofree char *place = g_strdup_printf("%s, line %d", reader->origin, reader->line);
    int index = suggest_choice("setting", name, key_names, &reader->error);
    if (index < 0) {
        g_prefix_error(&reader->error, "%s: ", place);
        return;
    }
    int key = key_meanings[index];
    g_autofree char *copy = spec_strip_comment(value);
    g_auto(GStrv) words = spec_split_list(unquote_whole(copy), key == SECTION_SWEEP);
    if (!words[0]) {
        if (!next_line_continues(reader))
            fail(reader, reader->line, "'%s' has no value; give it one, or remove the line", name);
    } else if (key == SECTION_BUDGET && reader->section != reader->suite->shared) {
        fail(reader, reader->line, "a budget is for the whole run; move it to [suite]");
    } else if (key == SECTION_POOL || key == SECTION_WORKLOAD || key == SECTION_SWEEP ||
               key == SECTION_EXPECT) {
        for (char **word = words; *word && !reader->error; word++)
            add_word(reader, key, spec_unquote(*word), place);
    } else {
        g_autofree char *whole = g_strjoinv(key == SECTION_PIN ? "," : " ", words);
        section_add(reader->section, key, whole, reader->rules, place, &reader->error);
    }
}

static void read_line(struct reader *reader, const char *line)
{
    const char *start = line + strspn(line, " "), *separator = strpbrk(start, "=:");
    if (strlen(start) > MAX_LINE_BYTES) {
        fail(reader, reader->line,
             "the line is longer than the limit of %d bytes; continue it on an indented line",
             MAX_LINE_BYTES);
    } else if (reader->key && continues(line)) {
        read_setting(reader, reader->key, line);
    } else if (g_regex_match_simple("^\\[[^]]*\\][^#;=]*=", start, G_REGEX_RAW, 0)) {
        fail(reader, reader->line, "a setting follows the heading; put it on a line of its own");
    } else if (*start == '[' && strchr(start, ']')) {
        begin_section(reader, start);
    } else if (*start == '[' || !separator) {
        fail(reader, reader->line,
             "expected [section] or key = value; start a comment with # or ;");
    } else {
        g_free(reader->key);
        reader->key = g_strchomp(g_strndup(start, separator - start));
        if (reader->section)
            read_setting(reader, reader->key, separator + 1);
        else
            fail(reader, reader->line,
                 "'%.60s' is outside any section; put [suite] or [NAME] above it", reader->key);
    }
}

struct suite *suite_new(void)
{
    struct suite *suite = g_new0(struct suite, 1);
    suite->shared = section_new();
    suite->sections = g_ptr_array_new_with_free_func(section_free);
    return suite;
}

struct suite *suite_parse(const char *text, const char *origin, struct sweep_rules rules,
                          GError **error)
{
    const char *byte_order_mark = "\xEF\xBB\xBF";
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
    for (char **line = lines; *line; line++) {
        char *start = *line + strspn(g_strdelimit(*line, "\t", ' '), " ");
        if (*start == '#' || *start == ';')
            *start = '\0';
        g_strchomp(*line);
    }
    struct reader reader = {.suite = suite_new(), .origin = origin, .rules = rules, .lines = lines};

    while (!reader.error && lines[reader.line])
        if (*lines[reader.line++])
            read_line(&reader, lines[reader.line - 1]);
    g_free(reader.key);
    end_section(&reader);
    if (reader.suite->sections->len == 0 && reader.suite->shared->workloads->len == 0)
        fail(&reader, MAX(reader.line, 1),
             "the suite has no workload; add a [section] with a line such as 'workload = flood'");
    if (reader.error) {
        g_propagate_error(error, reader.error);
        g_clear_pointer(&reader.suite, suite_free);
    } else if (reader.suite->sections->len == 0) {
        g_ptr_array_add(reader.suite->sections, section_new());
    }
    return reader.suite;
}

static bool read_file(const char *path, GString *text, GError **error)
{
    int cause = read_file_up_to(path, MAX_SUITE_BYTES, text);
    if (cause && cause != EFBIG)
        return input_error(error, "cannot read the suite %s: %s; check the path", path,
                           g_strerror(cause));
    if (cause)
        return input_error(error, "%s is larger than the limit of 1 MB for a suite; split it",
                           path);
    const char *end;
    if (g_utf8_validate_len(text->str, text->len, &end))
        return true;
    int line = 1;
    for (const char *c = text->str; c < end; c++)
        line += *c == '\n';
    return input_error(error, "%s, line %d: this is not UTF-8 text; save the file as UTF-8", path,
                       line);
}

struct suite *suite_load(const char *name, struct sweep_rules rules, GError **error)
{
    g_autoptr(GArray) names = g_array_new(true, false, sizeof(const char *));
    for (const struct shipped_suite *shipped = shipped_suites; shipped->name; shipped++) {
        if (g_ascii_strcasecmp(name, shipped->name) == 0)
            return suite_parse(shipped->text, shipped->name, rules, error);
        g_array_append_val(names, shipped->name);
    }
    if (!strpbrk(name, "./") && !g_file_test(name, G_FILE_TEST_EXISTS)) {
        suggest_choice("suite", name, (const char *const *)names->data, error);
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    return read_file(name, text, error) ? suite_parse(text->str, name, rules, error) : NULL;
}

void suite_free(struct suite *suite)
{
    section_free(suite->shared);
    g_ptr_array_unref(suite->sections);
    g_free(suite);
}
