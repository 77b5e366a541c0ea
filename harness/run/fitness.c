#include "harness/run/fitness.h"

#include "results/base/text.h"
#include "results/model/metrics.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The limits on other programs' load and on steal time are shares of the allowed CPUs' time.
 * Anything under LEAST_SECONDS is ignored, because the kernel counts CPU time in coarse ticks. */
static const double MOST_OTHER_LOAD = 0.05, MOST_STEAL = 0.02, LEAST_SECONDS = 0.2;
/* MOST_OTHER_LOAD and MOST_STEAL apply to the time of at most this many CPUs. Otherwise, on a large
 * machine, another program could fill a worker's CPU and still stay under 5% of the total. */
static const int MOST_CPUS_SHARING = 4;
/* Core-to-core latency counts as changed when it moves by this factor; less may be noise. */
static const double LATENCY_STEP = 1.6;
/* A round can count as late only if the submitter's lag exceeds MOST_LAG_SHARE of the mean latency.
 * A pool gets a warning if more than MOST_LATE_ROUNDS of its rounds are late. */
static const double MOST_LAG_SHARE = 0.25, MOST_LATE_ROUNDS = 0.25;

struct lateness {
    int rounds, late;
};

struct fitness {
    /* The number of allowed CPUs, and how many of them a cgroup quota lets the run keep busy. */
    int cpus, usable_cpus;
    struct conditions start;
    guint cases, oversubscribed_cases;
    char *first_oversubscribed;
    /* Maps a pool's name to its struct lateness, on cases whose tasks arrive on a schedule. */
    GHashTable *lateness;
    struct {
        double lowest, highest;
        double floor, ceiling; /* The range of the readings since the latest change. */
        int changes;
        double first_change_ns;
    } latency;
    GHashTable *printed; /* The kinds of warning already printed. */
};

static bool is_oversubscribed(const struct plan_case *plan_case, int cpus)
{
    const struct workload_params *params = &plan_case->setting.params;
    if (workload_task_ns(params) > 0 && workload_work_ns(params) == 0)
        return false; /* Threads that only sleep do not compete for the CPUs. */
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        int threads =
            case_pool->setting.design->abilities & POOL_THREADS ? case_pool_threads(case_pool) : 0;
        /* In fork-join, the caller sleeps or takes a worker's place. */
        int callers = plan_case->traits.topic == TOPIC_FORK_JOIN ? 0 : params->producers;
        if (!case_pool->unsupported && callers + threads > cpus)
            return true;
    }
    return false;
}

struct fitness *fitness_begin(const struct plan *plan, int cpus, struct conditions start)
{
    struct fitness *fitness = g_new(struct fitness, 1);
    *fitness = (struct fitness){
        .cpus = cpus,
        .usable_cpus = (int)fmax(1, fmin(cpus, start.quota.cpus)),
        .start = start,
        .cases = plan->cases->len,
        .lateness = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .latency = {.lowest = NAN, .highest = NAN, .floor = NAN, .ceiling = NAN},
        .printed = g_hash_table_new(g_str_hash, g_str_equal),
    };
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        if (is_oversubscribed(plan_case, fitness->usable_cpus) &&
            fitness->oversubscribed_cases++ == 0)
            fitness->first_oversubscribed = g_strdup(plan_case->name);
    }
    return fitness;
}

