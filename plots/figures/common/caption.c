#include "plots/figures/common/caption.h"

#include "results/explain/differences.h"
#include "results/stats/derived.h"

#include <math.h>
#include <string.h>

/* What one file's part of a sweep ran under. Defaults can change along a sweep: there are fewer
 * workers beside more producers, and threads are pinned only while each has a core. */
struct conditions {
    double fewest_workers, most_workers;
    size_t fewest_rounds, most_rounds; /* most_rounds is 0 if the file has no part. */
    GPtrArray *policies;
    bool workers_change; /* Along a line, and not only from one pool to another. */
};

/* The pool's own, which its spec may set apart from the case's. NAN if it has no size. */
static double workers_of(const struct result_pool *result)
{
    return fmax(derived_number(result->sample, "/pool_params/max"),
                derived_number(result->sample, "/pool_params/workers"));
}

static struct conditions find_conditions(const struct swept_cases *sweep, guint file)
{
    struct conditions found = {NAN, NAN, SIZE_MAX, 0, g_ptr_array_new(), false};
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep->lines->pdata[i];
        for (guint j = 0; line->file == file && j < line->steps->len; j++) {
            const struct result_pool *result = sweep_step_at(line, j)->result;
            double workers = workers_of(result);
            found.workers_change |= fabs(workers - workers_of(sweep_step_at(line, 0)->result)) > 0;
            found.fewest_workers = fmin(found.fewest_workers, workers);
            found.most_workers = fmax(found.most_workers, workers);
            found.fewest_rounds = MIN(found.fewest_rounds, result->rounds);
            found.most_rounds = MAX(found.most_rounds, result->rounds);
            const char *policy = derived_text(result->sample, "/placement/policy");
            if (*policy &&
                !g_ptr_array_find_with_equal_func(found.policies, policy, g_str_equal, NULL))
                g_ptr_array_add(found.policies, (char *)policy);
        }
    }
    return found;
}

static void append_count(GString *text, double least, double most, const char *noun)
{
    if (isnan(most))
        return;
    g_string_append(text, ", ");
    if (least < most)
        g_string_append_printf(text, "%g to ", least);
    g_string_append_printf(text, "%g %s%s", most, noun, most == 1 ? "" : "s");
}

static char *describe_source(const struct swept_cases *sweep, guint file,
                             const struct conditions *found)
{
    const struct result_set *set = sweep->sets->pdata[file];
    GString *text = g_string_new(NULL);
    if (sweep->sets->len > 1)
        g_string_printf(text, "[%u] %s: ", file + 1, set->path);
    const char *model = derived_text(set->context, "/poolbench/machine/cpu_model");
    g_string_append(text, *model ? model : "Unknown processor");
    double cpus = derived_number(set->context, "/poolbench/machine/cpus");
    append_count(text, cpus, cpus, "CPU");
    const char *kernel = derived_text(set->context, "/poolbench/machine/kernel");
    if (*kernel)
        g_string_append_printf(text, ", kernel %s", kernel);
    append_count(text, found->fewest_workers, found->most_workers, "worker");
    for (guint i = 0; i < found->policies->len; i++)
        g_string_append_printf(text, "%s%s", i == 0 ? ", pinning: " : " or ",
                               (char *)found->policies->pdata[i]);
    append_count(text, (double)found->fewest_rounds, (double)found->most_rounds, "round");
    return g_string_free(text, FALSE);
}

static void add_source(struct chart *chart, const struct swept_cases *sweep, guint file)
{
    struct conditions found = find_conditions(sweep, file);
    if (found.most_rounds > 0)
        g_ptr_array_add(chart->sources, describe_source(sweep, file, &found));
    if (found.workers_change && g_strcmp0(sweep->key, "workers") != 0)
        chart_add_note(chart, "The number of workers also changes along this sweep.");
    if (found.policies->len > 1)
        chart_add_note(chart, "The pin policy also changes along this sweep.");
    g_ptr_array_unref(found.policies);
}

GStrv caption_split_case(const char *name)
{
    /* A value, such as a trace's path, may hold a slash. */
    return g_regex_split_simple("/(?=[a-z][a-z-]*=)", name, G_REGEX_RAW, 0);
}

void caption_add(struct chart *chart, const struct swept_cases *sweep)
{
    g_auto(GStrv) parts = caption_split_case(sweep->fixed);
    GString *subtitle = g_string_new(parts[0]);
    for (guint i = 1; i < g_strv_length(parts); i++)
        g_string_append_printf(subtitle, "%s%s", i == 1 ? ": " : ", ", parts[i]);
    chart->subtitle = g_string_free(subtitle, FALSE);
    for (guint i = 0; i < sweep->failures->len; i++)
        chart_add_note(chart, "%s", (char *)sweep->failures->pdata[i]);
    for (guint file = 0; file < sweep->sets->len; file++)
        add_source(chart, sweep, file);
}

void caption_add_rejections(struct chart *chart, const struct swept_cases *sweep)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep->lines->pdata[i];
        for (guint j = 0; j < line->steps->len; j++) {
            const struct result_pool *result = sweep_step_at(line, j)->result;
            if (result_pool_quartiles(result, "tasks_rejected").high_quartile > 0)
                chart_add_note(chart, "%s rejected tasks; only those that ran have a latency.",
                               line->label);
        }
    }
}

void caption_add_machine(struct chart *chart, const struct source *source, guint file)
{
    const struct result_set *set = source->sets->pdata[file];
    g_autofree char *machine = differences_machine(set);
    g_autofree char *line = source->sets->len > 1
                                ? g_strdup_printf("[%u] %s: %s", file + 1, set->path, machine)
                                : g_strdup(machine);
    if (!g_ptr_array_find_with_equal_func(chart->sources, line, g_str_equal, NULL))
        g_ptr_array_add(chart->sources, g_steal_pointer(&line));
}

void caption_add_pool(struct chart *chart, const struct source *source,
                      const struct shown_pool *shown)
{
    caption_add_machine(chart, source, shown->file);

    if (shown->pool->withheld)
        chart_add_note(chart, "Where a pool gained by rejecting tasks, or by having its submitter "
                              "run them, the verdict is inconclusive.");
    if (shown->pool->former_meaning)
        chart_add_note(chart, "Note that %s.", shown->pool->former_meaning);
    const struct compared_pool *sides[] = {shown->pool, shown->pool->against};
    for (size_t i = 0; i < G_N_ELEMENTS(sides) && sides[i]; i++) {
        g_autofree char *label = source_label(source->sets, shown->file, sides[i]->label);
        if (sides[i]->rejected_share > 0)
            chart_add_note(chart, "%s rejected tasks, which can make it look faster.", label);
        if (sides[i]->few_samples)
            chart_add_note(chart, "Some of these percentiles rest on too few samples.");
    }
}
