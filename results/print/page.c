#include "results/print/page.h"

#include "results/base/text.h"
#include "results/print/page_parts.h"

struct page {
    GArray *parts; /* Each element is a struct part. */
};

static void clear_cell(void *cell)
{
    g_free(((struct cell *)cell)->text);
}

static void clear_part(void *part)
{
    g_array_unref(((struct part *)part)->cells);
    g_free(((struct part *)part)->text);
}

struct page *page_new(void)
{
    struct page *page = g_new(struct page, 1);
    page->parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    g_array_set_clear_func(page->parts, clear_part);
    return page;
}

static struct part *last_part(const struct page *page)
{
    return &g_array_index(page->parts, struct part, page->parts->len - 1);
}

static void add_part(struct page *page, struct part part, const char *text)
{
    part.cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    g_array_set_clear_func(part.cells, clear_cell);
    part.text = g_strdup(text);
    g_array_append_val(page->parts, part);
}

void page_add_cell(struct page *page, char *text)
{
    g_array_append_vals(last_part(page)->cells, &(struct cell){.text = text}, 1);
}

void page_add_line(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(page, (struct part){.kind = PART_LINE}, "");
    page_add_cell(page, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void page_add_lines(struct page *page, const char *prefix, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        page_add_line(page, "%s%s", prefix, text_list_at(lines, i));
}

void page_add_gap(struct page *page)
{
    add_part(page, (struct part){.kind = PART_GAP}, "");
}

void page_add_table(struct page *page, const char *title, const char *layout,
                    const char *const *headings)
{
    page_add_gap(page);
    add_part(page, (struct part){.kind = PART_TABLE, .layout = layout}, title);
    for (; *headings; headings++)
        page_add_cell(page, g_strdup(*headings));
}

void page_add_section(struct page *page, const char *heading)
{
    add_part(page, (struct part){.kind = PART_SECTION}, "");
    page_add_cell(page, g_strdup(heading));
}

void page_add_row(struct page *page, const char *label)
{
    add_part(page, (struct part){.kind = PART_ROW}, "");
    page_add_cell(page, g_strdup(label));
}

static struct cell *last_cell(const struct page *page)
{
    return part_cell(last_part(page), last_part(page)->cells->len - 1);
}

void page_mark(struct page *page, char sign)
{
    last_cell(page)->mark = sign;
}

void page_style(struct page *page, const char *class)
{
    last_cell(page)->class = class;
}

void page_add_detail(struct page *page, const char *detail)
{
    g_free(last_part(page)->text);
    last_part(page)->text = g_strdup(detail);
}

void page_print(struct page *page, enum page_format format, FILE *out)
{
    /* A final gap ends any open table, so that the printers never read past the last part. */
    page_add_gap(page);
    if (format == PAGE_TEXT)
        page_text_print(page->parts, out);
    else
        page_markup_print(format == PAGE_LATEX  ? &page_latex
                          : format == PAGE_HTML ? &page_html
                                                : &page_markdown,
                          page->parts, out);
    g_array_unref(page->parts);
    g_free(page);
}
