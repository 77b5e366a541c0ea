#include "workloads/traces/log.h"

#include "results/base/error.h"

#include <string.h>

/* If none of this many lines is understood, the rest of the file is not read. */
enum { GIVE_UP_LINES = 100000 };

/* The bad line to quote when refusing a file. */
struct example {
    size_t number, size;
    bool has_fault; /* The reader said what is wrong with the line. */
    char *reason;
};

/* Reads the line, and updates the example. The best example is the first line with a known fault,
 * or else the longest bad line. The very first bad line is often just a start-up message. */
static enum line_kind classify(const struct log_reader *reader, const struct line *line,
                               struct example *example)
{
    char start[160]; /* Copy the line's start, since read_line may modify the line. */
    if (!example->has_fault)
        g_strlcpy(start, line->text, sizeof start);
    g_autoptr(GError) why = NULL;
    enum line_kind kind =
        line->damaged ? LINE_NOT_UNDERSTOOD : reader->read_line(reader->data, line, &why);
    if (kind == LINE_NOT_UNDERSTOOD && !example->has_fault && (why || line->size > example->size)) {
        g_free(example->reason);
        *example = (struct example){line->number, line->size, why != NULL,
                                    why ? g_strdup(why->message) : g_strdup_printf("'%s'", start)};
    }
    return kind;
}

bool log_read(struct input *input, const struct log_reader *reader, struct trace_builder *builder,
              GError **error)
{
    size_t counts[LINE_NOT_UNDERSTOOD + 1] = {0}, first_bad_line = 0;
    struct example example = {0};
    for (const struct line *line = &input->line; input_next_line(input, error);) {
        if (strspn(line->text, " \t") == line->size)
            continue;
        enum line_kind kind = classify(reader, line, &example);
        if (counts[kind]++ == 0 && kind == LINE_NOT_UNDERSTOOD)
            first_bad_line = line->number;
        if (counts[LINE_NOT_UNDERSTOOD] >= GIVE_UP_LINES &&
            counts[LINE_TASK] + counts[LINE_NO_REQUEST] == 0)
            break;
    }
    g_autofree char *reason = example.reason;
    if (*error)
        return false;
    /* Compare the bad lines with the requests only. Counting the skipped lines as good could hide a
     * wrong format. */
    if (counts[LINE_NOT_UNDERSTOOD] > counts[LINE_TASK])
        return input_error(error,
                           "line %zu is not understood (%s), and such lines outnumber the requests "
                           "by %zu to %zu; %s",
                           example.number, reason, counts[LINE_NOT_UNDERSTOOD], counts[LINE_TASK],
                           reader->advice);
    if (counts[LINE_TASK] == 0)
        return input_error(error, "none of its %zu lines is a request with a duration; %s",
                           counts[LINE_NO_REQUEST], reader->advice);
    builder->written_at_ends = true;
    g_string_append(builder->understood, reader->meaning);
    trace_builder_note_count(builder, "lines that are no request", counts[LINE_NO_REQUEST]);
    trace_builder_note_count(builder, "lines not understood", counts[LINE_NOT_UNDERSTOOD]);
    if (first_bad_line)
        g_string_append_printf(builder->understood, ", first line %zu", first_bad_line);
    return true;
}

enum group { GROUP_START, GROUP_END, GROUP_WORK, GROUP_SLEEP, GROUP_COUNT };

static const char *const group_names[GROUP_COUNT] = {"start", "end", "work", "sleep"};

#define GROUPS_ADVICE                                                                       \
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
                       "the pattern's group '%s' is unknown; " GROUPS_ADVICE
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
        return input_error(error, "the pattern gives no time; " GROUPS_ADVICE);
    if (stamps == 1 && !has(matcher, GROUP_WORK) && !has(matcher, GROUP_SLEEP))
        return input_error(error, "the pattern gives no duration; " GROUPS_ADVICE);
    if (stamps == 2 && matcher->groups[GROUP_START].unit != matcher->groups[GROUP_END].unit)
        return input_error(error, "the pattern's start and end differ in unit; give them the same");
    return true;
}

/* Returns a copy of the text that the group matched, or of "" if it matched nothing. Returns NULL
 * if the pattern has no such group. */
static char *fetch(const struct matcher *matcher, const GMatchInfo *match, enum group group)
{
    if (!has(matcher, group))
        return NULL;
    char *text = g_match_info_fetch(match, matcher->groups[group].number);
    return text ? text : g_strdup("");
}

/* Returns whether the line is an outbound call that must be left out. Outbound calls are kept only
 * until the first inbound request, which discards the tasks that they have added. */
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
    g_autofree char *start = fetch(matcher, match, GROUP_START);
    g_autofree char *end = fetch(matcher, match, GROUP_END);
    g_autofree char *work = fetch(matcher, match, GROUP_WORK);
    g_autofree char *sleep = fetch(matcher, match, GROUP_SLEEP);
    if (g_strcmp0(work, "-") == 0 || g_strcmp0(sleep, "-") == 0)
        return LINE_NO_REQUEST;
    if (is_unwanted_outbound(matcher, line))
        return LINE_COMMENT; /* `outbound_lines` has already counted this line. */
    if (sleep && !*sleep && matcher->pattern->compute_sleep) {
        g_free(sleep);
        sleep = matcher->pattern->compute_sleep(match);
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

/* The regex matches raw bytes, since a request need not be valid UTF-8. */
static GRegex *compile(const char *pattern, GError **error)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, error);
}

bool pattern_read(struct input *input, const struct log_pattern *pattern,
                  struct trace_builder *builder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) request = compile(pattern->request, &cause);
    if (!request)
        return input_error(error, "%s; correct the pattern", cause->message);
    g_autoptr(GRegex) no_request = pattern->no_request ? compile(pattern->no_request, NULL) : NULL;
    g_autoptr(GRegex) outbound = pattern->outbound ? compile(pattern->outbound, NULL) : NULL;
    struct matcher matcher = {builder, pattern, request, no_request, .outbound = outbound};
    if (!find_groups(&matcher, pattern->request, error))
        return false;
    builder->stamps_are_ends = !has(&matcher, GROUP_START);
    builder->units[ROLE_ARRIVAL] =
        matcher.groups[builder->stamps_are_ends ? GROUP_END : GROUP_START].unit;
    builder->units[ROLE_WORK] = matcher.groups[GROUP_WORK].unit;
    builder->units[ROLE_SLEEP] = matcher.groups[GROUP_SLEEP].unit;

    g_autofree char *groups = describe_groups(&matcher);
    const struct log_reader reader = {
        read_line, &matcher, pattern->meaning ? pattern->meaning : groups, pattern->advice};
    if (!log_read(input, &reader, builder, error))
        return false;
    trace_builder_note_count(builder,
                             matcher.has_inbound ? "outbound calls left out"
                                                 : "outbound calls, which are all that it has",
                             matcher.outbound_lines);
    return builder->tasks->len > 0 ||
           input_error(error, "no inbound request can be read; %s", pattern->advice);
}
