#include "workloads/traces/table.h"

#include "results/base/error.h"

#include <csv.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { CHUNK_BYTES = 1 << 18 };

#define BOM "\xef\xbb\xbf"
#define DELIMITERS ",;\t|"
#define SPLIT_CURE "replay a part of it, such as its busiest hour"

/* Collects libcsv's cells into rows. */
struct splitter {
    struct csv_parser parser;
    GString *text;    /* The row's cells, each with its NUL. */
    GPtrArray *cells; /* Point into text, once the row is complete. */
    size_t width;     /* The cells so far, empty ones too. */
    bool complete;
};

/* Where the table starts. */
struct start {
    size_t offset, line;
    char delimiter;
};

static void on_cell(void *bytes, size_t size, void *data)
{
    struct splitter *splitter = data;
    const char *cell = bytes;
    while (size && g_ascii_isspace(cell[size - 1]))
        size--;
    for (; size && g_ascii_isspace(*cell); size--)
        cell++;
    g_string_append_len(splitter->text, cell, (gssize)size);
    g_string_append_c(splitter->text, '\0');
    splitter->width++;
}

static void on_row_end(int terminator, void *data)
{
    (void)terminator;
    ((struct splitter *)data)->complete = true;
}

static void splitter_init(struct splitter *splitter, char delimiter)
{
    *splitter = (struct splitter){.text = g_string_new(NULL), .cells = g_ptr_array_new()};
    /* Strict, or a stray quote would swallow the rows up to the next one. */
    csv_init(&splitter->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&splitter->parser, (unsigned char)delimiter);
    csv_set_blk_size(&splitter->parser, 1 << 14);
}

static void splitter_clear(struct splitter *splitter)
{
    csv_free(&splitter->parser);
    g_string_free(splitter->text, TRUE);
    g_ptr_array_unref(splitter->cells);
}

/* The bytes hold no line end, except as their last. */
static bool splitter_feed(struct splitter *splitter, const char *bytes, size_t size)
{
    if (splitter->complete) {
        g_string_truncate(splitter->text, 0);
        splitter->width = 0;
    }
    splitter->complete = false;
    return csv_parse(&splitter->parser, bytes, size, on_cell, on_row_end, splitter) == size;
}

static struct table_row splitter_row(struct splitter *splitter, size_t line)
{
    GString *text = splitter->text;
    while (text->len > 0 && text->str[text->len - 1] == '\0')
        g_string_truncate(text, text->len - 1);
    g_ptr_array_set_size(splitter->cells, 0);
    for (char *cell = text->str; cell < text->str + text->len; cell += strlen(cell) + 1)
        g_ptr_array_add(splitter->cells, cell);
    return (struct table_row){.cells = (const char *const *)splitter->cells->pdata,
                              .count = splitter->cells->len,
                              .line = line,
                              .delimiter = (char)csv_get_delim(&splitter->parser)};
}

static int score_line(const struct table_reader *reader, const char *line, size_t size,
                      char delimiter)
{
    struct splitter splitter;
    splitter_init(&splitter, delimiter);
    int score = 0;
    if (splitter_feed(&splitter, line, size) && splitter_feed(&splitter, "\n", 1)) {
        struct table_row row = splitter_row(&splitter, 0);
        score = reader->score_header(&row);
        /* Of two delimiters that find the same columns, the one that splits the line is meant. */
        score = score ? 2 * score + (row.count > 1) : 0;
    }
    splitter_clear(&splitter);
    return score;
}

/* Whether a cell starts with a digit, whatever the delimiter. */
static bool has_number(const char *line, size_t size)
{
    for (size_t at = 0; at < size; at += strcspn(line + at, DELIMITERS) + 1)
        if (g_ascii_isdigit(line[at + strspn(line + at, " \"")]))
            return true;
    return false;
}

static bool find_header(const struct table_reader *reader, const char *head, struct start *start)
{
    int best = 0;
    bool data_since_best = false;
    const char *line = head + (g_str_has_prefix(head, BOM) ? strlen(BOM) : 0);
    for (size_t number = 1; *line && number <= TABLE_MAX_TITLE_LINES + 1; number++) {
        size_t size = strcspn(line, "\r\n");
        data_since_best |= has_number(line, size);
        for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
            int score = score_line(reader, line, size, *delimiter);
            /* A title such as "Arrivals" ties with the header below it. */
            if (score > best ||
                (score && score == best && number > start->line && !data_since_best)) {
                best = score;
                data_since_best = false;
                *start = (struct start){(size_t)(line - head), number, *delimiter};
            }
        }
        line += size;
        line += g_str_has_prefix(line, "\r\n") ? 2 : *line != '\0';
    }
    return best > 0;
}

/* The rows' way from the file to the reader. */
struct stream {
    const struct table_reader *reader;
    void *data;
    struct splitter splitter;
    GString *header; /* As splitter.text had it; NULL until then. */
    size_t header_count;
    size_t line; /* The one being read. */
    size_t row_line, row_bytes;
    bool after_cr, at_end;
};

static bool deliver(struct stream *stream, GError **error)
{
    struct table_row row = splitter_row(&stream->splitter, stream->row_line);
    const GString *text = stream->splitter.text;
    if (!stream->header) {
        stream->header = g_string_new_len(text->str, (gssize)text->len);
        stream->header_count = row.count;
        return stream->reader->header(stream->data, &row, error);
    }
    row.unended = stream->at_end;
    row.cut = row.unended && stream->splitter.width < stream->header_count;
    if (row.count == 0 || g_string_equal(text, stream->header) || g_str_has_prefix(text->str, "# "))
        return true;
    return stream->reader->row(stream->data, &row, error);
}

