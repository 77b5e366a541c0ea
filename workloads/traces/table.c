#include "workloads/traces/table.h"

#include "results/base/error.h"

#include <string.h>

#define DELIMITERS ",;\t|"

static struct table *table_new(char delimiter)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){
        .delimiter = delimiter, .text = g_string_new(NULL), .cells = g_ptr_array_new()};
    /* Use strict mode, or a stray quote would swallow all the rows up to the next quote. */
    csv_init(&table->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&table->parser, (unsigned char)delimiter);
    csv_set_blk_size(&table->parser, 1 << 14);
    return table;
}

void table_close(struct table *table)
{
    csv_free(&table->parser);
    g_string_free(table->text, TRUE);
    g_ptr_array_unref(table->cells);
    g_strfreev((GStrv)table->header.cells);
    g_free(table);
}

static void on_cell(void *bytes, size_t size, void *data)
{
    struct table *table = data;
    const char *cell = bytes;
    while (size && g_ascii_isspace(cell[size - 1]))
        size--;
    for (; size && g_ascii_isspace(*cell); size--)
        cell++;
    g_string_append_len(table->text, cell, (gssize)size);
    g_string_append_c(table->text, '\0');
    table->width++;
}

static void on_row_end(int terminator, void *data)
{
    (void)terminator;
    ((struct table *)data)->complete = true;
}

/* Passes one line, without its line ending, to libcsv. Returns false if a quote is misplaced. */
static bool parse_line(struct table *table, const char *bytes, size_t size)
{
    if (table->complete) {
        g_string_truncate(table->text, 0);
        table->width = 0;
    }
    table->complete = false;
    return csv_parse(&table->parser, bytes, size, on_cell, on_row_end, table) == size &&
           csv_parse(&table->parser, "\n", 1, on_cell, on_row_end, table) == 1;
}

/* Points table->row at the cells that have been parsed. */
static void collect_cells(struct table *table)
{
    GString *text = table->text;
    while (text->len > 0 && text->str[text->len - 1] == '\0')
        g_string_truncate(text, text->len - 1);
    g_ptr_array_set_size(table->cells, 0);
    for (char *cell = text->str; cell < text->str + text->len; cell += strlen(cell) + 1)
        g_ptr_array_add(table->cells, cell);
    table->row.count = table->cells->len;
    g_ptr_array_add(table->cells, NULL);
    table->row.cells = (const char *const *)table->cells->pdata;
}

static bool refuse_quote(const struct table *table, GError **error)
{
    return input_error(error,
                       "line %zu: a quote is out of place or never closed; put the whole cell in "
                       "double quotes, and double each quote inside it",
                       table->row.line);
}

/* Parses the lines of one row. A row has several lines if a quoted cell holds a line ending. */
static bool parse_row(struct table *table, GError **error)
{
    const struct line *line = &table->input->line;
    size_t bytes = 0;
    while (input_next_line(table->input, error)) {
        /* Skip blank lines between rows here, because libcsv reports nothing for them. */
        if (line->number < table->header.line ||
            (bytes == 0 && strspn(line->text, " \t") == line->size))
            continue;
        if (bytes == 0)
            table->row.line = line->number;
        bytes += line->size + 1;
        if (line->damaged)
            return input_error(error,
                               "line %zu: a zero byte, so the file is damaged; delete the line",
                               table->row.line);
        if (bytes > INPUT_MAX_LINE_BYTES + 1)
            return input_error(error,
                               "line %zu: the row is longer than the limit of 1 MiB; look for a "
                               "quote that is never closed",
                               table->row.line);
        if (!parse_line(table, line->text, line->size))
            return refuse_quote(table, error);
        if (table->complete)
            return true;
    }
    if (*error || bytes == 0)
        return false;
    /* The file ends inside a quoted cell. Keep the row if only the last line was cut short. A quote
     * that opened on an earlier line is an error, since it may have swallowed whole rows. */
    return (line->unended && table->row.line == line->number && table->width > 0) ||
           refuse_quote(table, error);
}

bool table_next(struct table *table, GError **error)
{
    if (table->repeat_row) {
        table->repeat_row = false;
        return true;
    }
    struct table_row *row = &table->row;
    while (parse_row(table, error)) {
        collect_cells(table);
        row->unended = table->input->line.unended;
        row->cut = row->unended && table->width < table->header.count;
        bool repeats_header = !table->headerless && g_strv_equal(row->cells, table->header.cells);
        if (row->count > 0 && !repeats_header && !g_str_has_prefix(row->cells[0], "# "))
            return true;
    }
    return false;
}

static int score_line(table_scorer *scorer, const char *line, char delimiter)
{
    struct table *table = table_new(delimiter);
    int score = 0;
    if (parse_line(table, line, strlen(line))) {
        collect_cells(table);
        score = scorer(&table->row);
        /* If two delimiters find the same columns, prefer the delimiter that splits the line. */
        score = score ? 2 * score + (table->row.count > 1) : 0;
    }
    table_close(table);
    return score;
}

/* Returns whether any cell of the line starts with a digit, whichever delimiter the file uses. */
static bool has_number(const char *line)
{
    for (size_t at = 0, size = strlen(line); at < size; at += strcspn(line + at, DELIMITERS) + 1)
        if (g_ascii_isdigit(line[at + strspn(line + at, " \"")]))
            return true;
    return false;
}

/* Returns the number of the line that scores highest, or 0 if no line scores. */
static size_t find_header(GStrv lines, table_scorer *scorer, bool headerless, char *delimiter)
{
    size_t best_line = 0;
    int best = 0;
    bool data_since_best = false;
    for (size_t number = 1; lines[number - 1]; number++) {
        const char *line = lines[number - 1];
        data_since_best |= has_number(line);
        for (const char *each = DELIMITERS; *each; each++) {
            int score = score_line(scorer, line, *each);
            /* On a tie, prefer the later line: a title such as "Arrivals" can score like the
             * header. */
            if (score > best ||
                (score && score == best && number > best_line && !data_since_best)) {
                best = score;
                best_line = number;
                *delimiter = *each;
                data_since_best = false;
            }
        }
        /* In a file with no header, the table must start at the first line of data. */
        if (headerless && g_ascii_isdigit(line[*line == '"']))
            break;
    }
    return best_line;
}

struct table *table_open(struct input *input, table_scorer *score, bool headerless, GError **error)
{
    char delimiter = 0;
    size_t line = find_header(input->head, score, headerless, &delimiter);
    if (!line)
        return NULL;
    struct table *table = table_new(delimiter);
    table->input = input;
    table->header.line = line;
    table->headerless = table->repeat_row = headerless;
    if (!parse_row(table, error)) {
        table_close(table);
        return NULL;
    }
    collect_cells(table);
    table->header.cells = (const char *const *)g_strdupv((GStrv)table->row.cells);
    table->header.count = table->row.count;
    return table;
}

bool table_check_width(const struct table *table, GError **error)
{
    return table->headerless || table->row.count <= table->header.count ||
           input_error(error, "%zu cells, but the header has %zu; %s", table->row.count,
                       table->header.count,
                       table->delimiter == ','
                           ? "with decimal commas, put semicolons between the cells; quote any "
                             "other cell that holds a comma"
                           : "name every column, and quote a cell that holds the delimiter");
}

int table_find(const struct table_row *header, const char *name)
{
    for (size_t i = 0; i < header->count; i++)
        if (g_ascii_strcasecmp(header->cells[i], name) == 0)
            return (int)i;
    return -1;
}
