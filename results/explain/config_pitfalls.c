#include "results/explain/config_pitfalls.h"

#include "results/base/text.h"
#include "results/base/units.h"
#include "results/stats/overload.h"

#include <math.h>

/* One pool on one case, which has rows and did not fail. */
struct subject {
    const struct result_pool *result;
    const struct setup *setup;
    const struct traits *traits;
    double peak; /* The pool's overload_peak_threads. */
};

struct pitfall {
    double severity; /* Orders the pools that show the same pitfall. */
    /* The evidence, worded to follow the pool's label in a sentence. It is NULL if the pitfall is
     * absent. */
    char *figures;
    const char *label, *case_name; /* find_instances sets these two. */
};

struct pitfall_rule {
    const char *headline, *cure;
    struct pitfall (*find)(struct subject pool); /* The caller frees `figures`. */
};

/* Rejected or caller-run tasks below this share may not affect p99, so they are not reported. */
static const double NOTABLE_SHARE = 0.01;
static const struct pitfall absent = {0};

G_GNUC_PRINTF(2, 3) static struct pitfall found(double severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *figures = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (struct pitfall){severity, .figures = figures};
}

static double median(struct subject pool, const char *metric)
{
    return result_pool_median(pool.result, metric);
}

/* Sums over all the rounds, so that the share matches the note in the table. */
static double share_of_tasks(struct subject pool, const char *key)
{
    return result_pool_total(pool.result, key) /
           result_pool_total(pool.result, METRIC_TASKS_SUBMITTED);
}

/* Returns how long tasks waited for lack of a thread, as a multiple of the service time. The ideal
 * queue's wait is the cap, because the rest of the wait is for wake-ups, which more threads would
 * not shorten. */
static double queueing(struct subject pool)
{
    double wait = median(pool, METRIC_WAIT_MEAN_NS),
           ideal = median(pool, METRIC_IDEAL_WAIT_MEAN_NS);
    if (pool.traits->producers_wait && !(pool.setup->producers > pool.peak))
        return 0;
    if (ideal < wait / 4)
        return 0;
    return fmin(wait, ideal) / median(pool, METRIC_SERVICE_MEAN_NS);
}

static bool queues_before_growing(const struct setup *setup)
{
    return !setup->threads_first && !setup->handoff && setup->max > fmax(setup->core, 1);
}

/* Detects a pool that let tasks queue although it was allowed to start more threads. */
static struct pitfall stayed_small(struct subject pool)
{
    if (!(queues_before_growing(pool.setup) && pool.peak < pool.setup->max))
        return absent;
    g_autofree char *stayed =
        g_strdup_printf("stayed at %.0f thread%s (core=%.0f, max=%.0f)", pool.peak,
                        text_plural(pool.peak), pool.setup->core, pool.setup->max);
    /* A flood or a burst does not record waits. Busy threads are then the evidence that tasks
     * queued. */
    double busy = pool.setup->task_ns / (median(pool, METRIC_REAL_TIME) * pool.peak);
    if (pool.setup->backlog > pool.peak && busy >= 0.5)
        return found(busy, "%s with a backlog of up to %.0f tasks", stayed, pool.setup->backlog);
    double burst = facts_number(&pool.result->settings.params, "size");
    if (burst > pool.peak && busy >= 0.5)
        return found(busy, "%s under bursts of %.0f tasks", stayed, burst);
    double waited = queueing(pool);
    if (!(waited >= 0.5))
        return absent;
    g_autofree char *wait = units_duration(median(pool, METRIC_WAIT_MEAN_NS));
    g_autofree char *service = units_duration(median(pool, METRIC_SERVICE_MEAN_NS));
    return found(waited, "%s while tasks of %s waited %s on average", stayed, service, wait);
}

static struct pitfall max_unreached(struct subject pool)
{
    return pool.setup->unbounded ? stayed_small(pool) : absent;
}

static struct pitfall late_growth(struct subject pool)
{
    /* A queue delays growth noticeably only if it can hold this many tasks for each core thread. */
    const double least_depth = 4;
    /* A mean wait of this many service times shows that the queue really was long. */
    const double least_wait = 2;
    double capacity = facts_number(&pool.result->settings.pool_params, "capacity");
    if (pool.setup->unbounded || !queues_before_growing(pool.setup) ||
        !(capacity >= least_depth * fmax(pool.setup->core, 1)))
        return absent;
    double waited = queueing(pool);
    struct pitfall small = stayed_small(pool);
    g_autofree char *stayed = small.figures;
    if (stayed)
        return found(small.severity, "%s, and has room for %.0f", stayed, capacity);
    /* If the pool is overloaded even after growing, growing sooner would not help. */
    if (!(waited >= least_wait) || overload_of_result(pool.result).backlog_grew)
        return absent;
    g_autofree char *wait = units_duration(median(pool, METRIC_WAIT_MEAN_NS));
    return found(waited,
                 "grew past core=%.0f only with %.0f tasks queued, and tasks waited %s on average",
                 pool.setup->core, capacity, wait);
}

