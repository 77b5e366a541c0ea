#include "workloads/traces/input.h"

#include "results/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BOM "\xef\xbb\xbf"

/* Refills the buffer. This uses zlib for every file, because gzread passes plain files through.
 * Unlike GIO, zlib also reads concatenated gzip files to the end. */
static bool fill(struct input *input, GError **error)
{
    size_t kept = (size_t)(input->end - input->next), room = sizeof input->buffer - 1 - kept;
    input->next = memmove(input->buffer, input->next, kept);
    int size = gzread(input->file, input->buffer + kept, (unsigned)room);
    int status;
    gzerror(input->file, &status);
    if (status == Z_ERRNO)
        return input_error(error, "%s; check the path", g_strerror(errno));
    if (status != Z_OK)
        return input_error(error, "the gzip data is damaged or cut short; copy the file again, or "
                                  "give what zcat can save of it");
    input->end = input->buffer + kept + size;
    *input->end = '\0';
    input->at_end = (size_t)size < room;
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
 * pipe, or for a file that is too small to pass the limit. */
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

bool input_head_matches(const struct input *input, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (char **line = input->head; *line; line++)
        if (g_regex_match(regex, *line, 0, NULL))
            return true;
    return false;
}

bool input_fail_at(size_t line, GError **error)
{
    g_prefix_error(error, "line %zu: ", line);
    return false;
}

/* Returns whether any bytes are left. If so, the buffer holds the whole of the next line, provided
 * that the line is within the limit. */
static bool has_more(struct input *input, GError **error)
{
    bool is_low = !input->at_end && input->end - input->next < INPUT_MAX_LINE_BYTES + 2;
    return (!is_low || fill(input, error)) && input->next < input->end;
}

bool input_next_line(struct input *input, GError **error)
{
    if (!has_more(input, error))
        return false;
    struct line *line = &input->line;
    line->number++;
    line->text = input->next;
    char *end = line->text + strcspn(line->text, "\r\n");
    line->damaged = !*end && end < input->end;
    while (!*end && end < input->end)
        end += 1 + strcspn(end + 1, "\r\n");
    line->size = (size_t)(end - line->text);
    if (line->size > INPUT_MAX_LINE_BYTES)
        return input_error(error, "line %zu: the row is longer than the limit of 1 MiB; delete it",
                           line->number);
    line->unended = !*end;
    input->next = end + line_end_size(end);
    *end = '\0';
    return check_line_count(line->number, error);
}

const char *input_next_chunk(struct input *input, size_t *size, GError **error)
{
    if (!has_more(input, error))
        return NULL;
    *size = (size_t)(input->end - input->next);
    input->next = input->end;
    return input->end - *size;
}
