#include "harness/run/fitness.h"

#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/stats/derived.h"

#include <stdio.h>
#include <string.h>

/* Shares of the allowed CPUs' time. The kernel counts in ticks, so short spells mean nothing. */
static const double MOST_OTHER_LOAD = 0.05, MOST_STEAL = 0.02, LEAST_SECONDS = 0.2;
/* On a large machine, a share this small can still fill the CPU of a worker. */
static const int MOST_CPUS_SHARING = 4;
static const double LATENCY_STEP = 1.6;
static const double MOST_LAG_SHARE = 0.25, MOST_LATE_ROUNDS = 0.25;

struct lateness {
    int rounds, late;
};

struct fitness {
    int cpus;
    struct conditions start;
    guint cases, crowded_cases;
    char *first_crowded;
    GHashTable *lateness; /* By the name of a paced row. */
    struct {
        double lowest, highest;
        double floor, ceiling; /* Of the readings since the latest change. */
        int changes;
        double first_change_ns;
    } latency;
    GHashTable *printed; /* The kinds of warning. */
};

static bool is_crowded(const struct plan_case *plan_case, int cpus)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        int threads =
            case_pool->setting.design->abilities & POOL_THREADS ? case_pool_threads(case_pool) : 0;
        if (case_pool_can_run(case_pool) && case_pool->setting.params.producers + threads > cpus)
            return true;
    }
    return false;
}

struct fitness *fitness_begin(const struct plan *plan, int cpus, struct conditions start)
{
    struct fitness *fitness = g_new(struct fitness, 1);
    *fitness = (struct fitness){
        .cpus = cpus,
        .start = start,
        .cases = plan->cases->len,
        .lateness = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .latency = {.lowest = NAN, .highest = NAN, .floor = NAN, .ceiling = NAN},
        .printed = g_hash_table_new(g_str_hash, g_str_equal),
    };
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        if (is_crowded(plan_case, cpus) && fitness->crowded_cases++ == 0)
            fitness->first_crowded = g_strdup(plan_case->name);
    }
    return fitness;
}

void fitness_free(struct fitness *fitness)
{
    g_hash_table_unref(fitness->lateness);
    g_hash_table_unref(fitness->printed);
    g_free(fitness->first_crowded);
    g_free(fitness);
}

static void note_latency(struct fitness *fitness, double reading, double elapsed_ns)
{
    bool changed = reading >= LATENCY_STEP * fitness->latency.floor ||
                   fitness->latency.ceiling >= LATENCY_STEP * reading;
    if (changed && fitness->latency.changes++ == 0)
        fitness->latency.first_change_ns = elapsed_ns;
    fitness->latency.floor = changed ? reading : fmin(fitness->latency.floor, reading);
    fitness->latency.ceiling = changed ? reading : fmax(fitness->latency.ceiling, reading);
    fitness->latency.lowest = fmin(fitness->latency.lowest, reading);
    fitness->latency.highest = fmax(fitness->latency.highest, reading);
}

void fitness_note_row(struct fitness *fitness, json_object *row)
{
    note_latency(fitness, field_number(row, "core_latency_ns"),
                 field_number(row, "run_elapsed_ns"));
    double lag_ns = field_number(row, "submit_lag_mean_ns");
    if (isnan(lag_ns) || derived_number(row, "/params/stall") > 0)
        return;
    struct lateness *lateness = g_hash_table_lookup(fitness->lateness, field_text(row, "name"));
    if (!lateness) {
        lateness = g_new0(struct lateness, 1);
        g_hash_table_insert(fitness->lateness, g_strdup(field_text(row, "name")), lateness);
    }
    /* Behind by a whole arrival, and by enough to matter to the latency. */
    double gap_ns =
        1e9 * derived_number(row, "/params/producers") / derived_number(row, "/params/rate");
    lateness->rounds++;
    lateness->late +=
        lag_ns > gap_ns && lag_ns > MOST_LAG_SHARE * field_number(row, "latency_mean_ns");
}

