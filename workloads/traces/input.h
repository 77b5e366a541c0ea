/* Reads a file or standard input, plain or gzipped, once from start to end. */
#ifndef WORKLOADS_TRACES_INPUT_H
#define WORKLOADS_TRACES_INPUT_H

#include <glib.h>
#include <stdbool.h>

enum { INPUT_MAX_LINES = 50000000, INPUT_MAX_LINE_BYTES = 1 << 20, INPUT_HEAD_LINES = 101 };

struct line {
    char *text; /* The text has no line ending, and the caller may modify it. */
    size_t size;
    size_t number; /* Lines are numbered from 1. */
    bool damaged;  /* The line holds a zero byte, as can happen after a crash. */
    bool unended;  /* The file ends in this line, with no line ending. */
};

struct input {
    /* A copy of the first lines, for detecting the format. The copy stops early at a zero byte. */
    GStrv head;
    bool binary;      /* The start of the file holds a zero byte. */
    struct line line; /* The line that input_next_line read last. */

    /* Only input.c uses the fields below. */
    struct gzFile_s *file;
    bool at_end;
    char *next, *end; /* The bytes from `next` to `end` are not yet consumed. *end is always 0. */
    char buffer[2 * INPUT_MAX_LINE_BYTES + 1];
};

/* Opens the file, and skips any byte-order mark. A path of "-" means standard input. */
struct input *input_open(const char *path, GError **error);
void input_close(struct input *input);

/* Returns whether any line of input->head matches the regular expression. */
bool input_head_matches(const struct input *input, const char *pattern);

/* Reads the next line into input->line. Lines end with LF, CRLF or CR. Returns false both at the
 * end of the input and on failure, so the caller must pass an `error` and then test it. */
bool input_next_line(struct input *input, GError **error);
/* Like input_next_line, but returns the next *size bytes, or NULL, without looking for lines. */
const char *input_next_chunk(struct input *input, size_t *size, GError **error);

/* Puts "line N: " before the error's message, and returns false. */
bool input_fail_at(size_t line, GError **error);

#endif
