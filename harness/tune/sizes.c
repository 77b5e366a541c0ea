#include "harness/tune/sizes.h"

#include <math.h>
#include <string.h>

static const char *const size_keys[] = {"workers", "core", "max", NULL};

/* Every size, or if those are more than `most`, about that many in equal ratios. */
static void append_range(GString *text, int from, int to, int most)
{
    double ratio = to - from < most ? 1 : pow((double)to / from, 1.0 / most);
    for (int size = from; size < to; size = MAX(size + 1, (int)(size * ratio)))
        g_string_append_printf(text, "%d,", size);
    g_string_append_printf(text, "%d,", to);
}

static int size_at(const struct sweep *sweep, guint index)
{
    guint64 size = 0;
    g_ascii_string_to_unsigned(sweep->values->pdata[index], 10, 1, POOL_MAX_THREADS, &size, NULL);
    return (int)size;
}

/* False if it is no range of sizes. */
static bool append_if_range(GString *text, const char *key, const char *value, int cpus, int most)
{
    g_autofree char *alone = g_strconcat(key, "=", value, NULL);
    struct sweep *sweep = sweep_parse(alone, cpus, NULL);
    if (!sweep)
        return false;
    int from = size_at(sweep, 0), to = size_at(sweep, sweep->values->len - 1);
    bool is_range = g_strv_contains(size_keys, sweep->key) && from > 0 && from < to;
    if (is_range)
        append_range(text, from, to, most);
    sweep_free(sweep);
    return is_range;
}

char *sizes_fill_ranges(const char *text, int cpus, guint sweeps)
{
    enum { MOST_ALONE = 128, MOST_AMONG_OTHERS = 16 };
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) < 2)
        return g_strdup(text);
    g_auto(GStrv) values = g_strsplit(sides[1], ",", -1);
    GString *filled = g_string_append_c(g_string_new(sides[0]), '=');
    for (char **value = values; *value; value++)
        if (!append_if_range(filled, sides[0], *value, cpus,
                             sweeps == 1 ? MOST_ALONE : MOST_AMONG_OTHERS))
            g_string_append_printf(filled, "%s,", *value);
    return g_string_free(g_string_truncate(filled, filled->len - (*values != NULL)), false);
}

static bool wants_sizes(const struct plan_case *plan_case)
{
    bool any_sized = false;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        for (const char *const *key = size_keys; *key; key++)
            if (assignments_get(case_pool->spec->assignments, *key))
                return false;
        any_sized |= source_has_key(case_pool->source, "workers");
    }
    return any_sized;
}

char *sizes_to_search(const struct tuning *tuning, const struct plan *plan,
                      const struct section *section)
{
    enum { BELOW = 2, ABOVE = 8, STEPS_BEYOND = 8, LEAST_TOP = 64 };
    const struct plan_case *plan_case = plan->cases->pdata[0];
    if (section->sweeps->len > 0 || !wants_sizes(plan_case))
        return NULL;
    int least = POOL_MAX_THREADS, most = 1;
    guint hopeless = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        const struct workload_params *params = &case_pool->setting.params;
        const struct workload_length *length = &case_pool->length;
        double per_ns = length->paced_ns > 0 ? (double)length->scheduled / length->paced_ns : 0;
        int size = (int)CLAMP(per_ns * workload_task_ns(params), 1, POOL_MAX_THREADS);
        if (!scenario_problem(case_pool, &tuning->target)) {
            struct scenario scenario =
                scenario_of(case_pool, &tuning->target, tuning_cpus(tuning, plan_case));
            hopeless += !scenario_fewest_threads(scenario, &size);
            traffic_clear(&scenario.traffic);
        }
        least = MIN(least, size);
        most = MAX(most, size);
    }
    if (hopeless == plan_case->pools->len)
        return g_strdup_printf("workers=%d", most);
    int dense = MIN(most + ABOVE, POOL_MAX_THREADS);
    GString *text = g_string_new("workers=");
    append_range(text, MAX(least - BELOW, 1), dense, LEAST_TOP);
    append_range(text, dense, CLAMP(3 * most, MAX(dense, LEAST_TOP), POOL_MAX_THREADS),
                 STEPS_BEYOND);
    return g_string_free(g_string_truncate(text, text->len - 1), false);
}
