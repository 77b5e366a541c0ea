#include "workloads/traces/log.h"

#include "results/base/error.h"

#include <string.h>

/* Give up on a file after this many lines if none was understood. */
enum { HOPELESS_LINES = 100000 };

struct line_counts {
    const struct log_reader *reader;
    size_t lines[LINE_NOT_UNDERSTOOD + 1];
    size_t first_strange_line;
    /* The line to quote when refusing the file. This is the first line with a known fault, or else
     * the longest bad line. The very first bad line is often just a title or a start-up message. */
    size_t telling_line, telling_size;
    char *reason;
};

static size_t count_understood(const struct line_counts *counts)
{
    return counts->lines[LINE_TASK] + counts->lines[LINE_NO_REQUEST];
}

static bool refuse(const struct line_counts *counts, GError **error)
{
    return input_error(
        error,
        "line %zu is not understood (%s), and such lines outnumber the requests by %zu to %zu; %s",
        counts->telling_line, counts->reason, counts->lines[LINE_NOT_UNDERSTOOD],
        counts->lines[LINE_TASK], counts->reader->cure);
}

static bool on_line(void *data, const struct line *line, GError **error)
{
    struct line_counts *counts = data;
    if (strspn(line->text, " \t") == line->size)
        return true;
    char start[160]; /* Copy the line's start, since read_line may modify the line. */
    bool may_tell = counts->telling_size < SIZE_MAX;
    if (may_tell)
        g_strlcpy(start, line->text, sizeof start);
    g_autoptr(GError) why = NULL;
    enum line_kind kind = line->damaged
                              ? LINE_NOT_UNDERSTOOD
                              : counts->reader->read_line(counts->reader->data, line, &why);
    if (counts->lines[kind]++ == 0 && kind == LINE_NOT_UNDERSTOOD)
        counts->first_strange_line = line->number;
    if (kind == LINE_NOT_UNDERSTOOD && may_tell && (why || line->size > counts->telling_size)) {
        counts->telling_line = line->number;
        counts->telling_size = why ? SIZE_MAX : line->size;
        g_free(counts->reason);
        counts->reason = why ? g_strdup(why->message) : g_strdup_printf("'%s'", start);
    }
    return count_understood(counts) > 0 || counts->lines[LINE_NOT_UNDERSTOOD] < HOPELESS_LINES ||
           refuse(counts, error);
}

static bool conclude(const struct line_counts *counts, struct trace_builder *builder,
                     GError **error)
{
    size_t strange = counts->lines[LINE_NOT_UNDERSTOOD];
    /* Compare the bad lines with the requests only. Counting the skipped lines as good could hide a
     * wrong format. */
    if (strange > counts->lines[LINE_TASK])
        return refuse(counts, error);
    if (counts->lines[LINE_TASK] == 0)
        return input_error(error, "none of its %zu lines is a request with a duration; %s",
                           counts->lines[LINE_NO_REQUEST], counts->reader->cure);
    g_string_append(builder->understood, counts->reader->meaning);
    trace_builder_note_count(builder, "lines that are no request", counts->lines[LINE_NO_REQUEST]);
    trace_builder_note_count(builder, "lines not understood", strange);
    if (strange)
        g_string_append_printf(builder->understood, ", first line %zu", counts->first_strange_line);
    return true;
}

bool log_read(struct input *input, const struct log_reader *reader, struct trace_builder *builder,
              GError **error)
{
    struct line_counts counts = {.reader = reader};
    builder->written_at_ends = true;
    bool read =
        input_each_line(input, on_line, &counts, error) && conclude(&counts, builder, error);
    g_free(counts.reason);
    return read;
}

enum group { GROUP_START, GROUP_END, GROUP_WORK, GROUP_SLEEP, GROUP_COUNT };

static const char *const group_names[GROUP_COUNT] = {"start", "end", "work", "sleep"};

#define GROUPS_CURE                                                                         \
    "name one group start or end, and one sleep or work, with the unit of a number, as in " \
    "^(?<end>\\S+) .* (?<sleep_ms>\\d+)$"

struct matcher {
    struct trace_builder *builder;
    const struct log_pattern *pattern;
    GRegex *request, *no_request, *outbound;
    bool has_inbound;
    size_t outbound_lines;
    struct {
        int number; /* The number is 0 if the pattern has no such group. */
        char name[33];
        const struct duration_unit *unit;
        GString *text; /* The text that the group matched most recently. */
    } groups[GROUP_COUNT];
};

