#include "results/explain/run_conditions.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/model/machine.h"

#include <math.h>
#include <string.h>

/* A calibration change below this fraction alters task sizes by much less than the usual margin. */
static const double CALIBRATION_TOLERANCE = 0.01;

char *conditions_machine(const struct result_set *set)
{
    const struct facts *machine = &set->run->machine, *host = &set->run->host;
    const char *model =
        machine->count ? facts_text(machine, "cpu_model") : facts_text(host, "host_name");
    const char *architecture = facts_text(machine, "architecture");
    const char *kernel = facts_text(machine, "kernel");
    double cpus = machine->count ? facts_number(machine, "cpus") : facts_number(host, "num_cpus");
    double cores = facts_number(machine, "cores");
    GString *text = g_string_new(model ? model : "unknown CPU");
    if (cpus > 0)
        g_string_append_printf(text, ", %g CPU%s", cpus, text_plural(cpus));
    if (cpus > 0 && cores > 0)
        g_string_append_printf(text, " on %g core%s", cores, text_plural(cores));
    if (architecture)
        g_string_append_printf(text, ", %s", architecture);
    if (kernel)
        g_string_append_printf(text, ", kernel %s", kernel);
    return g_string_free(text, FALSE);
}

const char *conditions_date(const struct result_set *set)
{
    const char *date = facts_text(&set->run->host, "date");
    return date ? date : "unknown";
}

static const char *shown(const struct fact *fact)
{
    return !fact ? "(not recorded)" : *fact->text ? fact->text : "(none)";
}

static void compare_key(const char *prefix, const char *key, const struct facts *old,
                        const struct facts *now, GPtrArray *differences)
{
    const struct fact *before = facts_find(old, key), *after = facts_find(now, key);
    if (fact_equal(before, after))
        return;
    if (strcmp(key, "caches") == 0)
        text_list_addf(differences, "caches: their sizes or sharing");
    else
        text_list_addf(differences, "%s%s: %s -> %s", prefix, key, shown(before), shown(after));
}

static void compare_all(const char *prefix, const struct facts *old, const struct facts *now,
                        GPtrArray *differences)
{
    for (size_t i = 0; i < old->count; i++)
        compare_key(prefix, old->items[i].key, old, now, differences);
    for (size_t i = 0; i < now->count; i++)
        if (!facts_find(old, now->items[i].key))
            compare_key(prefix, now->items[i].key, old, now, differences);
}

static char *shown_format(int format)
{
    return format ? g_strdup_printf("%d", format) : g_strdup(shown(NULL));
}

static void compare_calibrations(const struct facts *old, const struct facts *now,
                                 GPtrArray *differences, GPtrArray *warnings)
{
    double before = facts_number(old, "work_steps_per_us");
    double after = facts_number(now, "work_steps_per_us");
    double change = after / before - 1;
    if (fabs(change) >= 0.0005)
        text_list_addf(differences, "calibration.work_steps_per_us: %.1f -> %.1f (%+.1f%%)", before,
                       after, 100 * change);
    if (fabs(change) >= CALIBRATION_TOLERANCE)
        text_list_addf(warnings,
                       "The calibrations differ: the same work key is %.1f%% %s computation in the "
                       "new run, so rows with work compare different tasks.",
                       100 * fabs(change), change > 0 ? "more" : "less");
}

void conditions_compare(const struct result_set *old, const struct result_set *set,
                        GPtrArray *differences, GPtrArray *warnings)
{
    static const char *const library_keys[] = {
        "host_name",    "num_cpus",        "mhz_per_cpu",        "cpu_scaling_enabled",
        "aslr_enabled", "library_version", "library_build_type", "caches"};
    static const char *const fitness_keys[] = {"governor", "turbo", "cpu_quota"};
    const struct run_context *before = old->run, *after = set->run;
    for (size_t i = 0; i < G_N_ELEMENTS(library_keys); i++)
        compare_key("", library_keys[i], &before->host, &after->host, differences);
    compare_key("poolbench ", "version", &before->run, &after->run, differences);
    g_autofree char *old_format = shown_format(before->format);
    g_autofree char *new_format = shown_format(after->format);
    if (before->format != after->format)
        text_list_addf(differences, "poolbench format: %s -> %s", old_format, new_format);
    compare_all("machine.", &before->machine, &after->machine, differences);
    compare_all("build.", &before->build, &after->build, differences);
    compare_all("plugins.", &before->plugins, &after->plugins, differences);
    compare_all("libraries.", &before->libraries, &after->libraries, differences);
    compare_all("traces.", &before->traces, &after->traces, differences);
    for (size_t i = 0; i < G_N_ELEMENTS(fitness_keys); i++)
        compare_key("fitness.", fitness_keys[i], &before->fitness, &after->fitness, differences);
    compare_calibrations(&before->calibration, &after->calibration, differences, warnings);
}

static double horizon_of(const struct compared_pool *pool)
{
    /* A trial with random arrivals ends a little before or after its planned time. A trial that
     * lasts this share of the planned time counts as complete. */
    const double nearly = 0.9;
    double planned_ns = pool->owner->horizon_ns;
    double timed_ns = result_pool_long_median(pool->result, METRIC_TIMED_NS);
    if (planned_ns == 0 || pool->result->failure.status)
        return NAN;
    return timed_ns >= nearly * planned_ns ? planned_ns : timed_ns;
}

