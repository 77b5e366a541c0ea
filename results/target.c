#include "results/target.h"

#include "results/derived.h"
#include "results/json_fields.h"
#include "results/metrics.h"

#include <string.h>

const char *const target_relations[] = {"<", "<=", "=", ">=", ">", NULL};

bool clause_holds(const struct clause *clause, double value)
{
    switch (clause->relation) {
    case TARGET_BELOW:
        return value < clause->limit;
    case TARGET_AT_MOST:
        return value <= clause->limit;
    case TARGET_AT_LEAST:
        return value >= clause->limit;
    case TARGET_ABOVE:
        return value > clause->limit;
    default:
        return value == clause->limit;
    }
}

bool clause_is_absolute(const struct clause *clause)
{
    bool is_count = !clause->is_share && metric_divisor(clause->metric);
    return clause->relation == TARGET_EQUAL ||
           (clause->relation == TARGET_AT_MOST && clause->limit == 0) ||
           (is_count && clause->relation < TARGET_EQUAL && !clause_holds(clause, 1));
}

double clause_margin(const struct clause *clause, double value)
{
    if (clause_is_absolute(clause) || clause->limit == 0)
        return NAN;
    return (clause->relation < TARGET_EQUAL ? 1 : -1) * (1 - value / clause->limit);
}

char *clause_format(const struct clause *clause, double value)
{
    if (isnan(value))
        return g_strdup("-");
    return clause->is_share ? g_strdup_printf("%.3g%%", 100 * value)
                            : metric_format(metric_describe(clause->metric).unit, value);
}

char *clause_text(const struct clause *clause)
{
    g_autofree char *limit = clause_format(clause, clause->limit);
    return g_strdup_printf("%s %s %s", clause->metric, target_relations[clause->relation], limit);
}

double target_percentile(const struct target *target)
{
    double highest = 0;
    for (int i = 0; i < target->count; i++)
        highest = fmax(highest, metric_percentile(target->clauses[i].metric));
    return highest;
}

static double least_tasks_for(double percentile)
{
    if (percentile == 0)
        return 0;
    double one_beyond = round(100 / (100 - percentile));
    int beyond = 1;
    while (!derived_percentile_is_backed(beyond * one_beyond, percentile))
        beyond++;
    return beyond * one_beyond;
}

double target_least_tasks(const struct target *target)
{
    return least_tasks_for(target_percentile(target));
}

/* A class of a mix has only its own tasks, and subtasks are not timed. */
static double samples_of(json_object *row, const char *metric)
{
    const char *end = g_str_has_prefix(metric, "class_") ? g_strrstr(metric, "_latency_") : NULL;
    g_autofree char *key = end ? g_strdup_printf("%.*s_tasks", (int)(end - metric), metric) : NULL;
    return key ? field_number(row, key)
               : fmin(field_number(row, "tasks_timed"), field_number(row, "tasks_completed"));
}

bool target_forbids_rejections(const struct target *target)
{
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        if (strcmp(clause->metric, "tasks_rejected") == 0 && clause_is_absolute(clause) &&
            clause_holds(clause, 0))
            return true;
    }
    return false;
}

/* A backlog that grows steadily spreads the waits evenly from nothing to the longest, so that p99
 * is twice the median; a settled queue has an exponential tail, where it is six times or more. This
 * finds the overload that service times do not show: that of the pool's own cost, or of the CPUs.
 * A queue that sheds tasks can have such waits too, but it has stopped growing. */
static bool waits_form_a_ramp(json_object *row, double schedule_ns)
{
    const double least_tail = 1.5, most_tail = 3;
    const double least_tasks = 200, least_services = 10, least_share_of_schedule = 0.01;
    double median = field_number(row, "wait_p50_ns");
    double tail = field_number(row, "wait_p99_ns") / median;
    return field_number(row, "tasks_rejected") == 0 && tail > least_tail && tail < most_tail &&
           field_number(row, "tasks_completed") >= least_tasks &&
           !(derived_number(row, "/params/stall") > 0) &&
           median > least_services * field_number(row, "service_mean_ns") &&
           median > least_share_of_schedule * schedule_ns;
}

struct reading target_read(const struct target *target, json_object *row, int most_threads)
{
    double submitted = field_number(row, "tasks_submitted");
    struct reading reading = {
        .threads = fmin(field_number(row, "threads_peak"), most_threads),
        .cpu_ns = field_number(row, "cpu_time_per_task_ns"),
        .completed = field_number(row, "tasks_completed"),
        .rejected_share = field_number(row, "tasks_rejected") / submitted,
    };
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        reading.values[i] = field_number(row, clause->metric);
        if (clause->is_share)
            reading.values[i] /= field_number(row, metric_divisor(clause->metric));
        double samples = samples_of(row, clause->metric);
        double needed = least_tasks_for(metric_percentile(clause->metric));
        if (samples < needed) {
            reading.samples = samples;
            reading.samples_needed = needed;
        }
    }
    /* Only a steady rate stands for traffic that goes on after the trial has ended. */
    double per_ns = derived_number(row, "/params/rate") / 1e9;
    if (!(per_ns > 0))
        return reading;
    double servers = reading.threads;
    if (field_number(row, "tasks_caller_ran") > 0 || servers == 0)
        servers += derived_number(row, "/params/producers");
    reading.utilisation =
        per_ns * (1 - reading.rejected_share) * field_number(row, "service_mean_ns") / servers;
    /* A pool that sheds what it cannot take stays at 1, give or take the sampling. */
    reading.backlog_grew = (reading.utilisation >= 1 && reading.rejected_share == 0) ||
                           reading.utilisation >= 1 + 3 / sqrt(reading.completed) ||
                           waits_form_a_ramp(row, submitted / per_ns);
    return reading;
}

bool target_is_met(const struct target *target, const struct reading *reading)
{
    bool met = !reading->backlog_grew;
    for (int i = 0; i < target->count; i++)
        met &= clause_holds(&target->clauses[i], reading->values[i]);
    return met;
}

static double clause_distance(const struct clause *clause, double value,
                              const struct reading *reading)
{
    if (!isnan(clause_margin(clause, value)))
        return clause->relation < TARGET_EQUAL ? value / clause->limit : clause->limit / value;
    if (clause_holds(clause, value))
        return 0;
    /* Nothing is a multiple of zero, so 1% of the tasks stands for twice the limit. */
    double excess = fabs(value - clause->limit);
    if (!clause->is_share && g_str_has_prefix(clause->metric, "tasks_"))
        excess /= fmax(1, reading->completed);
    return 1 + 100 * excess;
}

double target_distance(const struct target *target, const struct reading *reading)
{
    double worst = 0;
    for (int i = 0; i < target->count; i++)
        worst = fmax(worst, clause_distance(&target->clauses[i], reading->values[i], reading));
    return worst;
}
