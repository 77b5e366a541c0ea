#include "workloads/traces/table.h"

#include "results/base/error.h"

#include <csv.h>
#include <string.h>

#define DELIMITERS ",;\t|"

/* Collects libcsv's cells into rows. */
struct splitter {
    struct csv_parser parser;
    GString *text;    /* The row's cells, one after another, each ending with a NUL. */
    GPtrArray *cells; /* Each element points to a cell in `text`, once the row is complete. */
    size_t width;     /* The number of cells so far, including empty ones. */
    bool complete;
};

/* The line on which the table starts, and the table's delimiter. */
struct start {
    size_t line;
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
    /* Use strict mode, or a stray quote would swallow all the rows up to the next quote. */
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

/* Parses one line, which must not include its line ending. */
static bool splitter_feed(struct splitter *splitter, const char *bytes, size_t size)
{
    if (splitter->complete) {
        g_string_truncate(splitter->text, 0);
        splitter->width = 0;
    }
    splitter->complete = false;
    return csv_parse(&splitter->parser, bytes, size, on_cell, on_row_end, splitter) == size &&
           csv_parse(&splitter->parser, "\n", 1, on_cell, on_row_end, splitter) == 1;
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
    if (splitter_feed(&splitter, line, size)) {
        struct table_row row = splitter_row(&splitter, 0);
        score = reader->score_header(&row);
        /* If two delimiters find the same columns, prefer one that actually splits the line. */
        score = score ? 2 * score + (row.count > 1) : 0;
    }
    splitter_clear(&splitter);
    return score;
}

/* Returns whether any cell of the line starts with a digit, whichever delimiter the file uses. */
static bool has_number(const char *line, size_t size)
{
    for (size_t at = 0; at < size; at += strcspn(line + at, DELIMITERS) + 1)
        if (g_ascii_isdigit(line[at + strspn(line + at, " \"")]))
            return true;
    return false;
}

static bool find_header(const struct input *input, const struct table_reader *reader,
                        struct start *start)
{
    int best = 0;
    bool data_since_best = false, data_above = false;
    const char *const *head = input_head(input);
    for (size_t number = 1; head[number - 1]; number++) {
        const char *line = head[number - 1];
        size_t size = strlen(line);
        data_since_best |= has_number(line, size);
        for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
            int score = score_line(reader, line, size, *delimiter);
            /* In a file with no header, the table must start at the first line of data. */
            if (reader->header_is_row && data_above)
                score = 0;
            /* On a tie, prefer the later line: a title such as "Arrivals" can score like the
             * header. */
            if (score > best ||
                (score && score == best && number > start->line && !data_since_best)) {
                best = score;
                data_since_best = false;
                *start = (struct start){number, *delimiter};
            }
        }
        data_above |= g_ascii_isdigit(line[*line == '"']);
    }
    return best > 0;
}

bool table_has_header(const struct input *input, const struct table_reader *reader)
{
    struct start start = {0};
    return find_header(input, reader, &start);
}

/* The state of passing rows from the file to the reader. */
struct stream {
    const struct table_reader *reader;
    void *data;
    struct splitter splitter;
    GString *header; /* A copy of the header's splitter.text, or NULL until the header is read. */
    size_t header_count;
    size_t first_line, last_line;
    size_t row_line, row_bytes;
    bool unended;
};

static bool deliver(struct stream *stream, GError **error)
{
    struct table_row row = splitter_row(&stream->splitter, stream->row_line);
    const GString *text = stream->splitter.text;
    if (!stream->header) {
        stream->header = g_string_new_len(text->str, (gssize)text->len);
        stream->header_count = row.count;
        return stream->reader->header(stream->data, &row, error) &&
               (!stream->reader->header_is_row || stream->reader->row(stream->data, &row, error));
    }
    row.unended = stream->unended;
    row.cut = row.unended && stream->splitter.width < stream->header_count;
    bool repeats_header = !stream->reader->header_is_row && g_string_equal(text, stream->header);
    if (row.count == 0 || repeats_header || g_str_has_prefix(text->str, "# "))
        return true;
    return stream->reader->row(stream->data, &row, error);
}

static bool bad_quote(GError **error)
{
    return input_error(error, "a quote is out of place or never closed; put the whole cell in "
                              "double quotes, and double each quote inside it");
}

static bool feed_line(struct stream *stream, const struct line *line, GError **error)
{
    /* Skip blank lines between rows here, because libcsv reports nothing for them. */
    if (line->number < stream->first_line ||
        (stream->row_bytes == 0 && strspn(line->text, " \t") == line->size))
        return true;
    if (stream->row_bytes == 0)
        stream->row_line = line->number;
    if (line->damaged)
        return input_error(error, "a zero byte, so the file is damaged; delete the line");
    stream->last_line = line->number;
    stream->unended = line->unended;
    stream->row_bytes += line->size + 1;
    if (stream->row_bytes > INPUT_MAX_LINE_BYTES + 1)
        return input_error(error, "the row is longer than the limit of 1 MiB; look for a quote "
                                  "that is never closed");
    if (!splitter_feed(&stream->splitter, line->text, line->size))
        return bad_quote(error);
    if (!stream->splitter.complete)
        return true;
    stream->row_bytes = 0;
    return deliver(stream, error);
}

static bool on_line(void *data, const struct line *line, GError **error)
{
    struct stream *stream = data;
    return feed_line(stream, line, error) || input_fail_at(stream->row_line, error);
}

/* Handles a file that ends inside a quoted cell. If only the last line was cut short, its row is
 * passed to the reader. A quote opened on an earlier line is an error, since it may have swallowed
 * whole rows. */
static bool finish(struct stream *stream, GError **error)
{
    if (stream->row_bytes == 0)
        return true;
    bool torn =
        stream->unended && stream->row_line == stream->last_line && stream->splitter.width > 0;
    return (torn ? deliver(stream, error) : bad_quote(error)) ||
           input_fail_at(stream->row_line, error);
}

bool table_read(struct input *input, const struct table_reader *reader, void *data, GError **error)
{
    struct start start = {0};
    find_header(input, reader, &start);
    struct stream stream = {.reader = reader, .data = data, .first_line = start.line};
    splitter_init(&stream.splitter, start.delimiter);
    bool read = input_each_line(input, on_line, &stream, error) && finish(&stream, error);
    splitter_clear(&stream.splitter);
    if (stream.header)
        g_string_free(stream.header, TRUE);
    return read;
}

int table_find(const struct table_row *header, const char *name)
{
    for (size_t i = 0; i < header->count; i++)
        if (g_ascii_strcasecmp(header->cells[i], name) == 0)
            return (int)i;
    return -1;
}

bool table_check_width(const struct table_row *row, size_t width, GError **error)
{
    return row->count <= width ||
           input_error(error, "%zu cells, but the header has %zu; %s", row->count, width,
                       row->delimiter == ','
                           ? "with decimal commas, put semicolons between the cells; quote any "
                             "other cell that holds a comma"
                           : "name every column, and quote a cell that holds the delimiter");
}