static bool has(const struct matcher *matcher, enum group group)
{
    return matcher->groups[group].number > 0;
}

/* Returns whether the pattern refers back to the named group, as in \k<quote>. */
static bool is_referred_to(const char *pattern, const char *name)
{
    g_autofree char *reference =
        g_strdup_printf("(?:\\\\[kg][<{']|\\(\\?(?:P[=>]|&|\\([<']?))%s\\b", name);
    return g_regex_match_simple(reference, pattern, G_REGEX_RAW, 0);
}

static bool add_group(struct matcher *matcher, const char *name, GError **error)
{
    int number = g_regex_get_string_number(matcher->request, name);
    g_auto(GStrv) words = g_strsplit(name, "_", 2);
    for (int group = 0; group < GROUP_COUNT && number > 0; group++) {
        if (strcmp(words[0], group_names[group]) != 0)
            continue;
        const struct duration_unit *unit = words[1] ? units_find_duration(words[1]) : NULL;
        if (words[1] && !unit)
            return input_error(error,
                               "the pattern's group '%s' has no known unit; use ns, us, ms, "
                               "s, min or h",
                               name);
        if (has(matcher, group) && matcher->groups[group].number != number)
            return input_error(error, "the pattern has two groups for the %s; keep one", words[0]);
        matcher->groups[group].number = number;
        matcher->groups[group].unit = unit;
        g_strlcpy(matcher->groups[group].name, name, sizeof matcher->groups[group].name);
        return true;
    }
    /* Refuse unknown names, or a misspelt group would silently lose its times. */
    bool is_preset = matcher->pattern->meaning != NULL;
    return number <= 0 || is_preset || is_referred_to(matcher->pattern->request, name) ||
           input_error(error,
                       "the pattern's group '%s' is unknown; " GROUPS_CURE
                       ", and write other groups as (?:...)",
                       name);
}

/* Finds the pattern's named groups. GLib cannot list them, so every word in the pattern is looked
 * up as a possible name. */
static bool find_groups(struct matcher *matcher, const char *pattern, GError **error)
{
    g_auto(GStrv) words = g_regex_split_simple("\\W+", pattern, G_REGEX_RAW, 0);
    for (char **word = words; *word; word++)
        if (**word && !add_group(matcher, *word, error))
            return false;
    int stamps = has(matcher, GROUP_START) + has(matcher, GROUP_END);
    if (stamps == 0)
        return input_error(error, "the pattern gives no time; " GROUPS_CURE);
    if (stamps == 1 && !has(matcher, GROUP_WORK) && !has(matcher, GROUP_SLEEP))
        return input_error(error, "the pattern gives no duration; " GROUPS_CURE);
    if (stamps == 2 && matcher->groups[GROUP_START].unit != matcher->groups[GROUP_END].unit)
        return input_error(error, "the pattern's start and end differ in unit; give them the same");
    return true;
}

static bool compile(struct matcher *matcher, const struct log_pattern *pattern, GError **error)
{
    /* Match raw bytes, since a request need not be valid UTF-8. */
    const GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_OPTIMIZE;
    g_autoptr(GError) cause = NULL;
    if (!(matcher->request = g_regex_new(pattern->request, flags, 0, &cause)))
        return input_error(error, "%s; correct the pattern", cause->message);
    if (pattern->no_request)
        matcher->no_request = g_regex_new(pattern->no_request, flags, 0, NULL);
    if (pattern->outbound)
        matcher->outbound = g_regex_new(pattern->outbound, flags, 0, NULL);
    if (!find_groups(matcher, pattern->request, error))
        return false;
    struct trace_builder *builder = matcher->builder;
    builder->stamps_are_ends = !has(matcher, GROUP_START);
    builder->units[ROLE_ARRIVAL] =
        matcher->groups[builder->stamps_are_ends ? GROUP_END : GROUP_START].unit;
    builder->units[ROLE_WORK] = matcher->groups[GROUP_WORK].unit;
    builder->units[ROLE_SLEEP] = matcher->groups[GROUP_SLEEP].unit;
    return true;
}

/* Returns the text that the group matched, or "" if it matched nothing. Returns NULL if the pattern
 * has no such group. */
