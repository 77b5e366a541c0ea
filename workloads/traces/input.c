#include "workloads/traces/input.h"

#include "results/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BOM "\xef\xbb\xbf"

enum { BUFFER_BYTES = 2 * INPUT_MAX_LINE_BYTES };

struct input {
    /* zlib passes plain files through. Unlike GIO, it also reads concatenated gzip files to the
     * end. */
    gzFile file;
    GStrv head;
    bool binary, at_end;
    char *next, *end; /* The bytes from `next` to `end` are not yet consumed. *end is always 0. */
    char buffer[BUFFER_BYTES + 1];
};

static bool fill(struct input *input, GError **error)
{
    size_t kept = (size_t)(input->end - input->next);
    input->next = memmove(input->buffer, input->next, kept);
    int size = gzread(input->file, input->buffer + kept, (unsigned)(BUFFER_BYTES - kept));
    int status;
    gzerror(input->file, &status);
    if (status == Z_ERRNO)
        return input_error(error, "%s; check the path", g_strerror(errno));
    if (status != Z_OK)
        return input_error(error, "the gzip data is damaged or cut short; copy the file again, or "
                                  "give what zcat can save of it");
    input->end = input->buffer + kept + size;
    *input->end = '\0';
    input->at_end = input->end < input->buffer + BUFFER_BYTES;
    return true;
}

static size_t line_end_size(const char *at)
{
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
}

static GStrv split_head(const char *text)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (int i = 0; i < INPUT_HEAD_LINES && *text; i++) {
        size_t size = strcspn(text, "\r\n");
        g_autofree char *line = g_strndup(text, size);
        g_strv_builder_add(lines, line);
        text += size + line_end_size(text + size);
    }
    return g_strv_builder_end(lines);
}

static bool check_line_count(size_t lines, GError **error)
{
    return lines <= INPUT_MAX_LINES ||
           input_error(error, "more than the limit of %d lines; give a part, such as one day",
                       INPUT_MAX_LINES);
}

/* Counts the file's lines in advance, so that an oversized file is refused quickly. Returns 0 for a
 * pipe or a small file. */
static size_t count_lines_ahead(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size <= INPUT_MAX_LINES)
        return 0;
    char bytes[1 << 16];
    size_t lines = 0;
    ssize_t size;
    for (off_t offset = 0;
         lines <= INPUT_MAX_LINES && (size = pread(fd, bytes, sizeof bytes, offset)) > 0;
         offset += size)
        for (const char *at = bytes; (at = memchr(at, '\n', (size_t)(bytes + size - at))); at++)
            lines++;
    return lines;
}

static bool start(struct input *input, const char *path, GError **error)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return input_error(error, "%s; check %s", g_strerror(errno),
                           errno == EACCES ? "its permissions" : "the path");
    input->file = gzdopen(fd, "rb");
    input->next = input->end = input->buffer;
    if (!fill(input, error) ||
        (gzdirect(input->file) && !check_line_count(count_lines_ahead(fd), error)))
        return false;
    input->next += g_str_has_prefix(input->next, BOM) ? strlen(BOM) : 0;
    input->binary = input->next + strlen(input->next) < input->end;
    input->head = split_head(input->next);
    return input->next < input->end ||
           input_error(error, "the file is empty; give one with a row for each task");
}

struct input *input_open(const char *path, GError **error)
{
    struct input *input = g_new0(struct input, 1);
    if (!start(input, path, error))
        g_clear_pointer(&input, input_close);
    return input;
}

void input_close(struct input *input)
{
    if (input->file)
        gzclose(input->file);
    g_strfreev(input->head);
    g_free(input);
}

const char *const *input_head(const struct input *input)
{
    return (const char *const *)input->head;
}

bool input_head_matches(const struct input *input, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (char **line = input->head; *line; line++)
        if (g_regex_match(regex, *line, 0, NULL))
            return true;
    return false;
}

bool input_is_binary(const struct input *input)
{
    return input->binary;
}

bool input_fail_at(size_t line, GError **error)
{
    g_prefix_error(error, "line %zu: ", line);
    return false;
}

/* The caller has filled the buffer, so it holds the whole of any line that is within the limit. */
static bool take_line(struct input *input, struct line *line, GError **error)
{
    line->text = input->next;
    char *end = line->text + strcspn(line->text, "\r\n");
    line->damaged = !*end && end < input->end;
    while (!*end && end < input->end)
        end += 1 + strcspn(end + 1, "\r\n");
    line->size = (size_t)(end - line->text);
    if (line->size > INPUT_MAX_LINE_BYTES)
        return input_error(error, "the row is longer than the limit of 1 MiB; delete it");
    line->unended = !*end;
    input->next = end + line_end_size(end);
    *end = '\0';
    return true;
}

bool input_each_line(struct input *input, line_receiver *receive, void *data, GError **error)
{
    for (struct line line = {.number = 1};; line.number++) {
        if (!input->at_end && input->end - input->next < INPUT_MAX_LINE_BYTES + 2 &&
            !fill(input, error))
            return false;
        if (input->next == input->end)
            return true;
        if (!take_line(input, &line, error))
            return input_fail_at(line.number, error);
        if (!check_line_count(line.number, error) || !receive(data, &line, error))
            return false;
    }
}

bool input_each_chunk(struct input *input, bytes_receiver *receive, void *data, GError **error)
{
    while (receive(data, input->next, (size_t)(input->end - input->next), error)) {
        input->next = input->end;
        if (input->at_end)
            return true;
        if (!fill(input, error))
            break;
    }
    return false;
}
