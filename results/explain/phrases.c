#include "results/explain/phrases.h"

#include "results/base/units.h"

void phrase_list(GString *text, const GPtrArray *items, guint most)
{
    guint shown = MIN(items->len, most);
    for (guint i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == items->len ? " and " : ", ");
        g_string_append(text, items->pdata[i]);
    }
    if (shown < items->len)
        g_string_append_printf(text, " and %u more", items->len - shown);
}

void phrase_count(GString *text, size_t count, const char *noun)
{
    g_string_append_printf(text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void phrase_times(GString *text, double ratio)
{
    g_autofree char *number = units_ratio(ratio);
    g_string_append_printf(text, "%s times", number);
}

void phrase_finish(GString *text, GPtrArray *sentences)
{
    if (text->len)
        g_ptr_array_add(sentences, g_strdup(text->str));
    g_string_free(text, TRUE);
}