static struct pitfall overloaded(struct subject pool)
{
    struct overload load = overload_of_result(pool.result);
    if (!load.backlog_grew || pool.traits->topic == TOPIC_OVERLOAD)
        return absent;
    g_autofree char *middle = units_duration(median(pool, METRIC_WAIT_P50_NS));
    g_autofree char *tail = units_duration(median(pool, METRIC_WAIT_P99_NS));
    g_autofree char *cause =
        load.utilisation >= 1
            ? g_strdup_printf(
                  "took on %.0f%% of the work that it can do with %.0f thread%s and its CPUs",
                  100 * load.utilisation, pool.peak, text_plural(pool.peak))
            : g_strdup_printf("fell steadily behind, for lack of CPU or through its own overhead, "
                              "though the tasks alone were %.0f%% of its capacity",
                              100 * load.utilisation);
    return found(load.utilisation, "%s, and its waits were %s at the median and %s at p99", cause,
                 middle, tail);
}

static struct pitfall churn(struct subject pool)
{
    /* Report churn only if each thread was replaced several times. A few threads retiring once is
     * normal. */
    const double least_turnover = 3, least_restarts = 8;
    double created = result_pool_long_median(pool.result, METRIC_THREADS_CREATED),
           peak = median(pool, METRIC_THREADS_PEAK);
    double tasks = result_pool_long_median(pool.result, METRIC_TASKS_SUBMITTED);
    bool retires =
        pool.setup->keepalive_ns >= 0 && (pool.setup->core_timeout || !(pool.setup->core >= peak));
    if (!(retires && pool.traits->topic != TOPIC_CREATION && created >= least_turnover * peak &&
          created - peak >= fmax(least_restarts, NOTABLE_SHARE * tasks)))
        return absent;
    g_autofree char *keepalive = units_duration(pool.setup->keepalive_ns);
    g_autofree char *gap = units_duration(pool.setup->gap_ns);
    /* Name the gap only if it exceeds keep-alive. With a shorter gap, a thread retires because
     * other threads keep taking the tasks first. */
    bool has_gap = pool.setup->gap_ns > pool.setup->keepalive_ns;
    return found(created / tasks,
                 "started %.0f threads in a trial of %.0f tasks, with at most %.0f alive at "
                 "once; keepalive is %s%s%s",
                 created, tasks, peak, keepalive, has_gap ? " and the gap is " : "",
                 has_gap ? gap : "");
}

static struct pitfall stalled_submitter(struct subject pool)
{
    const double least_share_of_latency = 0.1;
    double share = share_of_tasks(pool, METRIC_TASKS_CALLER_RAN);
    double lag_ns = median(pool, METRIC_SUBMIT_LAG_MEAN_NS);
    double tail_ns = median(pool, METRIC_SUBMIT_LAG_P99_NS);
    double part = lag_ns / median(pool, METRIC_LATENCY_MEAN_NS);
    /* Blame caller-runs only if the submitter's tasks were long enough to explain its lateness. */
    double most_busy_ns =
        median(pool, METRIC_TASKS_CALLER_RAN) * median(pool, METRIC_SERVICE_MAX_NS);
    if (!(pool.setup->caller_runs && share >= NOTABLE_SHARE && part >= least_share_of_latency &&
          most_busy_ns >= tail_ns))
        return absent;
    g_autofree char *lag = units_duration(lag_ns);
    g_autofree char *tail = units_duration(tail_ns);
    return found(part,
                 "ran %.3g%% of its tasks on the submitter, which was then %s late on "
                 "average (%.0f%% of the mean latency) and %s at p99",
                 100 * share, lag, 100 * part, tail);
}

static struct pitfall handoff_rejected(struct subject pool)
{
    double callers = pool.traits->producers_wait ? pool.setup->producers : pool.setup->clients;
    double rejected = result_pool_total(pool.result, METRIC_TASKS_REJECTED);
    if (!(pool.setup->handoff && callers <= pool.setup->max && !(pool.setup->subtasks > 0) &&
          rejected > 0))
        return absent;
    return found(share_of_tasks(pool, METRIC_TASKS_REJECTED),
                 "rejected %.0f of %.0f tasks, with max=%.0f and never more than %.0f "
                 "outstanding",
                 rejected, result_pool_total(pool.result, METRIC_TASKS_SUBMITTED), pool.setup->max,
                 callers);
}

static struct pitfall rejections_hide_latency(struct subject pool)
{
    double share = share_of_tasks(pool, METRIC_TASKS_REJECTED);
    double tail_ns = median(pool, METRIC_LATENCY_P99_NS);
    /* handoff_rejected reports the rejections that a hand-off explains, so do not repeat them. */
    g_autofree char *explained = handoff_rejected(pool).figures;
    if (!(share >= NOTABLE_SHARE && tail_ns >= 0) || explained ||
        pool.traits->topic == TOPIC_OVERLOAD)
        return absent;
    g_autofree char *tail = units_duration(tail_ns);
    return found(share, "rejected %.3g%% of its tasks, and its p99 of %s counts only the rest",
                 fmin(100 * share, 99.9), tail);
}

