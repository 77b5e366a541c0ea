#include "harness/simulate/target.h"

#include "results/model/metrics.h"
#include "results/stats/overload.h"

#include <math.h>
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
           (clause->relation == TARGET_AT_LEAST && clause->is_share && clause->limit == 1) ||
           (is_count && clause->relation < TARGET_EQUAL && !clause_holds(clause, 1));
}

bool clause_is_on_time(const struct clause *clause)
{
    return strcmp(clause->metric, METRIC_TASKS_ON_TIME) == 0;
}

double clause_margin(const struct clause *clause, double value)
{
    if (clause_is_absolute(clause) || clause_is_on_time(clause) || clause->limit == 0)
        return NAN;
    return (clause->relation < TARGET_EQUAL ? 1 : -1) * (1 - value / clause->limit);
}

char *clause_format(const struct clause *clause, double value)
{
    if (isnan(value))
        return g_strdup("-");
    if (!clause->is_share)
        return value == 0 ? g_strdup("0")
                          : metric_format(metric_describe(clause->metric).unit, value);
    /* Near 100%, show three digits of the shortfall, or 99.96% would print as 100%. */
    int digits = value > 0.9 && value < 1 ? 3 - (int)ceil(log10(1 - value)) : 3;
    return g_strdup_printf("%.*g%%", digits, 100 * value);
}

char *clause_text(const struct clause *clause)
{
    g_autofree char *limit = clause_format(clause, clause->limit);
    return g_strdup_printf("%s %s %s", clause->metric, target_relations[clause->relation], limit);
}

double target_percentile(const struct target *target)
{
    double highest = 0;
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        highest = fmax(highest, clause_is_on_time(clause) && clause->limit < 1
                                    ? 100 * clause->limit
                                    : metric_percentile(clause->metric));
    }
    return highest;
}

static double least_tasks_for(double percentile)
{
    if (percentile == 0)
        return 0;
    double one_beyond = round(100 / (100 - percentile));
    int beyond = 1;
    while (!metric_percentile_is_backed(beyond * one_beyond, percentile))
        beyond++;
    return beyond * one_beyond;
}

double target_least_tasks(const struct target *target)
{
    return least_tasks_for(target_percentile(target));
}

bool target_forbids_rejections(const struct target *target)
{
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        if (strcmp(clause->metric, METRIC_TASKS_REJECTED) == 0 && clause_is_absolute(clause) &&
            clause_holds(clause, 0))
            return true;
    }
    return false;
}

bool target_counts_lateness(const struct target *target)
{
    for (int i = 0; i < target->count; i++)
        if (metric_counts_lateness(target->clauses[i].metric))
            return true;
    return false;
}

static double figure_of_row(const void *figures, const char *key)
{
    return facts_number(figures, key);
}

struct reading target_read(const struct target *target, const struct facts *figures,
                           const struct setup *setup, int most_threads)
{
    double submitted = facts_number(figures, METRIC_TASKS_SUBMITTED);
    struct reading reading = {
        .threads = fmin(facts_number(figures, METRIC_THREADS_PEAK), most_threads),
        .cpu_ns = facts_number(figures, METRIC_CPU_TIME_PER_TASK_NS),
        .completed = facts_number(figures, METRIC_TASKS_COMPLETED),
        .rejected_share = facts_number(figures, METRIC_TASKS_REJECTED) / submitted,
    };
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        reading.values[i] = facts_number(figures, clause->metric);
        if (clause->is_share)
            reading.values[i] /= facts_number(figures, metric_divisor(clause->metric));
        g_autoptr(GString) service = g_string_new(clause->metric);
        bool is_latency = g_str_has_prefix(clause->metric, "latency_");
        g_string_replace(service, "latency_", "service_", 1);
        reading.without_wait[i] = is_latency ? facts_number(figures, service->str) : NAN;
        g_autofree char *counted_by = metric_sample_key(clause->metric);
        double samples = facts_number(figures, counted_by);
        double needed = least_tasks_for(metric_percentile(clause->metric));
        if (samples < needed) {
            reading.samples = samples;
            reading.samples_needed = needed;
        }
    }
    struct overload overload = overload_judge(setup, reading.threads, figure_of_row, figures);
    reading.utilisation = overload.utilisation;
    reading.backlog_grew = overload.backlog_grew;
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
    if (clause_is_on_time(clause) && clause->limit < 1)
        return (1 - value) / (1 - clause->limit);
    if (!isnan(clause_margin(clause, value)))
        return clause->relation < TARGET_EQUAL ? value / clause->limit : clause->limit / value;
    if (clause_holds(clause, value))
        return 0;
    /* A limit such as tasks_rejected=0 cannot be divided by. Instead, the distance starts at 1 and
     * grows by 1 for each 1% of the tasks that exceed the limit. */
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