void fitness_free(struct fitness *fitness)
{
    g_hash_table_unref(fitness->lateness);
    g_hash_table_unref(fitness->printed);
    g_free(fitness->first_oversubscribed);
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

void fitness_note_row(struct fitness *fitness, const char *name, const struct facts *params,
                      const struct facts *figures)
{
    note_latency(fitness, facts_number(figures, METRIC_CORE_LATENCY_NS),
                 facts_number(figures, METRIC_RUN_ELAPSED_NS));
    double lag_ns = facts_number(figures, METRIC_SUBMIT_LAG_MEAN_NS);
    /* A submitter that is stalled on purpose, or runs tasks for its pool, is bound to be late. */
    if (isnan(lag_ns) || facts_number(params, "stall") > 0 ||
        facts_number(figures, METRIC_TASKS_CALLER_RAN) > 0)
        return;
    struct lateness *lateness = g_hash_table_lookup(fitness->lateness, name);
    if (!lateness) {
        lateness = g_new0(struct lateness, 1);
        g_hash_table_insert(fitness->lateness, g_strdup(name), lateness);
    }
    /* A round is late if the submitter lagged by more than the gap between arrivals, and the lag is
     * a sizeable share of the latency. */
    double gap_ns = 1e9 * facts_number(params, "producers") / facts_number(params, "rate");
    lateness->rounds++;
    lateness->late +=
        lag_ns > gap_ns && lag_ns > MOST_LAG_SHARE * facts_number(figures, METRIC_LATENCY_MEAN_NS);
}

struct report {
    struct fitness *fitness;
    struct facts *readings, *warnings;
    bool aloud;
};

/* Records a warning, replacing any earlier warning of the same kind. */
G_GNUC_PRINTF(3, 4)
static void warn(struct report *report, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    facts_put_text(report->warnings, kind, message);
    if (report->aloud && g_hash_table_add(report->fitness->printed, (char *)kind)) {
        g_autofree char *safe = text_for_terminal(message);
        fprintf(stderr, "poolbench: warning: %s\n", safe);
    }
}

static void judge_build(struct report *report, const struct facts *build)
{
    const char *sanitizers = facts_text(build, "sanitizers");
    const char *flags = facts_text(build, "flags") ? facts_text(build, "flags") : "";
    const char *level = g_strrstr(flags, "-O");
    if ((sanitizers && *sanitizers) || strstr(flags, "-fsanitize"))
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
    facts_put_text(report->readings, "governor", *now->governor ? now->governor : "unknown");
    facts_put_text(report->readings, "turbo",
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
    double cpu_seconds = (now->now - start->now) * report->fitness->cpus;
    if (!(cpu_seconds >= LEAST_SECONDS) || isnan(now->busy))
        return;
    /* The kernel only samples busy time at ticks, and does not always track idle time. Derive the
     * busy time from each counter, and trust the smaller result. */
    double busy = fmin(now->busy - start->busy, cpu_seconds - (now->not_busy - start->not_busy));
    double other = fmax(0, busy - (now->own - start->own));
    double stolen = now->stolen - start->stolen;
    facts_put_number(report->readings, "other_load", other / cpu_seconds);
    facts_put_number(report->readings, "steal", stolen / cpu_seconds);
    double capped_seconds = (now->now - start->now) * MIN(report->fitness->cpus, MOST_CPUS_SHARING);
    if (other > MOST_OTHER_LOAD * capped_seconds && other >= LEAST_SECONDS)
        warn(report, "load",
             "Other programs used %.1f%% of the allowed CPUs during the run. Stop them, or choose "
             "idle CPUs with taskset.",
             100 * other / cpu_seconds);
    if (stolen > MOST_STEAL * capped_seconds && stolen >= LEAST_SECONDS)
        warn(report, "steal",
             "The hypervisor took %.1f%% of the CPUs' time (steal time). Use dedicated cores, or "
             "more rounds.",
             100 * stolen / cpu_seconds);
}

static void judge_quota(struct report *report, const struct conditions *now)
{
    const struct conditions *start = &report->fitness->start;
    double periods = now->quota.throttled_periods - start->quota.throttled_periods;
    double seconds = now->quota.throttled - start->quota.throttled;
    facts_put_number(report->readings, "cpu_quota", now->quota.cpus);
    facts_put_number(report->readings, "throttled_periods", periods);
    facts_put_number(report->readings, "throttled_ns", seconds * 1e9);
    if (periods > 0)
        warn(report, "throttled",
             "The cgroup quota stopped the run %.0f times, for %.2f s in all, and those pauses are "
             "in the figures. Use fewer workers or producers, or a cpuset in place of the quota.",
             periods, seconds);
}

static void judge_oversubscription(struct report *report)
{
    const struct fitness *fitness = report->fitness;
    facts_put_count(report->readings, "oversubscribed_cases", fitness->oversubscribed_cases);
    if (fitness->oversubscribed_cases)
        warn(
            report, "oversubscribed",
            "There are more threads than CPUs (%d) in %u of %u cases, such as %s, so those measure "
            "the kernel's scheduler too. If that is not meant, use fewer workers or producers.",
            fitness->usable_cpus, fitness->oversubscribed_cases, fitness->cases,
            fitness->first_oversubscribed);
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
    facts_put_count(report->readings, "late_submitters", late);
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
    facts_put_number(report->readings, "core_latency_min_ns", fitness->latency.lowest);
    facts_put_number(report->readings, "core_latency_max_ns", fitness->latency.highest);
    facts_put_count(report->readings, "core_latency_changes", changes);
    if (changes)
        warn(
            report, "core-latency",
            "The core-to-core latency changed %d time%s, first after %.1f s, between %.0f and %.0f "
            "ns, and a pool's time can move severalfold with it. Use dedicated cores, or more "
            "rounds.",
            changes, changes == 1 ? "" : "s", fitness->latency.first_change_ns / 1e9,
            fitness->latency.lowest, fitness->latency.highest);
}

void fitness_record(struct fitness *fitness, struct conditions now, struct run_context *context,
                    bool aloud)
{
    facts_clear(&context->fitness);
    struct report report = {fitness, &context->fitness, &context->warnings, aloud};
    judge_build(&report, &context->build);
    judge_frequency(&report, &now);
    judge_quota(&report, &now);
    judge_oversubscription(&report);
    judge_load(&report, &now);
    judge_submitters(&report);
    judge_latency(&report);
}
