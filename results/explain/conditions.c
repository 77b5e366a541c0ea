#include "results/explain/conditions.h"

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
