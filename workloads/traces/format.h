/* A file format that can be recognized from its content. Each is defined in formats/, and listed in
 * trace_file.c. */
#ifndef WORKLOADS_TRACES_FORMAT_H
#define WORKLOADS_TRACES_FORMAT_H

#include "workloads/traces/table.h"
#include "workloads/traces/trace_builder.h"

struct trace_format {
    const char *name;
    /* Returns whether the input's first lines are in this format. */
    bool (*recognizes)(const struct input *input);
    /* Adds at least one task to the builder, and describes in builder->understood how the file was
     * read. */
    bool (*read)(struct input *input, struct trace_builder *builder, GError **error);
};

/* Each fully understood column name adds this much to a header's score. */
enum { COLUMNS_EXACT_SCORE = 4 };

/* Scores how much the row looks like a header, by the trace columns that it names. Returns 0 if it
 * names no arrival column. */
int columns_score(const struct table_row *row);

/* Either `log` or `pattern` may be NULL. Sets *format to a static name. */
bool access_log_read(struct input *input, const char *log, const char *pattern,
                     struct trace_builder *builder, const char **format, GError **error);

/* Returns advice on how to read this input, such as "add log=apache". Returns NULL if the input is
 * not a known kind of log. */
char *access_log_suggest(const struct input *input);

#endif
