#include "workloads/traces/log.h"

#include "results/base/error.h"

#include <string.h>

/* After so many lines with none understood, the rest of a large file is not worth the wait. */
enum { HOPELESS_LINES = 100000 };

struct tally {
    const struct log_reader *reader;
    size_t lines[LINE_NOT_UNDERSTOOD + 1];
    size_t first_strange_line;
    char *first_reason;
};

static size_t count_understood(const struct tally *tally)
{
    return tally->lines[LINE_TASK] + tally->lines[LINE_NO_REQUEST];
}

static bool refuse(const struct tally *tally, GError **error)
{
    return input_error(
        error,
        "line %zu is not understood (%s), and such lines outnumber the requests by %zu to %zu; %s",
        tally->first_strange_line, tally->first_reason, tally->lines[LINE_NOT_UNDERSTOOD],
        tally->lines[LINE_TASK], tally->reader->cure);
}

static bool on_line(void *data, const struct line *line, GError **error)
{
    struct tally *tally = data;
    if (strspn(line->text, " \t") == line->size)
        return true;
    char start[160]; /* A reader may cut the line up. */
    if (!tally->first_reason)
        g_strlcpy(start, line->text, sizeof start);
    g_autoptr(GError) why = NULL;
    enum line_kind kind = line->damaged ? LINE_NOT_UNDERSTOOD
                                        : tally->reader->read_line(tally->reader->data, line, &why);
    if (tally->lines[kind]++ == 0 && kind == LINE_NOT_UNDERSTOOD) {
        tally->first_strange_line = line->number;
        tally->first_reason = why ? g_strdup(why->message) : g_strdup_printf("'%s'", start);
    }
    return count_understood(tally) > 0 || tally->lines[LINE_NOT_UNDERSTOOD] < HOPELESS_LINES ||
           refuse(tally, error);
}

static bool conclude(const struct tally *tally, struct reading *reading, GError **error)
{
    size_t strange = tally->lines[LINE_NOT_UNDERSTOOD];
    /* Against the requests alone, or start-up lines and other metrics could outvote a misreading.
     */
    if (strange > tally->lines[LINE_TASK])
        return refuse(tally, error);
    if (tally->lines[LINE_TASK] == 0)
        return input_error(error, "no line is a request with a duration; %s", tally->reader->cure);
    g_string_append(reading->understood, tally->reader->meaning);
    reading_note_count(reading, "lines that are no request", tally->lines[LINE_NO_REQUEST]);
    reading_note_count(reading, "lines not understood", strange);
    if (strange)
        g_string_append_printf(reading->understood, ", first line %zu", tally->first_strange_line);
    return true;
}

bool log_read(struct input *input, const struct log_reader *reader, struct reading *reading,
              GError **error)
{
    struct tally tally = {.reader = reader};
    reading->written_at_ends = true;
    bool read = input_each_line(input, on_line, &tally, error) && conclude(&tally, reading, error);
    g_free(tally.first_reason);
    return read;
}
