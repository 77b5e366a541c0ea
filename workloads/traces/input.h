/* Reads a file or standard input, plain or gzipped, once from start to end. */
#ifndef WORKLOADS_TRACES_INPUT_H
#define WORKLOADS_TRACES_INPUT_H

#include <glib.h>
#include <stdbool.h>

enum { INPUT_MAX_LINES = 50000000, INPUT_MAX_LINE_BYTES = 1 << 20, INPUT_HEAD_LINES = 101 };

struct input;

/* A path of "-" means standard input. */
struct input *input_open(const char *path, GError **error);
void input_close(struct input *input);

/* Returns the input's first lines without consuming them, so that callers can detect the format.
 * The array ends with NULL, and stops early at a zero byte in the input. */
const char *const *input_head(const struct input *input);
/* Returns whether any line of input_head matches the regular expression. */
bool input_head_matches(const struct input *input, const char *pattern);
/* Returns whether the start of the file holds a zero byte. */
bool input_is_binary(const struct input *input);

struct line {
    char *text; /* The text has no line ending. The receiver may modify it. */
    size_t size;
    size_t number; /* Lines are numbered from 1. */
    bool damaged;  /* The line holds a zero byte, as can happen after a crash. */
    bool unended;  /* The file ends in this line, with no line ending. */
};

typedef bool line_receiver(void *data, const struct line *line, GError **error);
typedef bool bytes_receiver(void *data, const char *bytes, size_t size, GError **error);

/* Each of these functions reads the whole input, skipping any byte-order mark. Lines end with LF,
 * CRLF or CR. */
bool input_each_line(struct input *input, line_receiver *receive, void *data, GError **error);
bool input_each_chunk(struct input *input, bytes_receiver *receive, void *data, GError **error);

/* Puts "line N: " before the error's message, and returns false. */
bool input_fail_at(size_t line, GError **error);

#endif