struct report {
    struct fitness *fitness;
    json_object *readings, *warnings;
    bool aloud;
};

/* Takes the place of an earlier warning of the kind. */
G_GNUC_PRINTF(3, 4)
static void warn(struct report *report, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    size_t place = 0;
    while (place < json_object_array_length(report->warnings) &&
           g_strcmp0(field_text(json_object_array_get_idx(report->warnings, place), "kind"), kind))
        place++;
    json_object *warning = json_object_new_object();
    field_put_text(warning, "kind", kind);
    field_put_text(warning, "message", message);
    json_object_array_put_idx(report->warnings, place, warning);
    if (report->aloud && g_hash_table_add(report->fitness->printed, (char *)kind)) {
        g_autofree char *safe = text_for_terminal(message);
        fprintf(stderr, "poolbench: warning: %s\n", safe);
    }
}

static void put_reading(struct report *report, const char *key, double reading)
{
    if (isfinite(reading))
        field_put_number(report->readings, key, reading);
}

static void judge_build(struct report *report, json_object *context)
{
    const char *sanitizers = derived_text(context, "/build/sanitizers");
    const char *level = g_strrstr(derived_text(context, "/build/flags"), "-O");
    if (*sanitizers || strstr(derived_text(context, "/build/flags"), "-fsanitize"))
        warn(report, "sanitizer",
             "This is a sanitizer build, which slows each design differently. Build again in a new "
             "folder, without sanitizers.");
    if (!level || level[2] == '0' || level[2] == 'g')
        warn(report, "debug",
             "This is a debug build, so the figures are those of unoptimised code. Configure with "
             "-DCMAKE_BUILD_TYPE=Release.");
}

static void judge_frequency(struct report *report, const struct conditions *now)
{
    field_put_text(report->readings, "governor", *now->governor ? now->governor : "unknown");
    field_put_text(report->readings, "turbo",
                   now->turbo < 0 ? "unknown"
                   : now->turbo   ? "on"
                                  : "off");
    if (*now->governor && strcmp(now->governor, "performance") != 0)
        warn(report, "governor",
             "The frequency governor is '%s', so a pool that sleeps gets a slower clock than one "
             "that spins. Run 'sudo cpupower frequency-set -g performance'.",
             now->governor);
    if (now->turbo > 0)
        warn(report, "turbo",
             "Turbo is on, so the clock depends on heat and on how many cores are busy. Under "
             "/sys/devices/system/cpu, write 1 to intel_pstate/no_turbo or 0 to cpufreq/boost.");
}

static void judge_load(struct report *report, const struct conditions *now)
{
    const struct conditions *start = &report->fitness->start;
    double offered = (now->now - start->now) * report->fitness->cpus;
    if (!(offered >= LEAST_SECONDS) || isnan(now->busy))
        return;
    /* Busy time is sampled at ticks and idle time is not always kept, so both must agree. */
    double busy = fmin(now->busy - start->busy, offered - (now->not_busy - start->not_busy));
    double other = fmax(0, busy - (now->own - start->own));
    double stolen = now->stolen - start->stolen;
    put_reading(report, "other_load", other / offered);
    put_reading(report, "steal", stolen / offered);
    double at_stake = (now->now - start->now) * MIN(report->fitness->cpus, MOST_CPUS_SHARING);
    if (other > MOST_OTHER_LOAD * at_stake && other >= LEAST_SECONDS)
        warn(report, "load",
             "Other programs used %.1f%% of the allowed CPUs during the run. Stop them, or choose "
             "idle CPUs with taskset.",
             100 * other / offered);
    if (stolen > MOST_STEAL * at_stake && stolen >= LEAST_SECONDS)
        warn(report, "steal",
             "The hypervisor took %.1f%% of the CPUs' time (steal time). Use dedicated cores, or "
             "more rounds.",
             100 * stolen / offered);
}

