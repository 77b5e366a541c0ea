#include "results/analysis/fairness.h"

#include "results/base/units.h"
#include "results/stats/overload.h"

#include <math.h>
#include <string.h>

/* Rejected or caller-run tasks below this share change a figure by much less than the usual
 * margin. */
static const double MATERIAL_SHARE = 0.01;

/* Returns the share of the tasks whose removal could change this metric. The share is far smaller
 * for a high percentile than for a mean. */
static double material_share(const char *metric)
{
    if (g_str_has_suffix(metric, "_max_ns"))
        return 0;
    return fmin(MATERIAL_SHARE, (1 - metric_percentile(metric) / 100) / 2);
}

/* Returns the total of `count` divided by the total of `per`, or 0 if `per` has no positive
 * total. */
static double quotient(const struct result_pool *result, const char *count, const char *per)
{
    double total = result_pool_total(result, per);
    return total > 0 ? result_pool_total(result, count) / total : 0;
}

void fairness_describe(struct compared_pool *pool)
{
    const struct result_pool *result = pool->result;
    pool->shares =
        (struct task_shares){quotient(result, METRIC_TASKS_REJECTED, METRIC_TASKS_SUBMITTED),
                             quotient(result, METRIC_TASKS_CALLER_RAN, METRIC_TASKS_SUBMITTED),
                             quotient(result, METRIC_TASKS_COMPLETED, METRIC_ITERATIONS)};
    pool->overloaded = !result->failure.status && overload_of_result(result).backlog_grew;
    pool->on_stand_in = result_pool_total(result, METRIC_STAND_IN) > 0;
    if (pool->owner->traits.topic == TOPIC_REJECTION && result->rounds && !result->failure.status)
        pool->policy = pool->shares.caller_ran > 0.5 ? "caller-runs" : result->setup.reject;
}

bool fairness_depends_on_length(const struct compared_pool *pool, const char *metric)
{
    if (!pool->overloaded || !metric_counts_lateness(metric))
        return pool->overloaded;
    /* Two kinds of overloaded pool keep their goodput however long the trial runs. One is an
     * unbounded LIFO pool: it serves the newest task first, so the backlog delays nothing. The
     * other already rejects tasks, so its queue is at its limit, and still finishes nearly all the
     * accepted tasks on time. */
    const double nearly_all = 0.9;
    const struct result_pool *result = pool->result;
    return !(result->setup.lifo && result->setup.unbounded) &&
           !(pool->shares.rejected > 0 &&
             quotient(result, METRIC_TASKS_ON_TIME, METRIC_TASKS_TIMED) >= nearly_all);
}

static struct task_shares shares_of(const struct compared_pool *pool)
{
    return pool ? pool->shares : (struct task_shares){0};
}

static char *less_work(const struct compared_pool *pool, const struct compared_pool *rival,
                       double material)
{
    double ours = pool->shares.rejected, theirs = shares_of(rival).rejected;
    double done = (1 - ours) / (1 - theirs);
    /* Rejecting a task also loses the subtasks that it would have submitted. */
    if (shares_of(rival).completed > 0)
        done = fmin(done, pool->shares.completed / shares_of(rival).completed);
    if (ours <= theirs || done >= 1 - material)
        return NULL;
    if (!rival)
        return g_strdup_printf("%s rejected %.3g%% of its tasks", pool->label, 100 * ours);
    return g_strdup_printf("%s rejected %.3g%% of its tasks, and ran %.4g%% as many as %s",
                           pool->label, 100 * ours, 100 * done, rival->label);
}

static char *extra_cpu(const struct compared_pool *pool, const struct compared_pool *rival,
                       double material)
{
    double ours = pool->shares.caller_ran, theirs = shares_of(rival).caller_ran;
    if (pool->result->setup.asks_caller_to_run || ours - theirs <= material)
        return NULL;
    if (!rival)
        return g_strdup_printf("the submitter ran %.3g%% of the tasks for %s", 100 * ours,
                               pool->label);
    return g_strdup_printf("the submitter ran %.3g%% of the tasks for %s, and %.3g%% for %s",
                           100 * ours, pool->label, 100 * theirs, rival->label);
}

char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric)
{
    if (metric.goal == METRIC_NEITHER || pool->owner->traits.topic == TOPIC_REJECTION)
        return NULL;
    if (fairness_depends_on_length(pool, metric.name))
        return g_strdup_printf("the queue of %s grew without limit", pool->label);
    double material = material_share(metric.name);
    /* Rejecting tasks gives no advantage if the metric counts them. The same goes for running tasks
     * on the submitter. */
    bool counts_rejections =
        strcmp(metric.name, METRIC_TASKS_REJECTED) == 0 || metric_counts_lateness(metric.name);
    char *how = counts_rejections ? NULL : less_work(pool, rival, material);
    if (!how && strcmp(metric.name, METRIC_TASKS_CALLER_RAN) != 0)
        how = extra_cpu(pool, rival, material);
    return how;
}