static bool bad_quote(GError **error)
{
    return input_error(error, "a quote is out of place or never closed; put the whole cell in "
                              "double quotes, and double each quote inside it");
}

/* Takes a line with its end, or the part of one that a chunk holds. */
static bool feed_line(struct stream *stream, const char *bytes, size_t size, GError **error)
{
    char last = bytes[size - 1];
    bool ends_crlf = stream->after_cr && size == 1 && last == '\n';
    stream->after_cr = last == '\r';
    if (ends_crlf)
        return true;
    if (stream->row_bytes == 0)
        stream->row_line = stream->line;
    if (stream->line > TABLE_MAX_LINES)
        return input_error(error, "the limit is %d lines; " SPLIT_CURE, TABLE_MAX_LINES);
    stream->row_bytes += size;
    if (stream->row_bytes > TABLE_MAX_ROW_BYTES)
        return input_error(error, "the row is longer than the limit of 1 MiB; look for a quote "
                                  "that is never closed");
    if (!splitter_feed(&stream->splitter, bytes, size))
        return bad_quote(error);
    if (last != '\r' && last != '\n')
        return true;
    stream->line++;
    /* libcsv reports nothing for a blank line. */
    if (stream->splitter.complete ||
        (stream->row_bytes == size && strspn(bytes, " \t") == size - 1))
        stream->row_bytes = 0;
    return !stream->splitter.complete || deliver(stream, error);
}

/* Reads the next chunk as a string, and returns its size. */
static size_t read_chunk(FILE *file, char *chunk)
{
    size_t size = fread(chunk, 1, CHUNK_BYTES, file);
    chunk[size] = '\0';
    return size;
}

static bool feed_file(struct stream *stream, FILE *file, char *chunk, GError **error)
{
    for (size_t size; (size = read_chunk(file, chunk)) > 0;) {
        for (size_t at = 0, length; at < size; at += length) {
            length = strcspn(chunk + at, "\r\n");
            if (at + length < size && chunk[at + length++] == '\0') {
                stream->row_line = stream->line;
                return input_error(error, "a zero byte, so the file is damaged; delete the line");
            }
            if (!feed_line(stream, chunk + at, length, error))
                return false;
        }
    }
    if (ferror(file))
        return input_error(error, "%s", g_strerror(errno));
    bool last_line_alone = stream->row_line == stream->line;
    stream->at_end = true;
    if (stream->row_bytes > 0 && !feed_line(stream, "\n", 1, error))
        return false;
    if (csv_fini(&stream->splitter.parser, NULL, NULL, NULL) == 0)
        return true;
    /* A quote that opened on an earlier line may have swallowed whole rows. */
    return last_line_alone && stream->splitter.width > 0 ? deliver(stream, error)
                                                         : bad_quote(error);
}

/* Counting is many times faster than parsing, and needs no memory. */
static bool has_too_many_lines(FILE *file, char *chunk)
{
    size_t lines = 0;
    rewind(file);
    for (size_t size; lines <= TABLE_MAX_LINES && (size = read_chunk(file, chunk)) > 0;)
        for (const char *at = chunk; (at = memchr(at, '\n', size - (size_t)(at - chunk))); at++)
            lines++;
    return lines > TABLE_MAX_LINES;
}

static bool read_open_file(FILE *file, off_t file_size, struct stream *stream, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES + 1);
    size_t size = read_chunk(file, chunk);
    struct start start = {0};
    if (size == 0)
        return input_error(error, "the file is empty; %s", stream->reader->header_cure);
    if (!find_header(stream->reader, chunk, &start)) {
        if (strlen(chunk) < size)
            return input_error(error, "not UTF-8 text, but perhaps UTF-16, a workbook or an "
                                      "archive; save it as CSV in UTF-8");
        return input_error(error, "no header found; %s", stream->reader->header_cure);
    }
    if (file_size > TABLE_MAX_LINES && has_too_many_lines(file, chunk))
        return input_error(error, "more than the limit of %d lines; " SPLIT_CURE, TABLE_MAX_LINES);
    if (fseek(file, (long)start.offset, SEEK_SET) != 0)
        return input_error(error, "%s", g_strerror(errno));

    stream->line = start.line;
    splitter_init(&stream->splitter, start.delimiter);
    bool read = feed_file(stream, file, chunk, error);
    if (!read)
        g_prefix_error(error, "line %zu: ", stream->row_line);
    splitter_clear(&stream->splitter);
    if (stream->header)
        g_string_free(stream->header, TRUE);
    return read;
}

bool table_read(const char *path, const struct table_reader *reader, void *data, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return input_error(error, "%s; check the path", g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return input_error(error,
                           "not a regular file; it is read more than once, so save it to one");
    if (status.st_size > (off_t)TABLE_MAX_GIB << 30)
        return input_error(error, "larger than the limit of %d GiB; " SPLIT_CURE, TABLE_MAX_GIB);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return input_error(error, "%s; check its permissions", g_strerror(errno));
    struct stream stream = {.reader = reader, .data = data};
    bool read = read_open_file(file, status.st_size, &stream, error);
    fclose(file);
    return read;
}
