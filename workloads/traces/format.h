/* The file formats of traces. Each is defined in formats/, and listed in trace_file.c. */
#ifndef WORKLOADS_TRACES_FORMAT_H
#define WORKLOADS_TRACES_FORMAT_H

#include "workloads/traces/table.h"
#include "workloads/traces/trace_builder.h"

/* A format that can be recognized from a file's content. Its reader must add at least one task to
 * the builder, and describe in builder->understood how the file was read. A reader may test *error,
 * because `error` is never NULL. */
struct trace_format {
    const char *name;

    /* A format that is not a table sets these two fields. The signature is a regular expression
     * that matches one of the file's first lines. */
    const char *signature;
    bool (*read)(struct input *input, struct trace_builder *builder, GError **error);

    /* A table format sets these fields instead. The first two are passed to table_open. */
    table_scorer *score_header;
    bool headerless;
    bool (*read_table)(struct table *table, struct trace_builder *builder, GError **error);
};

/* Each fully understood column name adds this much to csv_score_header. */
enum { CSV_EXACT_SCORE = 4 };

/* Scores a header by the arrival, work and sleep columns that it names. Returns 0 if it names no
 * arrival column. */
int csv_score_header(const struct table_row *row);

/* Reads a log whose format the user has named with the `log` or `pattern` key. One of those two
 * arguments may be NULL. Sets *format to the format's name, which is a static string. */
bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct trace_builder *builder, const char **format, GError **error);
/* Returns advice on how to read this input, such as "add log=apache". Returns NULL if the input is
 * not a known kind of log. */
char *access_log_suggest(const struct input *input);

#endif
