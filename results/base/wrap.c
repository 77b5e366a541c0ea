#include "results/base/wrap.h"

#include "results/base/text.h"

#include <string.h>

const char *wrap_line_end(const char *text, double room, double (*width)(gunichar),
                          const char *breaks)
{
    const char *last_break = NULL;
    const char *at = text;
    for (; *at; at = g_utf8_next_char(at)) {
        room -= width(g_utf8_get_char(at));
        if (room < 0 && at > text)
            return last_break && *at != ' ' ? last_break : at;
        if (at > text && strchr(breaks, *at))
            last_break = at + 1;
    }
    return at;
}

void wrap_print(const char *text, int used, int indent, int hang, FILE *out)
{
    g_autofree char *safe = text_for_terminal(text);
    for (const char *at = safe; *at; at += strspn(at, " ")) {
        int margin = indent + (at == safe ? 0 : hang);
        const char *end = wrap_line_end(at, WRAP_COLUMNS - margin, text_character_width, " ");
        int length = (int)(end - at) - (end[-1] == ' ');
        fprintf(out, "%*s%.*s\n", margin - (at == safe ? used : 0), "", length, at);
        at = end;
    }
}
