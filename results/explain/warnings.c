#include "results/explain/warnings.h"

#include "results/explain/causes.h"
#include "results/explain/conditions.h"
#include "results/explain/notes.h"

char *annotate_unfinished(const struct result_set *set)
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

static void add_warnings(GPtrArray *warnings, const struct result_set *set, const char *prefix)
{
    g_autofree char *state = annotate_unfinished(set);
    if (state)
        g_ptr_array_add(warnings, g_strconcat(prefix, state, NULL));
    if (set->cases->len == 0)
        g_ptr_array_add(warnings, g_strconcat(prefix, "The file holds no trials.", NULL));

    if (set->unrun_cases)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s%u of the %u planned cases have no trials, such as %s.",
                                        prefix, set->unrun_cases,
                                        set->unrun_cases + set->cases->len, set->first_unrun_case));
}

static void add_recorded_warnings(GPtrArray *warnings, const struct result_set *set,
                                  const char *prefix)
{
    const struct facts *recorded = &set->run->warnings;
    for (size_t i = 0; i < recorded->count; i++)
        g_ptr_array_add(warnings, g_strconcat(prefix, recorded->items[i].text, NULL));
}

static void annotate_runs(struct comparison *comparison)
{
    const struct result_set *old = comparison->old, *set = comparison->set;
    if (old) {
        differences_find(old, set, comparison->differences, comparison->warnings);
        add_warnings(comparison->warnings, old, "In the old run: ");
        add_recorded_warnings(comparison->warnings, old, "In the old run: ");
    }
    const char *prefix = old ? "In the new run: " : "";
    add_warnings(comparison->warnings, set, prefix);
    comparison->file_warnings = comparison->warnings->len;
    add_recorded_warnings(comparison->warnings, set, prefix);
}

struct comparison *comparison_annotate(struct comparison *comparison)
{
    annotate_runs(comparison);
    for (size_t i = 0; i < comparison->case_count; i++) {
        struct compared_case *each = &comparison->cases[i];
        for (size_t j = 0; j < each->pool_count; j++) {
            caveats_write(&each->pools[j], each);
            each->pools[j].causes = causes_describe(&each->pools[j]);
        }
    }
    return comparison;
}
