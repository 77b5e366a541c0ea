#include "results/base/text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Whether `c` is a line or paragraph separator, or changes the direction of the text. */
static bool moves_text(gunichar c)
{
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *text_for_terminal(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_iscntrl(c))
            g_string_append_printf(out, "\\x%02x", c);
        else if (moves_text(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
    }
    return g_string_free(out, FALSE);
}

char *text_for_markdown(const char *text)
{
    g_autofree char *line = text_for_terminal(text);
    GString *out = g_string_new(NULL);
    for (const char *at = line; *at; at++) {
        if (strchr("\\`*_[]<>|&~#$@", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

char *text_for_latex(const char *text)
{
    static const char *const spelled[128] = {
        ['\\'] = "\\textbackslash{}",   ['~'] = "\\textasciitilde{}", ['^'] = "\\textasciicircum{}",
        ['<'] = "\\textless{}",         ['>'] = "\\textgreater{}",    ['|'] = "\\textbar{}",
        ['\''] = "\\textquotesingle{}", ['`'] = "\\textasciigrave{}", ['"'] = "\\texttt{\\char34}",
    };
    g_autofree char *line = text_for_terminal(text);
    GString *out = g_string_new(NULL);
    for (const char *at = line; *at; at++) {
        unsigned char c = (unsigned char)*at;
        if (c < G_N_ELEMENTS(spelled) && spelled[c])
            g_string_append(out, spelled[c]);
        else if (strchr("#$%&_{}", c))
            g_string_append_printf(out, "\\%c", c);
        /* At the start of a table row, LaTeX would take [ or * as an option of the \\ that ends the
         * row before. */
        else if (strchr("[*", c))
            g_string_append_printf(out, "{%c}", c);
        /* LaTeX would merge ",," or "--" into one sign. */
        else if (strchr(",-", c) && at[1] == *at)
            g_string_append_printf(out, "%c{}", c);
        /* Allow a line break after the comma, so that a long pool spec can wrap. */
        else if (c == ',' && g_ascii_isalpha(at[1]))
            g_string_append(out, ",\\allowbreak{}");
        else
            g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

char *text_for_html(const char *text)
{
    g_autofree char *line = text_for_terminal(text);
    return g_markup_escape_text(line, -1);
}

char *text_for_csv(const char *text)
{
    g_autofree char *line = text_for_terminal(text);
    GString *out = g_string_new(line);
    char first = line[strspn(line, " ")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(out, '\'');
    if (strpbrk(line, "\",;")) {
        g_string_replace(out, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(out, '"'), '"');
    }
    return g_string_free(out, FALSE);
}

char *text_for_shell(const char *text)
{
    bool plain = g_regex_match_simple("^[\\w./=:,%+-]+\\z", text, G_REGEX_RAW, 0);
    return plain ? g_strdup(text) : g_shell_quote(text);
}

double text_character_width(gunichar c)
{
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += (int)text_character_width(g_utf8_get_char(text));
    return width;
}

GPtrArray *text_list_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void text_list_addf(GPtrArray *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(list, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool text_list_has(const GPtrArray *list, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

void text_list_add_once(GPtrArray *list, const char *text)
{
    if (!text_list_has(list, text))
        g_ptr_array_add(list, (char *)text);
}

void text_append_list(GString *text, const GPtrArray *items, const char *conjunction)
{
    for (guint i = 0; i < items->len; i++) {
        if (i > 0 && i + 1 == items->len)
            g_string_append_printf(text, " %s ", conjunction);
        else if (i > 0)
            g_string_append(text, ", ");
        g_string_append(text, text_list_at(items, i));
    }
}

char *text_list_join(const GPtrArray *items)
{
    GString *text = g_string_new(NULL);
    text_append_list(text, items, "and");
    return g_string_free(text, FALSE);
}

const char *text_plural(double count)
{
    return count == 1 ? "" : "s";
}

void text_append_count(GString *text, size_t count, const char *noun)
{
    g_string_append_printf(text, "%zu %s%s", count, noun, text_plural((double)count));
}

void text_append_words(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(text, text->len ? " " : ""), format, arguments);
    va_end(arguments);
}

void text_append_clause(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(text, text->len ? "; " : ""), format, arguments);
    va_end(arguments);
}

void text_start_sentence(GString *text, const char *words)
{
    text_append_words(text, "%c%s", g_ascii_toupper(*words), words + 1);
}

void text_move_to_list(GString *text, GPtrArray *list)
{
    if (text && text->len)
        g_ptr_array_add(list, g_string_free(text, FALSE));
    else if (text)
        g_string_free(text, TRUE);
}
