/* Writes the report's lists of failures, unsupported cases and warnings. */
#include "plots/report/parts.h"
#include "results/base/text.h"
#include "results/explain/pool_notes.h"
#include "results/explain/run_conditions.h"

/* Returns a sentence for each pool that failed on a case. If `failed` is false, the sentences are
 * instead about the pools that could not run a case. */
static GPtrArray *absences(const struct source *source, bool failed)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < source->cases->len; i++) {
        g_autoptr(GArray) pools = source_shown_pools(source, source_case_at(source, i), NULL);
        for (guint j = 0; j < pools->len; j++) {
            const struct shown_pool *shown = shown_pool_at(pools, j);
            const struct result_pool *result = shown->pool->result;
            g_autofree char *note = notes_of_pool(shown->pool->each, shown->pool);
            if (result->failure.status && status_is_fault(result->failure.status) == failed)
                g_ptr_array_add(texts, g_strdup_printf("%s on %s: %s", shown->label,
                                                       shown->pool->each->name, note));
        }
    }
    return texts;
}

GPtrArray *report_failures(const struct source *source)
{
    return absences(source, true);
}

static void add_prefixed(GPtrArray *texts, const char *prefix, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(texts, g_strconcat(prefix, text_list_at(more, i), NULL));
}

/* Adds a warning for each difference between this file and the first file that would bias a
 * comparison of the two. */
static void add_biases(GPtrArray *texts, const GPtrArray *sets, guint file)
{
    g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) biases = g_ptr_array_new_with_free_func(g_free);
    conditions_compare(result_set_at(sets, 0), result_set_at(sets, file), differences, biases);
    g_autofree char *prefix =
        g_strdup_printf("From the old run, [1], to the new, [%u]: ", file + 1);
    add_prefixed(texts, prefix, biases);
}

GPtrArray *report_warnings(const struct source *source)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint file = 0; file < source->sets->len; file++) {
        g_autofree char *number = g_strdup_printf("[%u] ", file + 1);
        add_prefixed(texts, source->sets->len > 1 ? number : "",
                     source_answer(source, file)->warnings);
        if (file > 0)
            add_biases(texts, source->sets, file);
    }
    return texts;
}

/* Adds a section that lists the texts, unless there are none. Always unrefs `texts`. */
static void add_list(GString *html, const char *id, const char *title, GPtrArray *texts)
{
    if (texts->len) {
        html_add(html, "<section id=%s>\n<h2>%s</h2>\n", id, title);
        html_add_list(html, texts);
        html_add(html, "</section>\n");
    }
    g_ptr_array_unref(texts);
}

void report_add_problems(struct report *report)
{
    add_list(report->html, "failures", "Failures", report_failures(report->source));
    add_list(report->html, "unsupported", "Not run", absences(report->source, false));
    add_list(report->html, "warnings", "Warnings", report_warnings(report->source));
}
