/* The comparison as tables for people: the same cells for a terminal, Markdown and LaTeX. */
#include "results/compare.h"
#include "results/text.h"

#include <math.h>
#include <string.h>

enum column { POOL, ROUNDS, MEDIAN, QUARTILES, RATIO, NOTE, COLUMNS };
enum { PAGE_WIDTH = 100, WIDEST_LABEL = 40, INDENT = 2, NOTE_INDENT = 6 };

static const char *const headings[COLUMNS] = {"pool", "rounds", "median", "quartiles", "ratio", ""};

static char *format_ratio(const struct compared_pool *pool)
{
    double ratio = pool->ratio.median;
    if (pool->baseline)
        return g_strdup("baseline");
    if (pool->ratio.count == 0)
        return g_strdup("-");
    if (fabs(ratio) < 0.1 || fabs(ratio) >= 1e6)
        return g_strdup_printf("%.3gx", ratio);
    return g_strdup_printf("%.*fx", ratio < 9.995 ? 2 : ratio < 99.95 ? 1 : 0, ratio);
}

static GStrv pool_cells(const struct compared_pool *pool, enum metric_unit unit)
{
    const struct summary *value = &pool->value;
    g_autofree char *low = metric_format(unit, value->low_quartile);
    g_autofree char *high = metric_format(unit, value->high_quartile);
    GStrv cells = g_new0(char *, COLUMNS + 1);
    cells[POOL] = g_strdup(pool->series->pool);
    cells[ROUNDS] = g_strdup_printf("%zu", value->count ? value->count : pool->series->rounds);
    cells[MEDIAN] = value->count ? metric_format(unit, value->median) : g_strdup("-");
    /* One round says nothing about the spread. */
    cells[QUARTILES] = value->count > 1 ? g_strdup_printf("%s - %s", low, high) : g_strdup("-");
    cells[RATIO] = format_ratio(pool);
    cells[NOTE] = g_strdup(pool->note);
    return cells;
}

static char *case_title(const struct compared_case *each)
{
    return g_strdup_printf("%s (%s%s)", each->name, each->metric.name,
                           each->metric.lower_is_better ? ", lower is better" : "");
}

static GPtrArray *header_lines(const struct comparison *comparison)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, g_strconcat("Machine: ", comparison->machine, NULL));
    g_ptr_array_add(lines, g_strconcat("Date: ", comparison->date, NULL));
    for (guint i = 0; i < comparison->warnings->len; i++)
        g_ptr_array_add(lines, g_strdup(comparison->warnings->pdata[i]));
    return lines;
}

static GPtrArray *legend_lines(const struct comparison *comparison)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    bool reference = false, rejected = false;
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        if (g_hash_table_add(explained, (char *)each->metric.name))
            g_ptr_array_add(lines,
                            g_strdup_printf("%s: %s.", each->metric.name, each->metric.help));
        for (size_t j = 0; j < each->pool_count; j++) {
            reference |= each->pools[j].series->reference;
            rejected |= each->pools[j].rejected_share > 0;
        }
    }
    if (comparison->case_count)
        g_ptr_array_add(lines, g_strdup("ratio: The pool over the baseline in the same round; the "
                                        "median of the rounds."));
    if (reference)
        g_ptr_array_add(lines, g_strdup("reference: The pool has no size, so the number of workers "
                                        "does not apply to it."));
    if (rejected)
        g_ptr_array_add(lines, g_strdup("rejected: Those tasks never ran, which can make a pool "
                                        "look faster than it is."));
    return lines;
}

/* The end of the longest start of text that fits, at a space if there is one. */
static const char *line_break(const char *text, int room)
{
    const char *space = NULL;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        char letter[8] = "";
        g_utf8_strncpy(letter, at, 1);
        if (*at == ' ')
            space = at;
        room -= text_width(letter);
        if (room < 0)
            return space ? space : at;
    }
    return text + strlen(text);
}

static void print_wrapped(const char *text, int indent, FILE *out)
{
    g_autofree char *safe = text_for_terminal(text);
    for (const char *at = safe; *at; at += strspn(at, " ")) {
        const char *end = line_break(at, PAGE_WIDTH - indent);
        fprintf(out, "%*s%.*s\n", indent, "", (int)(end - at), at);
        at = end;
    }
}

static void print_text_lines(const GPtrArray *lines, FILE *out)
{
    for (guint i = 0; i < lines->len; i++)
        print_wrapped(lines->pdata[i], 0, out);
}

/* A label or a note that does not fit gets lines of its own; nothing is cut off. */
static void print_text_row(const char *const *cells, int label_width, FILE *out)
{
    g_autofree char *label = text_for_terminal(cells[POOL]);
    g_autofree char *note = text_for_terminal(cells[NOTE]);
    if (text_width(label) > label_width) {
        print_wrapped(label, INDENT, out);
        label[0] = '\0';
    }
    g_autofree char *line = g_strdup_printf("%*s%s%*s  %6s  %9s  %19s  %8s", INDENT, "", label,
                                            label_width - text_width(label), "", cells[ROUNDS],
                                            cells[MEDIAN], cells[QUARTILES], cells[RATIO]);
    if (*note && text_width(line) + 2 + text_width(note) <= PAGE_WIDTH) {
        fprintf(out, "%s  %s\n", line, note);
    } else {
        fprintf(out, "%s\n", line);
        print_wrapped(note, NOTE_INDENT, out);
    }
}

