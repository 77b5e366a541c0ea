#include "harness/tune/target_text.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/model/metrics.h"
#include "workloads/tasks/value.h"

#include <string.h>

enum { LONGEST_TARGET = 2048 };

#define EXAMPLE "'latency_p99_ns<50ms,tasks_rejected=0'"

/* These metrics are the result file's own bookkeeping, and say nothing about a pool. */
static const char *const bookkeeping[] = {
    METRIC_THREADS,
    METRIC_REPETITIONS,
    METRIC_REPETITION_INDEX,
    METRIC_FAMILY_INDEX,
    METRIC_RUN_ELAPSED_NS,
    METRIC_PER_FAMILY_INSTANCE_INDEX,
    NULL,
};

/* Only the workload knows the class names in its mix, so accept any class name here. */
static bool is_class_latency(const char *name)
{
    g_autofree char *class_name = metric_class_name(name);
    if (!class_name || !*class_name || strlen(name) >= TARGET_NAME_BYTES)
        return false;
    const char *of_all_tasks = name + strlen("class_") + strlen(class_name) + strlen("_");
    return metric_find(of_all_tasks) != NULL;
}

static bool check_metric(const char *name, GError **error)
{
    if (g_strv_contains(bookkeeping, name))
        return input_error(
            error, "%s is not a measurement of the pool; use one such as threads_peak", name);
    if (metric_find(name) || is_class_latency(name))
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct metric *metric = metrics; metric->name; metric++)
        if (!g_strv_contains(bookkeeping, metric->name))
            g_ptr_array_add(names, (char *)metric->name);
    g_ptr_array_add(names, NULL);
    return suggest_choice("metric", name, (const char *const *)names->pdata, error) >= 0;
}

static bool parse_limit(const struct metric *metric, const char *text, struct clause *clause,
                        GError **error)
{
    union {
        int64_t ns;
        size_t bytes;
        double number;
    } limit = {0};
    clause->is_share = g_str_has_suffix(text, "%") && metric_divisor(metric->name);
    /* Parse a count as KEY_RATE, the only key type that accepts any plain number. */
    struct key key = {.name = "limit", .type = KEY_RATE, .max = 1e15};
    if (clause->is_share)
        key = (struct key){.name = "limit", .type = KEY_PERCENT, .max = 1};
    else if (metric->unit != METRIC_COUNT)
        key.type = metric->unit == METRIC_NS ? KEY_DURATION : KEY_BYTES;
    if (!value_parse(&key, text, &limit, key.type == KEY_RATE ? NULL : error))
        return key.type == KEY_RATE &&
               input_error(error, "'%.40s' is no count; write a number such as 8%s", text,
                           metric_divisor(metric->name) ? ", or a share such as 0.1%" : "");
    clause->limit = key.type == KEY_DURATION ? (double)limit.ns
                    : key.type == KEY_BYTES  ? (double)limit.bytes
                                             : limit.number;
    return true;
}

static bool check_sense(const struct metric *metric, const struct clause *clause, GError **error)
{
    if (clause_is_on_time(clause) && (!clause->is_share || clause->relation <= TARGET_EQUAL))
        return input_error(error,
                           "ask for at least a share of the tasks, as in 'tasks_on_time>99%%'");
    if (clause->relation == TARGET_ABOVE && clause->is_share && clause->limit == 1)
        return input_error(error, "no share is above 100%%; write >= in place of >");
    if (clause->relation == TARGET_EQUAL && clause->limit > 0 &&
        (metric->unit != METRIC_COUNT || clause->is_share))
        return input_error(error, "no measurement is exactly that; write < in place of =");
    if (clause->relation == TARGET_BELOW && clause->limit == 0)
        return input_error(error, "nothing is below 0; write = in place of <");
    if (clause->relation > TARGET_EQUAL && metric->goal == METRIC_LOWER)
        return input_error(error, "less of this is better; write < in place of >");
    return true;
}

static bool parse_clause(const char *text, struct clause *clause, GError **error)
{
    size_t name_length = strcspn(text, "<=>");
    size_t sign_length = strspn(text + name_length, "<=>");
    g_autofree char *name = g_strstrip(g_ascii_strdown(text, (gssize)name_length));
    g_autofree char *sign = g_strndup(text + name_length, sign_length);
    g_autofree char *limit = g_strstrip(g_strdup(text + name_length + sign_length));
    int relation =
        suggest_choice("sign", strcmp(sign, "==") == 0 ? "=" : sign, target_relations, NULL);
    if (relation < 0 || !*name || !*limit)
        return input_error(error,
                           "write a metric, one of < <= = >= >, and a limit, as in " EXAMPLE
                           "; keep the quotes, or the shell takes the <, and write decimals with a "
                           "point");
    if (!check_metric(name, error))
        return false;
    struct metric metric = metric_describe(name);
    g_strlcpy(clause->metric, name, sizeof clause->metric);
    clause->relation = relation;
    return parse_limit(&metric, limit, clause, error) && check_sense(&metric, clause, error);
}

/* Whether the target already stops a pool from winning by rejecting tasks. A limit on
 * tasks_rejected does. So does a clause on lateness, since a rejected task is not on time, unless
 * the target also limits a duration, which dropping the slowest tasks would improve.
 */
static bool accounts_for_rejections(const struct target *target)
{
    bool limits_duration = false;
    for (int i = 0; i < target->count; i++) {
        const char *metric = target->clauses[i].metric;
        if (strcmp(metric, METRIC_TASKS_REJECTED) == 0)
            return true;
        limits_duration |=
            metric_describe(metric).unit == METRIC_NS && !metric_counts_lateness(metric);
    }
    return target_counts_lateness(target) && !limits_duration;
}

bool target_parse(const char *text, struct target *target, GError **error)
{
    *target = (struct target){0};
    if (strlen(text) > LONGEST_TARGET)
        return input_error(error, "--target: it is longer than the limit of %d bytes",
                           LONGEST_TARGET);
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "≤", "<=", 0);
    g_string_replace(plain, "≥", ">=", 0);
    g_auto(GStrv) pieces = g_strsplit_set(plain->str, ",;", -1);
    /* Check for decimal commas first, or the "1" of "1,5ms" would be blamed for having no unit. */
    for (char **piece = pieces; *piece; piece++)
        if (piece != pieces && g_ascii_isdigit(**piece))
            return input_error(error,
                               "--target %.80s: a comma ends a clause; write decimals with "
                               "a point, and no separator for thousands",
                               text);
    for (char **piece = pieces; *piece; piece++) {
        if (!*g_strstrip(*piece))
            continue;
        if (target->count == TARGET_MAX_CLAUSES)
            return input_error(error, "--target: more than the limit of %d clauses; use fewer",
                               TARGET_MAX_CLAUSES);
        struct clause *clause = &target->clauses[target->count++];
        if (!parse_clause(*piece, clause, error)) {
            g_prefix_error(error, "--target %.80s: ", *piece);
            return false;
        }
    }
    if (target->count == 0)
        return input_error(error, "tune needs a target; add one such as --target " EXAMPLE);
    if (!accounts_for_rejections(target)) {
        struct clause *implied = &target->clauses[target->count++];
        *implied = (struct clause){.relation = TARGET_EQUAL, .implied = true};
        g_strlcpy(implied->metric, METRIC_TASKS_REJECTED, sizeof implied->metric);
    }
    return true;
}