static struct pitfall many_threads(struct subject pool)
{
    const double least_threads = 200, least_growth = 4;
    /* The cases of creation and rejection fill the pool on purpose. */
    if (pool.traits->topic == TOPIC_CREATION || pool.traits->topic == TOPIC_REJECTION ||
        !(pool.peak >= least_threads && pool.peak >= least_growth * pool.setup->core))
        return absent;
    return found(pool.peak, "had %.0f threads at once (core=%.0f, max=%.0f)", pool.peak,
                 pool.setup->core, pool.setup->max);
}

static const struct pitfall_rule pitfall_rules[] = {
    {"The pool never reached max, because its queue is unbounded.",
     "Raise core, set grow=threads-first, or bound the queue with capacity.", max_unreached},
    {"A large queue delays growth, because the pool grows past core only when its queue is full.",
     "Raise core, set grow=threads-first, or lower capacity.", late_growth},
    {"The load exceeds capacity, so the latency depends on how long the trial ran.",
     "Lower rate, raise workers if the tasks block or CPUs are free, or give a deadline to compare "
     "the pools by their tasks on time.",
     overloaded},
    {"Threads churn, because keep-alive is shorter than the gaps between a thread's tasks.",
     "Raise keepalive, or keep the threads with core and core-timeout=no.", churn},
    {"Caller-runs stalled the submitter, which feeds no worker while it runs a task.",
     "Set reject=block, or raise capacity or max.", stalled_submitter},
    {"The latency looks good only because tasks were rejected.",
     "To serve them, raise max or capacity, or set reject=block.", rejections_hide_latency},
    {"The pool grew to very many threads.",
     "Lower max, and give the other tasks a queue: queue=linked with grow=threads-first.",
     many_threads},
    {"A hand-off rejected a caller although a worker was free: one that has answered is not yet "
     "waiting for the next task.",
     "Give the pool a small queue (queue=array and capacity), or set reject=block.",
     handoff_rejected},
};

static void clear_pitfall(void *pitfall)
{
    g_free(((struct pitfall *)pitfall)->figures);
}

static int worst_first(const void *left, const void *right)
{
    const struct pitfall *a = left, *b = right;
    return (a->severity < b->severity) - (a->severity > b->severity);
}

/* Returns a struct pitfall for each pool and case that shows the rule's pitfall, worst first. */
static GArray *find_instances(const struct result_set *set, const struct pitfall_rule *rule)
{
    GArray *instances = g_array_new(FALSE, FALSE, sizeof(struct pitfall));
    g_array_set_clear_func(instances, clear_pitfall);
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *each = result_case_at(set, i);
        for (guint j = 0; j < each->results->len; j++) {
            const struct result_pool *result = result_pool_at(each, j);
            struct subject pool = {result, &result->setup, &each->traits,
                                   overload_peak_threads(result)};
            struct pitfall pitfall = result->failure.status ? absent : rule->find(pool);
            pitfall.label = result->label;
            pitfall.case_name = each->name;
            if (pitfall.figures)
                g_array_append_val(instances, pitfall);
        }
    }
    g_array_sort(instances, worst_first);
    return instances;
}

/* Names the instances after all[0]. A pool is named once, even if it shows the pitfall in many
 * cases. */
static void append_others(GString *text, const struct pitfall *all, guint total)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) others = text_list_new();
    for (guint i = 1; i < total; i++) {
        const char *label = all[i].label;
        if (text_list_has(named, label))
            continue;
        g_ptr_array_add(named, (char *)label);
        guint count = 0;
        for (guint j = i; j < total; j++)
            count += g_str_equal(all[j].label, label);
        if (count > 1)
            text_list_addf(others, "%s in %u %scases", label, count,
                           g_str_equal(label, all[0].label) ? "more " : "");
        else if (all[i].case_name == all[0].case_name)
            text_list_addf(others, "%s there", label);
        else
            text_list_addf(others, "%s on %s", label, all[i].case_name);
    }
    g_autofree char *list = text_list_join(others);
    if (others->len)
        text_append_words(text, "The same goes for %s.", list);
}

GPtrArray *pitfalls_write(const struct analysis *analysis)
{
    GPtrArray *paragraphs = text_list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pitfall_rules) && !analysis->set->imported; i++) {
        g_autoptr(GArray) instances = find_instances(analysis->set, &pitfall_rules[i]);
        if (instances->len == 0)
            continue;
        const struct pitfall *worst = &g_array_index(instances, struct pitfall, 0);
        GString *text = g_string_new(pitfall_rules[i].headline);
        text_append_words(text, "%s %s, %s %s.", analysis->old ? "In the new run, on" : "On",
                          worst->case_name, worst->label, worst->figures);
        append_others(text, worst, instances->len);
        text_append_words(text, "%s", pitfall_rules[i].cure);
        text_move_to_list(text, paragraphs);
    }
    return paragraphs;
}
