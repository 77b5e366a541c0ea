#include "results/explain/differences.h"

#include "results/base/json_fields.h"
#include "results/stats/derived.h"

#include <string.h>

/* Half of a verdict's margin. */
static const double CALIBRATION_TOLERANCE = 0.01;

char *differences_machine(const struct result_set *set)
{
    json_object *ours = json_object_object_get(set->context, "poolbench");
    json_object *machine = json_object_object_get(ours, "machine");
    const char *model =
        machine ? field_text(machine, "cpu_model") : field_text(set->context, "host_name");
    const char *architecture = field_text(machine, "architecture");
    const char *kernel = field_text(machine, "kernel");
    double cpus = machine ? field_number(machine, "cpus") : field_number(set->context, "num_cpus");
    double cores = field_number(machine, "cores");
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

const char *differences_date(const struct result_set *set)
{
    const char *date = field_text(set->context, "date");
    return date ? date : "unknown";
}

static const char *shown(json_object *value)
{
    if (!value)
        return "(not recorded)";
    if (!json_object_is_type(value, json_type_string))
        return json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN);
    return json_object_get_string_len(value) ? json_object_get_string(value) : "(none)";
}

static void compare_key(const char *prefix, const char *key, json_object *old, json_object *now,
                        GPtrArray *differences)
{
    json_object *before = json_object_object_get(old, key);
    json_object *after = json_object_object_get(now, key);
    if (json_object_equal(before, after))
        return;
    g_ptr_array_add(differences, strcmp(key, "caches") == 0
                                     ? g_strdup("caches: their sizes or sharing")
                                     : g_strdup_printf("%s%s: %s -> %s", prefix, key, shown(before),
                                                       shown(after)));
}

static void compare_section(const char *section, json_object *old, json_object *now,
                            GPtrArray *differences)
{
    json_object *sides[] = {field_of_type(old, section, json_type_object),
                            field_of_type(now, section, json_type_object)};
    g_autofree char *prefix = g_strconcat(section, ".", NULL);
    for (int side = 0; side < 2; side++) {
        if (!sides[side])
            continue;
        json_object_iter field;
        json_object_object_foreachC(sides[side], field)
        {
            if (side == 0 || !json_object_object_get(sides[0], field.key))
                compare_key(prefix, field.key, sides[0], sides[1], differences);
        }
    }
}

static void compare_calibrations(json_object *old, json_object *now, GPtrArray *differences,
                                 GPtrArray *warnings)
{
    double before = derived_number(old, "/calibration/work_steps_per_us");
    double after = derived_number(now, "/calibration/work_steps_per_us");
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

void differences_find(const struct result_set *old, const struct result_set *set,
                      GPtrArray *differences, GPtrArray *warnings)
{
    static const char *const library_keys[] = {
        "host_name",    "num_cpus",        "mhz_per_cpu",        "cpu_scaling_enabled",
        "aslr_enabled", "library_version", "library_build_type", "caches"};
    static const char *const sections[] = {"machine", "build", "plugins", "libraries", "traces"};
    static const char *const fitness_keys[] = {"governor", "turbo", "cpu_quota"};
    json_object *before = json_object_object_get(old->context, "poolbench");
    json_object *after = json_object_object_get(set->context, "poolbench");
    for (size_t i = 0; i < G_N_ELEMENTS(library_keys); i++)
        compare_key("", library_keys[i], old->context, set->context, differences);
    compare_key("poolbench ", "version", before, after, differences);
    compare_key("poolbench ", "format", before, after, differences);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        compare_section(sections[i], before, after, differences);
    for (size_t i = 0; i < G_N_ELEMENTS(fitness_keys); i++)
        compare_key("fitness.", fitness_keys[i], json_object_object_get(before, "fitness"),
                    json_object_object_get(after, "fitness"), differences);
    compare_calibrations(before, after, differences, warnings);
}