static const char *fetch(struct matcher *matcher, const GMatchInfo *match, enum group group)
{
    if (!has(matcher, group))
        return NULL;
    int start = -1, end = -1;
    g_match_info_fetch_pos(match, matcher->groups[group].number, &start, &end);
    GString *text = g_string_truncate(matcher->groups[group].text, 0);
    if (start >= 0)
        g_string_append_len(text, g_match_info_get_string(match) + start, end - start);
    return text->str;
}

static bool is_unwanted_outbound(struct matcher *matcher, const struct line *line)
{
    if (!matcher->outbound)
        return false;
    bool is_outbound = g_regex_match(matcher->outbound, line->text, 0, NULL);
    matcher->outbound_lines += is_outbound;
    if (!is_outbound && !matcher->has_inbound)
        g_array_set_size(matcher->builder->tasks, 0);
    matcher->has_inbound |= !is_outbound;
    return is_outbound && matcher->has_inbound;
}

static enum line_kind read_line(void *data, const struct line *line, GError **why)
{
    struct matcher *matcher = data;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(matcher->request, line->text, 0, &match))
        return !matcher->no_request || g_regex_match(matcher->no_request, line->text, 0, NULL)
                   ? LINE_NO_REQUEST
                   : LINE_NOT_UNDERSTOOD;
    const char *start = fetch(matcher, match, GROUP_START), *end = fetch(matcher, match, GROUP_END);
    const char *work = fetch(matcher, match, GROUP_WORK);
    const char *sleep = fetch(matcher, match, GROUP_SLEEP);
    if (g_strcmp0(work, "-") == 0 || g_strcmp0(sleep, "-") == 0)
        return LINE_NO_REQUEST;
    if (is_unwanted_outbound(matcher, line))
        return LINE_COMMENT; /* Outbound lines have their own count. */
    if (sleep && !*sleep && matcher->pattern->work_out_sleep) {
        matcher->pattern->work_out_sleep(match, matcher->groups[GROUP_SLEEP].text);
        sleep = matcher->groups[GROUP_SLEEP].text->str;
    }
    const char *texts[ROLE_COUNT] = {start ? start : end, work, sleep};
    bool is_interval = start && end && !work && (!sleep || !*sleep);
    bool added = is_interval
                     ? trace_builder_add_interval(matcher->builder, start, end, line->number, why)
                     : trace_builder_add(matcher->builder, texts, line->number, why);
    return added ? LINE_TASK : LINE_NOT_UNDERSTOOD;
}

static char *describe_groups(const struct matcher *matcher)
{
    bool ends = matcher->builder->stamps_are_ends;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "arrival from '%s'%s",
                    matcher->groups[ends ? GROUP_END : GROUP_START].name,
                    ends ? " less the duration" : "");
    for (int group = GROUP_WORK; group <= GROUP_SLEEP; group++)
        if (has(matcher, group))
            g_string_append_printf(text, ", %s from '%s'", group_names[group],
                                   matcher->groups[group].name);
    if (!has(matcher, GROUP_WORK) && !has(matcher, GROUP_SLEEP))
        g_string_append_printf(text, ", sleep until '%s'", matcher->groups[GROUP_END].name);
    return g_string_free(text, FALSE);
}

bool pattern_read(struct input *input, const struct log_pattern *pattern,
                  struct trace_builder *builder, GError **error)
{
    struct matcher matcher = {.builder = builder, .pattern = pattern};
    for (int group = 0; group < GROUP_COUNT; group++)
        matcher.groups[group].text = g_string_new(NULL);
    bool read = compile(&matcher, pattern, error);
    if (read) {
        g_autofree char *groups = describe_groups(&matcher);
        const struct log_reader reader = {
            read_line, &matcher, pattern->meaning ? pattern->meaning : groups, pattern->cure};
        read = log_read(input, &reader, builder, error) &&
               (builder->tasks->len > 0 ||
                input_error(error, "no inbound request can be read; %s", pattern->cure));
        trace_builder_note_count(builder,
                                 matcher.has_inbound ? "outbound calls left out"
                                                     : "outbound calls, which are all that it has",
                                 matcher.outbound_lines);
    }
    for (int group = 0; group < GROUP_COUNT; group++)
        g_string_free(matcher.groups[group].text, TRUE);
    g_clear_pointer(&matcher.request, g_regex_unref);
    g_clear_pointer(&matcher.no_request, g_regex_unref);
    g_clear_pointer(&matcher.outbound, g_regex_unref);
    return read;
}
