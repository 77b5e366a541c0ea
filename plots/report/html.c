/* Builds HTML, escaping every text that a user supplied. */
#include "plots/report/parts.h"

#include "results/base/text.h"

#include <stdlib.h>
#include <string.h>

void html_add(GString *html, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *at; (at = strchr(markup, '%')); markup = at + 2) {
        g_string_append_len(html, markup, at - markup);
        g_assert(at[1] == 's' || at[1] == 'u');
        g_autofree char *text = at[1] == 's' ? text_for_html(va_arg(arguments, const char *))
                                             : g_strdup_printf("%u", va_arg(arguments, unsigned));
        g_string_append(html, text);
    }
    g_string_append(html, markup);
    va_end(arguments);
}

void html_add_page(GString *html, struct page *page)
{
    char *markup = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&markup, &size);
    page_print(page, PAGE_HTML, stream);
    fclose(stream);
    g_string_append(html, markup);
    free(markup);
}

void html_add_list(GString *html, const GPtrArray *texts)
{
    if (texts->len == 0)
        return;
    html_add(html, "<ul>\n");
    for (guint i = 0; i < texts->len; i++)
        html_add(html, "<li>%s</li>\n", text_list_at(texts, i));
    html_add(html, "</ul>\n");
}

void report_add_file_heading(struct report *report, guint file)
{
    const GPtrArray *sets = report->source->sets;
    if (sets->len > 1)
        html_add(report->html, "<h3>[%u] %s</h3>\n", file + 1, result_set_at(sets, file)->path);
}
