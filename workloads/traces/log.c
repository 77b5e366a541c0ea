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
