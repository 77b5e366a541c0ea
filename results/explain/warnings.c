#include "results/explain/warnings.h"

char *warnings_unfinished(const struct result_set *set)
{
    g_autofree char *journal = g_strconcat(set->path, RESULT_JOURNAL_SUFFIX, NULL);
    if (g_str_has_suffix(set->path, RESULT_JOURNAL_SUFFIX))
        return g_strdup("The run was interrupted or is still going: these are the trials in its "
                        "journal.");
    if (!result_set_complete(set))
        return g_strdup("The run was interrupted: these are the trials that finished.");
    if (g_file_test(journal, G_FILE_TEST_EXISTS))
        return g_strdup_printf("A later, unfinished run is in %s.", journal);
    return NULL;
}

void warnings_add(GPtrArray *warnings, const struct result_set *set, const char *prefix,
                  bool weighty_only)
{
    g_autofree char *state = warnings_unfinished(set);
    if (state)
        g_ptr_array_add(warnings, g_strconcat(prefix, state, NULL));
    if (set->cases->len == 0)
        g_ptr_array_add(warnings, g_strconcat(prefix, "The file holds no trials.", NULL));

    if (set->unrun_cases)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s%u of the %u planned cases have no trials, such as %s.",
                                        prefix, set->unrun_cases,
                                        set->unrun_cases + set->cases->len, set->first_unrun_case));

    /* These warnings do not change the answer. Oversubscription is deliberate, and most machines
     * have turbo. */
    static const char *const harmless[] = {"oversubscribed", "turbo", NULL};
    const struct facts *recorded = &set->run->warnings;
    for (size_t i = 0; i < recorded->count; i++)
        if (!weighty_only || !g_strv_contains(harmless, recorded->items[i].key))
            g_ptr_array_add(warnings, g_strconcat(prefix, recorded->items[i].text, NULL));
}
