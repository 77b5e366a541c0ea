#include "results/explain/phrases.h"

#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

void phrase_list(GString *text, const GPtrArray *items, const char *conjunction)
{
    for (guint i = 0; i < items->len; i++) {
        if (i > 0 && i + 1 == items->len)
            g_string_append_printf(text, " %s ", conjunction);
        else if (i > 0)
            g_string_append(text, ", ");
        g_string_append(text, text_list_at(items, i));
    }
}

char *phrase_list_text(const GPtrArray *items)
{
    GString *text = g_string_new(NULL);
    phrase_list(text, items, "and");
    return g_string_free(text, FALSE);
}

void phrase_count(GString *text, size_t count, const char *noun)
{
    g_string_append_printf(text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

char *phrase_ratio(double ratio)
{
    if (ratio < 0.01 || ratio >= 1e6)
        return isinf(ratio) ? g_strdup("∞") : units_ratio(ratio);
    return g_strdup_printf("%.*f", ratio < 1.295 ? 2 : ratio < 9.95 ? 1 : 0, ratio);
}

void phrase_start(GString *text, const char *words)
{
    g_string_append_printf(text, "%s%c%s", text->len ? " " : "", g_ascii_toupper(*words),
                           words + 1);
}

void phrase_finish(GString *text, GPtrArray *sentences)
{
    if (text->len)
        g_ptr_array_add(sentences, g_strdup(text->str));
    g_string_free(text, TRUE);
}
