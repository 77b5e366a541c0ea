/* A file or standard input, plain or gzipped, read once from start to end. */
#ifndef WORKLOADS_TRACES_INPUT_H
#define WORKLOADS_TRACES_INPUT_H

#include <glib.h>
#include <stdbool.h>

enum { INPUT_MAX_LINES = 50000000, INPUT_MAX_LINE_BYTES = 1 << 20, INPUT_HEAD_LINES = 101 };

struct input;

/* "-" is standard input. */
struct input *input_open(const char *path, GError **error);
void input_close(struct input *input);

/* The first lines, for telling the format; they are not consumed. Ends with NULL, and stops at a
 * zero byte. */
const char *const *input_head(const struct input *input);
/* Whether one of those lines matches the regular expression. */
bool input_head_matches(const struct input *input, const char *pattern);
/* Whether the file's start holds a zero byte. */
bool input_is_binary(const struct input *input);

struct line {
    char *text; /* Without the line ending. The receiver may modify it. */
    size_t size;
    size_t number; /* From 1. */
    bool damaged;  /* It holds a zero byte, as after a crash. */
    bool unended;  /* The file ends in this line, with no line ending. */
};

typedef bool line_receiver(void *data, const struct line *line, GError **error);
typedef bool bytes_receiver(void *data, const char *bytes, size_t size, GError **error);

/* Either of these reads the whole input, less any byte-order mark. Lines end with LF, CRLF or CR.
 */
bool input_each_line(struct input *input, line_receiver *receive, void *data, GError **error);
bool input_each_chunk(struct input *input, bytes_receiver *receive, void *data, GError **error);

/* Puts "line N: " before the error's message, and returns false. */
bool input_fail_at(size_t line, GError **error);

#endif
