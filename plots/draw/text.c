#include "plots/draw/text.h"

#include "results/base/text.h"
#include "results/base/wrap.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_LINES = 16 };

/* Replaces unprintable characters with spaces, because a control character could end a gnuplot
 * command or corrupt an SVG file. */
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
    /* gnuplot interprets these sequences even when they are escaped, so break each one up with a
     * zero-width space. */
    g_string_replace(printable, "]]>", "]]\u200b>", 0);
    g_string_replace(printable, "&#", "&\u200b#", 0);
    g_string_replace(printable, "\\U+", "\\\u200bU+", 0);

    g_string_append_c(script, '"');
    bool escaped = false;
    for (const char *at = printable->str; *at; at++) {
        /* A digit after an octal escape is escaped too, or gnuplot 5.4 would read it as part of
         * that escape. */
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

/* Estimates a character's width in DejaVu Sans, the widest of the usual sans-serif fonts. */
static double character_ems(gunichar character)
{
    if (character >= 0x80) {
        if (g_unichar_iszerowidth(character))
            return 0;
        return g_unichar_iswide(character) ? 1.05 : g_unichar_isupper(character) ? 0.85 : 0.7;
    }
    static const struct {
        const char *characters;
        double ems;
    } widths[] = {{" ijlI.,:;'|/\\J", 0.33},
                  {"frt()[]-!\"", 0.42},
                  {"mMW@%", 1},
                  {"w=+<>#&~^", 0.84},
                  {"csz", 0.55}};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        if (strchr(widths[i].characters, (int)character))
            return widths[i].ems;
    return g_ascii_isupper(character) ? 0.75 : 0.64;
}

double text_ems(const char *text)
{
    g_autoptr(GString) printable = make_printable(text);
    double ems = 0;
    for (const char *at = printable->str; *at; at = g_utf8_next_char(at))
        ems += character_ems(g_utf8_get_char(at));
    return ems;
}

char **text_wrap(const char *text, double ems)
{
    g_autoptr(GString) printable = make_printable(text);
    char **lines = g_new0(char *, MOST_LINES + 1);
    const char *start = printable->str;
    for (size_t i = 0; i < MOST_LINES && (i == 0 || *start); i++) {
        const char *end = wrap_line_end(start, ems, character_ems, " ,");
        bool cut = i == MOST_LINES - 1 && *end;
        lines[i] = g_strdup_printf("%.*s%s", (int)(end - start), start, cut ? "…" : "");
        start = end + strspn(end, " ");
    }
    return lines;
}

void text_append_csv_row(GString *csv, const char *types, ...)
{
    va_list cells;
    va_start(cells, types);
    for (; *types; types++) {
        if (*types == 's') {
            g_autofree char *cell = text_for_csv(va_arg(cells, const char *));
            g_string_append(csv, cell);
        } else {
            double number = va_arg(cells, double);
            if (isfinite(number))
                g_string_append_printf(csv, "%.9g", number);
        }
        g_string_append_c(csv, types[1] ? ',' : '\n');
    }
    va_end(cells);
}
