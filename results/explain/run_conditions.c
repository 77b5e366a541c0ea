#include "results/explain/run_conditions.h"

#include "results/base/units.h"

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
        g_string_append_printf(text, ", %g CPU%s", cpus, cpus == 1 ? "" : "s");
    if (cpus > 0 && cores > 0)
        g_string_append_printf(text, " on %g core%s", cores, cores == 1 ? "" : "s");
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
    g_ptr_array_add(differences, strcmp(key, "caches") == 0
                                     ? g_strdup("caches: their sizes or sharing")
                                     : g_strdup_printf("%s%s: %s -> %s", prefix, key, shown(before),
                                                       shown(after)));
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

static void compare_formats(int old, int now, GPtrArray *differences)
{
    g_autofree char *before = shown_format(old);
    g_autofree char *after = shown_format(now);
    if (old != now)
        g_ptr_array_add(differences, g_strdup_printf("poolbench format: %s -> %s", before, after));
}

static void compare_calibrations(const struct facts *old, const struct facts *now,
                                 GPtrArray *differences, GPtrArray *warnings)
{
    double before = facts_number(old, "work_steps_per_us");
    double after = facts_number(now, "work_steps_per_us");
    double change = after / before - 1;
    if (!(fabs(change) >= 0.0005))
        return;
    g_ptr_array_add(differences,
                    g_strdup_printf("calibration.work_steps_per_us: %.1f -> %.1f (%+.1f%%)", before,
                                    after, 100 * change));
    if (fabs(change) >= CALIBRATION_TOLERANCE)
        g_ptr_array_add(warnings,
                        g_strdup_printf("The calibrations differ: the same work key is %.1f%% %s "
                                        "computation in the new run, so rows with work compare "
                                        "different tasks.",
                                        100 * fabs(change), change > 0 ? "more" : "less"));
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
    compare_formats(before->format, after->format, differences);
    compare_all("machine.", &before->machine, &after->machine, differences);
    compare_all("build.", &before->build, &after->build, differences);
    compare_all("plugins.", &before->plugins, &after->plugins, differences);
    compare_all("libraries.", &before->libraries, &after->libraries, differences);
    compare_all("traces.", &before->traces, &after->traces, differences);
    for (size_t i = 0; i < G_N_ELEMENTS(fitness_keys); i++)
        compare_key("fitness.", fitness_keys[i], &before->fitness, &after->fitness, differences);
    compare_calibrations(&before->calibration, &after->calibration, differences, warnings);
}

/* A trial with random arrivals ends a little before or after its planned time, so reaching this
 * share of the time counts as reaching all of it. */
#define NEARLY 0.9

static double reached_by(const struct compared_pool *pool)
{
    g_autoptr(GArray) lengths = compared_values(pool->result, METRIC_TIMED_NS);
    g_autoptr(GArray) long_rounds = round_values_of_length(lengths, false);
    double planned_ns = pool->owner->horizon_ns,
           timed_ns = quartiles_median(quartiles_of(long_rounds));
    if (planned_ns == 0)
        return NAN;
    return timed_ns >= NEARLY * planned_ns ? planned_ns : timed_ns;
}

double horizon_reached_ns(const struct analysis *analysis)
{
    double least_ns = NAN;
    for (size_t i = 0; i < analysis->case_count; i++)
        for (size_t j = 0; j < analysis->cases[i].pool_count; j++)
            least_ns = fmin(least_ns, reached_by(&analysis->cases[i].pools[j]));
    return least_ns;
}

static bool has_slices(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->case_count; i++)
        for (size_t j = 0; j < analysis->cases[i].pool_count; j++)
            if (result_pool_was_sliced(analysis->cases[i].pools[j].result))
                return true;
    return false;
}

char *horizon_sentence(const struct analysis *analysis)
{
    if (has_slices(analysis))
        return g_strdup("An older release timed some of these trials in slices of 1 ms, which miss "
                        "any cost that comes later or only now and then. Measure them again.");
    double reached_ns = horizon_reached_ns(analysis);
    if (isnan(reached_ns))
        return NULL;
    g_autofree char *reached = units_duration(reached_ns);
    return g_strdup_printf("Each figure covers %s of a pool's life (the horizon).", reached);
}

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