static void judge_quota(struct report *report, const struct conditions *now)
{
    const struct conditions *start = &report->fitness->start;
    double periods = now->throttled_periods - start->throttled_periods;
    double seconds = now->throttled - start->throttled;
    put_reading(report, "cpu_quota", now->quota);
    put_reading(report, "throttled_periods", periods);
    put_reading(report, "throttled_ns", seconds * 1e9);
    if (now->quota < report->fitness->cpus)
        warn(report, "quota",
             "A cgroup quota allows %.3g CPUs' worth of time on %d CPUs. Lift it, or use a cpuset "
             "(docker --cpuset-cpus) in place of --cpus.",
             now->quota, report->fitness->cpus);
    if (periods > 0)
        warn(report, "throttled",
             "The cgroup quota stopped the run %.0f times, for %.2f s in all, and those pauses are "
             "in the figures. Lift the quota.",
             periods, seconds);
}

static void judge_crowding(struct report *report)
{
    const struct fitness *fitness = report->fitness;
    field_put_count(report->readings, "oversubscribed_cases", fitness->crowded_cases);
    if (fitness->crowded_cases)
        warn(
            report, "oversubscribed",
            "There are more threads than CPUs (%d) in %u of %u cases, such as %s, so those measure "
            "the kernel's scheduler too. If that is not meant, use fewer workers or producers.",
            fitness->cpus, fitness->crowded_cases, fitness->cases, fitness->first_crowded);
}

static void judge_submitters(struct report *report)
{
    const char *example = NULL;
    int late = 0;
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, report->fitness->lateness);
    for (void *name, *value; g_hash_table_iter_next(&rows, &name, &value);) {
        const struct lateness *lateness = value;
        if (lateness->late <= MOST_LATE_ROUNDS * lateness->rounds)
            continue;
        late++;
        example = !example || strcmp(name, example) < 0 ? name : example;
    }
    field_put_count(report->readings, "late_submitters", late);
    if (late)
        warn(report, "submitter",
             "The submitter fell behind its schedule on %s%s, and its lateness is part of that "
             "latency. Lower the rate, or give it more producers with CPUs of their own.",
             example, late > 1 ? " and others" : "");
}

static void judge_latency(struct report *report)
{
    const struct fitness *fitness = report->fitness;
    int changes = fitness->latency.changes;
    put_reading(report, "core_latency_min_ns", fitness->latency.lowest);
    put_reading(report, "core_latency_max_ns", fitness->latency.highest);
    field_put_count(report->readings, "core_latency_changes", changes);
    if (changes)
        warn(
            report, "core-latency",
            "The core-to-core latency changed %d time%s, first after %.1f s, between %.0f and %.0f "
            "ns, and a pool's time can move severalfold with it. Use dedicated cores, or more "
            "rounds.",
            changes, changes == 1 ? "" : "s", fitness->latency.first_change_ns / 1e9,
            fitness->latency.lowest, fitness->latency.highest);
}

static json_object *judge_all(struct fitness *fitness, const struct conditions *now,
                              json_object *context, bool aloud)
{
    json_object *found = json_object_new_object();
    struct report report = {fitness, field_put_object(found, "fitness"), json_object_new_array(),
                            aloud};
    json_object_object_add(found, "warnings", report.warnings);
    json_object *earlier = field_of_type(context, "warnings", json_type_array);
    for (size_t i = 0; earlier && i < json_object_array_length(earlier); i++)
        json_object_array_add(report.warnings,
                              json_object_get(json_object_array_get_idx(earlier, i)));
    judge_build(&report, context);
    judge_frequency(&report, now);
    judge_quota(&report, now);
    judge_crowding(&report);
    judge_load(&report, now);
    judge_submitters(&report);
    judge_latency(&report);
    return found;
}

json_object *fitness_so_far(struct fitness *fitness, struct conditions now, json_object *context)
{
    return judge_all(fitness, &now, context, false);
}

void fitness_record(struct fitness *fitness, struct conditions now, json_object *context)
{
    json_object *found = judge_all(fitness, &now, context, true);
    json_object_iter field;
    json_object_object_foreachC(found, field)
    {
        json_object_object_add(context, field.key, json_object_get(field.val));
    }
    json_object_put(found);
}