/* Describes why the two figures measure different things. Returns NULL if they measure the same. */
static char *find_different_meaning(const struct compared_pool *pool,
                                    const struct compared_pool *baseline)
{
    if (g_strcmp0(pool->policy, baseline->policy) != 0)
        return g_strdup_printf("%s rejects by %s, and %s by %s", pool->label, pool->policy,
                               baseline->label, baseline->policy);
    if (g_strcmp0(pool->former_meaning, baseline->former_meaning) != 0)
        return g_strconcat(
            "the files differ in format: ",
            baseline->former_meaning ? baseline->former_meaning : pool->former_meaning, NULL);
    const char *file = pool->result->setup.trace_file;
    const char *before = facts_text(&baseline->set->run->traces, file);
    const char *after = facts_text(&pool->set->run->traces, file);
    if (before && after && strcmp(before, after) != 0)
        return g_strdup_printf("the runs replayed different tasks from %s", file);
    return NULL;
}

void fairness_check(struct compared_pool *pool, struct metric metric)
{
    struct verdict *verdict = &pool->verdict;
    g_autofree char *mismatch = find_different_meaning(pool, pool->against);
    g_autofree char *ours = fairness_advantage(pool, pool->against, metric);
    g_autofree char *theirs = fairness_advantage(pool->against, pool, metric);
    if (!mismatch && !ours && !theirs)
        return;
    const char *why = mismatch ? mismatch : ours ? ours : theirs;
    int sign = verdict_sign(verdict->kind, metric.goal);
    pool->mismatch_helps = mismatch || ours;
    verdict->withheld |= mismatch || (ours && sign >= 0) || (theirs && sign <= 0);
    g_autofree char *ratio = units_ratio(verdict->ratio);
    g_free(pool->mismatch);
    pool->mismatch =
        g_strdup_printf("%sx, %s %s", ratio, verdict->withheld ? "but" : "although", why);
    if (verdict->withheld) {
        verdict->kind = VERDICT_INCONCLUSIVE;
        verdict->more_rounds = NAN;
    }
}

bool fairness_had_easier_job(const struct compared_pool *pool, const struct compared_pool *rival,
                             struct metric metric)
{
    g_autofree char *how = fairness_advantage(pool, rival, metric);
    enum topic topic = pool->owner->traits.topic;
    if (how || topic == TOPIC_REJECTION || topic == TOPIC_FORK_JOIN ||
        strcmp(metric.name, METRIC_TASKS_CALLER_RAN) == 0)
        return how != NULL;
    return pool->shares.caller_ran - shares_of(rival).caller_ran > material_share(metric.name);
}

/* The control jobs do not detect every kind of drift, so always allow at least this factor. */
#define LEAST_DRIFT 1.03
/* The drift factor to assume if none was measured. Identical runs have given intervals that missed
 * 1 by a factor of up to 1.67. */
#define DRIFT_WITHOUT_CONTROLS 1.7

static double factor(double a, double b)
{
    return a > 0 && b > 0 ? fmax(a / b, b / a) : NAN;
}

static double change_of(const struct compared_pool *old, const struct compared_pool *now,
                        const char *metric)
{
    return factor(result_pool_median(old->result, metric), result_pool_median(now->result, metric));
}

/* Returns the drift as a factor of 1 or more. Drift is measured by the control jobs, which are
 * fixed jobs timed before each round. Returns 1 if the metric is not a time or a rate, and NAN if
 * the files have no controls that apply. */
static double drift_between(const struct compared_pool *old, const struct compared_pool *now,
                            struct metric metric)
{
    static const char *const controls[] = {METRIC_CONTROL_COMPUTE_NS, METRIC_CONTROL_LOCK_NS,
                                           METRIC_CONTROL_THREAD_NS};
    if (metric.unit != METRIC_NS && !g_str_has_suffix(metric.name, "_per_second"))
        return 1;
    /* If only one run timed its trials in slices, the control jobs cannot measure the effect, so
     * the drift is unknown. */
    if (result_pool_was_sliced(old->result) != result_pool_was_sliced(now->result))
        return NAN;
    double drift = LEAST_DRIFT;
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        double change = change_of(old, now, controls[i]);
        if (isnan(change))
            return NAN;
        drift = fmax(drift, change);
    }
    /* The calibration sets the size of every task, so a change in it counts as drift. */
    drift = fmax(drift, factor(facts_number(&old->set->run->calibration, "work_steps_per_us"),
                               facts_number(&now->set->run->calibration, "work_steps_per_us")));
    /* Core-to-core latency can change severalfold when a virtual CPU migrates. That latency makes
     * up only a part of any figure, so cap its effect. */
    double latency = change_of(old, now, METRIC_CORE_LATENCY_NS);
    return isnan(latency) ? drift : fmax(drift, fmin(latency, DRIFT_WITHOUT_CONTROLS));
}

void fairness_allow_for_drift(struct compared_pool *pool, struct metric metric, double margin)
{
    struct verdict *verdict = &pool->verdict;
    double drift = drift_between(pool->against, pool, metric);
    if (drift == 1 || isnan(verdict->low))
        return;
    if (!isnan(drift)) {
        verdict->low /= drift;
        verdict->high *= drift;
        verdict->kind = verdict_judge(verdict->low, verdict->high, margin);
    } else if (verdict->low <= DRIFT_WITHOUT_CONTROLS &&
               verdict->high >= 1 / DRIFT_WITHOUT_CONTROLS) {
        g_autofree char *ratio = units_ratio(verdict->ratio);
        pool->mismatch =
            g_strdup_printf("%sx, but the machine's drift can reach %gx, and no control shows it",
                            ratio, DRIFT_WITHOUT_CONTROLS);
        verdict->withheld = true;
        verdict->kind = VERDICT_INCONCLUSIVE;
    }
}
