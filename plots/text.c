#include "plots/text.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_LINES = 4 };

/* Control characters would end a command or spoil an SVG file. */
static GString *make_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(printable, g_unichar_isprint(character) ? character : ' ');
    }
    return printable;
}

void text_append_quoted(GString *script, const char *text)
{
    g_autoptr(GString) printable = make_printable(text);
    /* gnuplot acts on these even when they are escaped; a zero-width space breaks them up. */
    g_string_replace(printable, "]]>", "]]\u200b>", 0);
    g_string_replace(printable, "&#", "&\u200b#", 0);
    g_string_replace(printable, "\\U+", "\\\u200bU+", 0);

    g_string_append_c(script, '"');
    bool escaped = false;
    for (const char *at = printable->str; *at; at++) {
        /* gnuplot 5.4 would read a digit as more of the escape before it. */
        bool plain = g_ascii_isalpha(*at) || strchr(" .,:=()[]/+-%", *at) ||
                     (g_ascii_isdigit(*at) && !escaped);
        escaped = !plain;
        if (plain)
            g_string_append_c(script, *at);
        else
            g_string_append_printf(script, "\\%03o", (unsigned char)*at);
    }
    g_string_append_c(script, '"');
}

static const char *find_line_end(const char *start, size_t width)
{
    const char *last_break = NULL;
    const char *at = start;
    for (size_t columns = 0; *at; at = g_utf8_next_char(at)) {
        columns += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
        if (columns > width)
            return last_break ? last_break : at;
        if (*at == ' ' || *at == ',')
            last_break = at + 1;
    }
    return at;
}

char **text_wrap(const char *text, size_t width)
{
    g_autoptr(GString) printable = make_printable(text);
    char **lines = g_new0(char *, MOST_LINES + 1);
    const char *start = printable->str;
    for (size_t i = 0; i < MOST_LINES && (i == 0 || *start); i++) {
        const char *end = find_line_end(start, width);
        bool cut = i == MOST_LINES - 1 && *end;
        lines[i] = g_strdup_printf("%.*s%s", (int)(end - start), start, cut ? "…" : "");
        start = end + strspn(end, " ");
    }
    return lines;
}
