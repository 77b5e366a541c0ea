/* Reads a log, which has one event per line. Some lines are not requests, and a few may be damaged.
 * So a bad line in a log is skipped and counted, although a bad row in a table is an error. */
#ifndef WORKLOADS_TRACES_LOG_H
#define WORKLOADS_TRACES_LOG_H

#include "workloads/traces/input.h"
#include "workloads/traces/trace_builder.h"

enum line_kind { LINE_TASK, LINE_NO_REQUEST, LINE_COMMENT, LINE_NOT_UNDERSTOOD };

struct log_reader {
    /* Parses a line, and adds its task to the builder if it has one. The function may set *why when
     * it returns LINE_NOT_UNDERSTOOD. It is not called for blank lines. */
    enum line_kind (*read_line)(void *data, const struct line *line, GError **why);
    void *data;
    const char *meaning; /* Tells the user which fields the times come from. */
    const char *advice;  /* Advice for a file whose lines are not understood. */
};

/* Reads the log. Refuses it if it has no request, or if the lines that are not understood outnumber
 * the requests. */
bool log_read(struct input *input, const struct log_reader *reader, struct trace_builder *builder,
              GError **error);

/* Describes a log by a regular expression, `request`, whose named groups give the times. The groups
 * are start or end, and work or sleep. Each name may have a unit, as in sleep_ms. If a pattern has
 * both start and end but no duration, a task sleeps from its start to its end. */
struct log_pattern {
    const char *request;
    /* Matches the lines that are expected but are not requests. A line that matches neither pattern
     * is not understood. If this field is NULL, as for a user's pattern, every line is expected. */
    const char *no_request;
    /* struct log_reader explains these two fields. If `meaning` is NULL, it is built from the
     * groups' names. */
    const char *meaning, *advice;
    /* Optional. Matches the requests that the server itself sent. These outbound requests are
     * replayed only if the log has no inbound ones, as in a gateway's log. */
    const char *outbound;
    /* Optional. Returns the duration, as allocated text, of a request whose sleep group matched
     * nothing. */
    char *(*compute_sleep)(const GMatchInfo *match);
};

bool pattern_read(struct input *input, const struct log_pattern *pattern,
                  struct trace_builder *builder, GError **error);

#endif