double conditions_horizon_ns(const struct analysis *analysis)
{
    double least_ns = NAN;
    for (guint i = 0; i < analysis->pools->len; i++)
        least_ns = fmin(least_ns, horizon_of(compared_pool_at(analysis->pools, i)));
    return least_ns;
}

static void append_horizon(GString *text, const struct analysis *analysis)
{
    bool sliced = false;
    for (guint i = 0; i < analysis->pools->len; i++)
        sliced |= result_pool_was_sliced(compared_pool_at(analysis->pools, i)->result);
    double horizon_ns = conditions_horizon_ns(analysis);
    g_autofree char *horizon = units_duration(horizon_ns);
    if (sliced)
        text_append_words(
            text, "An older release timed some of these trials in slices of 1 ms, which miss any "
                  "cost that comes later or only now and then. Measure them again.");
    else if (!isnan(horizon_ns))
        text_append_words(text, "Each figure covers %s of a pool's life (the horizon).", horizon);
}

/* Returns the pool's own worker count if its spec fixes one that differs from the case's count.
 * Otherwise returns NAN. */
static double own_workers(const struct analysis *analysis, const char *label)
{
    double own = NAN;
    bool differs = false;
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_pool *pool = compared_case_find(&analysis->cases[i], label);
        if (!pool || pool->result->rounds == 0)
            continue;
        const struct row_settings *settings = &pool->result->settings;
        double workers = facts_number(&settings->pool_params, "workers");
        if (!isnan(own) && workers != own)
            return NAN;
        own = workers;
        differs |= workers != settings->workers;
    }
    return differs ? own : NAN;
}

static void append_workers(GString *text, const struct analysis *analysis)
{
    bool varies = false;
    for (size_t i = 0; i < analysis->case_count; i++)
        varies |= fabs(sweeps_value(&analysis->cases[i], "workers") - analysis->usual_workers) > 0;
    g_autoptr(GPtrArray) sizes = text_list_new();
    for (guint i = 0; i < analysis->labels->len; i++) {
        const char *label = text_list_at(analysis->labels, i);
        double own = own_workers(analysis, label);
        if (!isnan(own))
            text_list_addf(sizes, "%s has up to %g", label, own);
    }
    /* Mention the case's worker count only if some pool uses it. */
    bool is_used = sizes->len < analysis->labels->len;
    if (is_used) {
        text_append_count(g_string_append_c(text, ' '), (size_t)analysis->usual_workers, "worker");
        g_string_append(text, varies ? ", unless a row says otherwise" : "");
    }
    if (sizes->len)
        text_append_list(g_string_append(text, is_used ? "; " : " Workers: "), sizes, "and");
    g_string_append_c(text, '.');
}

char *conditions_heading(const struct analysis *analysis)
{
    const struct run_context *run = analysis->set->run;
    const char *model = facts_text(&run->machine, "cpu_model");
    double cpus = facts_number(&run->machine, "cpus");
    GString *text = g_string_new(model ? model : "An unknown CPU");
    if (cpus >= 1)
        text_append_count(g_string_append(text, ", "), (size_t)cpus, "CPU");
    if (machine_cpus(run) < cpus)
        g_string_append_printf(text, ", of which a quota allows %g", machine_cpus(run));
    g_string_append_c(text, '.');
    if (!isnan(analysis->usual_workers))
        append_workers(text, analysis);
    append_horizon(text, analysis);
    return g_string_free(text, FALSE);
}

char *conditions_unfinished(const struct result_set *set)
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

static void add_warnings(GPtrArray *warnings, const struct result_set *set, const char *prefix,
                         bool weighty_only)
{
    g_autofree char *state = conditions_unfinished(set);
    if (state)
        text_list_addf(warnings, "%s%s", prefix, state);
    if (set->cases->len == 0)
        text_list_addf(warnings, "%sThe file holds no trials.", prefix);

    if (set->unrun_cases)
        text_list_addf(warnings, "%s%u of the %u planned cases have no trials, such as %s.", prefix,
                       set->unrun_cases, set->unrun_cases + set->cases->len, set->first_unrun_case);

    /* These warnings do not change the answer. Oversubscription is deliberate, and most machines
     * have turbo. */
    static const char *const harmless[] = {"oversubscribed", "turbo", NULL};
    const struct facts *recorded = &set->run->warnings;
    for (size_t i = 0; i < recorded->count; i++)
        if (!weighty_only || !g_strv_contains(harmless, recorded->items[i].key))
            g_ptr_array_add(warnings, g_strconcat(prefix, recorded->items[i].text, NULL));
}

void conditions_add_warnings(const struct analysis *analysis, GPtrArray *warnings,
                             bool weighty_only)
{
    if (analysis->old)
        add_warnings(warnings, analysis->old, "In the old run: ", weighty_only);
    add_warnings(warnings, analysis->set, analysis->old ? "In the new run: " : "", weighty_only);
}
