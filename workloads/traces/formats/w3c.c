/* Reads the W3C extended log format, as IIS, CloudFront and Tomcat write it. A #Fields line names
 * the fields of the lines below it, and a file may have several such lines. A line's time is when
 * the response ended. */
#include "results/base/error.h"
#include "workloads/traces/format.h"
#include "workloads/traces/log.h"

#include <string.h>

#define FIELDS "#Fields:"

enum field { FIELD_DATE, FIELD_TIME, FIELD_TAKEN, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT] = {"date", "time", "time-taken"};

struct w3c {
    struct trace_builder *builder;
    /* Each field's position in a line, or -1 if the field is not logged. */
    int places[FIELD_COUNT];
    int width;
    size_t in_seconds;
};

/* Cuts the next field off *rest and returns it. Returns NULL if no field is left. */
static char *take_field(char **rest)
{
    char *field = *rest + strspn(*rest, " \t"), *end = field;
    if (!*field)
        return NULL;
    /* A quote inside a quoted field is doubled. */
    for (char *closing; *end == '"' && (closing = strchr(end + 1, '"'));)
        end = closing + 1;
    end += strcspn(end, " \t");
    *rest = end + (*end != '\0');
    *end = '\0';
    return field;
}

static void read_names(struct w3c *w3c, char *names)
{
    memset(w3c->places, -1, sizeof w3c->places);
    w3c->width = 0;
    for (const char *name; (name = take_field(&names)); w3c->width++)
        for (int field = 0; field < FIELD_COUNT; field++)
            if (g_ascii_strcasecmp(name, field_names[field]) == 0)
                w3c->places[field] = w3c->width;
}

/* In the standard, time-taken is in seconds with decimals. IIS writes whole milliseconds
 * instead. */
static bool add_request(struct w3c *w3c, const char *const *values, size_t line, GError **why)
{
    char stamp[64] = "";
    if (values[FIELD_DATE])
        g_snprintf(stamp, sizeof stamp, "%sT%sZ", values[FIELD_DATE], values[FIELD_TIME]);
    bool in_seconds = strchr(values[FIELD_TAKEN], '.');
    w3c->builder->units[ROLE_SLEEP] = units_find_duration(in_seconds ? "s" : "ms");
    const char *texts[ROLE_COUNT] = {*stamp ? stamp : values[FIELD_TIME], NULL,
                                     values[FIELD_TAKEN]};
    if (!trace_builder_add(w3c->builder, texts, line, why))
        return false;
    w3c->in_seconds += in_seconds;
    return true;
}

static enum line_kind read_line(void *data, const struct line *line, GError **why)
{
    struct w3c *w3c = data;
    if (g_ascii_strncasecmp(line->text, FIELDS, strlen(FIELDS)) == 0)
        read_names(w3c, line->text + strlen(FIELDS));
    if (*line->text == '#')
        return LINE_COMMENT;
    const char *values[FIELD_COUNT] = {0};
    int place = 0;
    for (char *rest = line->text, *value; (value = take_field(&rest)); place++)
        for (int field = 0; field < FIELD_COUNT; field++)
            if (w3c->places[field] == place)
                values[field] = value;
    /* Require the exact number of fields. With one too many or too few, another number could be
     * mistaken for the duration. */
    if (place != w3c->width || !values[FIELD_TIME] || !values[FIELD_TAKEN])
        return LINE_NOT_UNDERSTOOD;
    if (strcmp(values[FIELD_TAKEN], "-") == 0)
        return LINE_NO_REQUEST;
    return add_request(w3c, values, line->number, why) ? LINE_TASK : LINE_NOT_UNDERSTOOD;
}

static bool read_w3c(struct input *input, struct trace_builder *builder, GError **error)
{
    struct w3c w3c = {.builder = builder};
    const struct log_reader reader = {
        read_line, &w3c,
        "W3C log: arrival from date and time less time-taken, sleep from time-taken",
        "log the fields date, time and time-taken, and keep the #Fields line above them"};
    if (input_head_matches(input, "(?i)^#Software:.*Tomcat/[1-9]\\d"))
        return input_error(
            error,
            "Tomcat 10 and later write time-taken in whole seconds, rounded down, which is too "
            "coarse; use AccessLogValve with %%D last in its pattern, and then log=tomcat");
    builder->stamps_are_ends = true;
    if (!log_read(input, &reader, builder, error))
        return false;
    trace_builder_note_count(builder, "values with decimals, read as s", w3c.in_seconds);
    trace_builder_note_count(builder, "whole values, read as ms",
                             builder->tasks->len - w3c.in_seconds);
    return true;
}

const struct trace_format format_w3c = {"w3c", .signature = "(?i)^" FIELDS ".*\\stime(?:\\s|$)",
                                        .read = read_w3c};