/* One width for all the cases, so that the eye can run down a column. */
static int label_column_width(const struct comparison *comparison)
{
    int width = text_width(headings[POOL]);
    for (size_t i = 0; i < comparison->case_count; i++) {
        for (size_t j = 0; j < comparison->cases[i].pool_count; j++) {
            g_autofree char *label = text_for_terminal(comparison->cases[i].pools[j].series->pool);
            if (text_width(label) <= WIDEST_LABEL)
                width = MAX(width, text_width(label));
        }
    }
    return width;
}

void compare_print_text(const struct comparison *comparison, FILE *out)
{
    g_autoptr(GPtrArray) header = header_lines(comparison);
    g_autoptr(GPtrArray) legend = legend_lines(comparison);
    int label_width = label_column_width(comparison);
    print_text_lines(header, out);
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        g_autofree char *title = case_title(each);
        fputc('\n', out);
        print_wrapped(title, 0, out);
        print_text_row(headings, label_width, out);
        for (size_t j = 0; j < each->pool_count; j++) {
            g_auto(GStrv) cells = pool_cells(&each->pools[j], each->metric.unit);
            print_text_row((const char *const *)cells, label_width, out);
        }
    }
    if (legend->len)
        fputc('\n', out);
    print_text_lines(legend, out);
}

/* What a markup language puts around the text. */
struct markup {
    char *(*escape)(const char *text);
    const char *line_start;
    const char *title_start, *title_end;
    const char *row_start, *between_cells, *row_end;
    const char *under_headings, *table_end;
};

static void print_markup_lines(const struct markup *markup, const GPtrArray *lines, FILE *out)
{
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *line = markup->escape(lines->pdata[i]);
        fprintf(out, "%s%s\n\n", markup->line_start, line);
    }
}

static void print_markup_row(const struct markup *markup, const char *const *cells, FILE *out)
{
    for (int column = 0; column < COLUMNS; column++) {
        g_autofree char *cell = markup->escape(cells[column]);
        fprintf(out, "%s%s", column ? markup->between_cells : markup->row_start, cell);
    }
    fputs(markup->row_end, out);
}

static void print_markup(const struct markup *markup, const struct comparison *comparison,
                         FILE *out)
{
    g_autoptr(GPtrArray) header = header_lines(comparison);
    g_autoptr(GPtrArray) legend = legend_lines(comparison);
    print_markup_lines(markup, header, out);
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct compared_case *each = &comparison->cases[i];
        g_autofree char *title = case_title(each);
        g_autofree char *escaped = markup->escape(title);
        fprintf(out, "%s%s%s", markup->title_start, escaped, markup->title_end);
        print_markup_row(markup, headings, out);
        fputs(markup->under_headings, out);
        for (size_t j = 0; j < each->pool_count; j++) {
            g_auto(GStrv) cells = pool_cells(&each->pools[j], each->metric.unit);
            print_markup_row(markup, (const char *const *)cells, out);
        }
        fputs(markup->table_end, out);
    }
    print_markup_lines(markup, legend, out);
}

void compare_print_markdown(const struct comparison *comparison, FILE *out)
{
    static const struct markup markdown = {
        .escape = text_for_markdown,
        .line_start = "",
        .title_start = "### ",
        .title_end = "\n\n",
        .row_start = "| ",
        .between_cells = " | ",
        .row_end = " |\n",
        .under_headings = "|---|--:|--:|--:|--:|---|\n",
        .table_end = "\n",
    };
    print_markup(&markdown, comparison, out);
}

/* A fragment for \input that needs no package. */
void compare_print_latex(const struct comparison *comparison, FILE *out)
{
    static const struct markup latex = {
        .escape = text_for_latex,
        .line_start = "\\noindent ",
        .title_start = "\\medskip\\noindent\\textbf{",
        .title_end = "}\\par\\nopagebreak\n\\noindent\\begin{tabular}{lrrrrp{0.25\\linewidth}}\n",
        .row_start = "",
        .between_cells = " & ",
        .row_end = " \\\\\n",
        .under_headings = "\\hline\n",
        .table_end = "\\hline\n\\end{tabular}\n\n",
    };
    print_markup(&latex, comparison, out);
}

bool compare_print_file(const char *path, FILE *out, GError **error)
{
    struct result_set *set = result_set_load(path, error);
    if (!set)
        return false;
    struct comparison *comparison = comparison_new(set, NULL, NULL);
    compare_print_text(comparison, out);
    comparison_free(comparison);
    result_set_free(set);
    return true;
}
