#include "results/explain/config_pitfalls.h"

#include "results/base/units.h"
#include "results/stats/overload.h"

#include <math.h>

struct pitfall {
    double severity; /* Orders the pools that show the same pitfall. */
    /* This text follows the pool's label in a sentence. It is NULL if the pitfall is absent. */
    char *figures;
};

struct pitfall_rule {
    const char *headline;
    const char *cure;
    /* Called only for a pool that has rows and did not fail. The caller frees `figures` with
     * g_free. */
    struct pitfall (*find)(const struct result_pool *result, const struct result_case *owner);
};

/* Rejected or caller-run tasks below this share may not affect p99, so they are not reported. */
static const double NOTABLE_SHARE = 0.01;
static const struct pitfall absent = {0, NULL};

/* The share is taken over all the rounds, so that it matches the note in the table. */
static double share_of_tasks(const struct result_pool *result, const char *key)
{
    return result_pool_total(result, key) / result_pool_total(result, METRIC_TASKS_SUBMITTED);
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

/* Returns how long tasks waited for lack of a thread, as a multiple of the service time. The ideal
 * queue separates this from the wait for a wake-up, which more threads would not shorten. */
static double queueing(const struct result_pool *result, const struct result_case *owner)
{
    double wait = result_pool_median(result, METRIC_WAIT_MEAN_NS),
           ideal = result_pool_median(result, METRIC_IDEAL_WAIT_MEAN_NS);
    if (owner->traits.producers_wait && !(result->setup.producers > overload_peak_threads(result)))
        return 0;
    if (ideal < wait / 4)
        return 0;
    return fmin(wait, ideal) / result_pool_median(result, METRIC_SERVICE_MEAN_NS);
}

static bool queues_before_growing(const struct setup *setup)
{
    return !setup->threads_first && !setup->handoff && setup->max > fmax(setup->core, 1);
}

/* Detects a pool that let tasks queue although it was allowed to start more threads. */
static struct pitfall stayed_small(const struct result_pool *result,
                                   const struct result_case *owner)
{
    const struct setup *setup = &result->setup;
    double peak = overload_peak_threads(result);
    if (!(queues_before_growing(setup) && peak < setup->max))
        return absent;
    g_autofree char *stayed = g_strdup_printf("stayed at %.0f thread%s (core=%.0f, max=%.0f)", peak,
                                              plural(peak), setup->core, setup->max);
    /* A flood or a burst times no waits, but busy threads show that its tasks queued. */
    double busy = setup->task_ns / (result_pool_median(result, METRIC_REAL_TIME) * peak);
    if (setup->backlog > peak && busy >= 0.5)
        return (struct pitfall){
            busy, g_strdup_printf("%s with a backlog of up to %.0f tasks", stayed, setup->backlog)};
    double burst = facts_number(&result->settings.params, "size");
    if (burst > peak && busy >= 0.5)
        return (struct pitfall){busy,
                                g_strdup_printf("%s under bursts of %.0f tasks", stayed, burst)};
    double waited = queueing(result, owner);
    if (!(waited >= 0.5))
        return absent;
    g_autofree char *wait = units_duration(result_pool_median(result, METRIC_WAIT_MEAN_NS));
    g_autofree char *service = units_duration(result_pool_median(result, METRIC_SERVICE_MEAN_NS));
    return (struct pitfall){waited, g_strdup_printf("%s while tasks of %s waited %s on average",
                                                    stayed, service, wait)};
}

static struct pitfall max_unreached(const struct result_pool *result,
                                    const struct result_case *owner)
{
    return result->setup.unbounded ? stayed_small(result, owner) : absent;
}

static struct pitfall late_growth(const struct result_pool *result, const struct result_case *owner)
{
    /* A full queue must hold this many tasks for each core thread, or it delays growth little. */
    const double least_depth = 4;
    /* A mean wait of this many service times shows that the queue really was long. */
    const double least_wait = 2;
    const struct setup *setup = &result->setup;
    double capacity = facts_number(&result->settings.pool_params, "capacity");
    if (setup->unbounded || !queues_before_growing(setup) ||
        !(capacity >= least_depth * fmax(setup->core, 1)))
        return absent;
    double waited = queueing(result, owner);
    struct pitfall small = stayed_small(result, owner);
    g_autofree char *stayed = small.figures;
    if (stayed)
        return (struct pitfall){small.severity,
                                g_strdup_printf("%s, and has room for %.0f", stayed, capacity)};
    /* The pool did not stay small. If it is overloaded even so, growing sooner would not help. */
    if (!(waited >= least_wait) || overload_of_result(result).backlog_grew)
        return absent;
    g_autofree char *wait = units_duration(result_pool_median(result, METRIC_WAIT_MEAN_NS));
    return (struct pitfall){
        waited,
        g_strdup_printf(
            "grew past core=%.0f only with %.0f tasks queued, and tasks waited %s on average",
            setup->core, capacity, wait)};
}

static struct pitfall overloaded(const struct result_pool *result, const struct result_case *owner)
{
    double peak = overload_peak_threads(result);
    struct overload load = overload_of_result(result);
    if (!load.backlog_grew || owner->traits.topic == TOPIC_OVERLOAD)
        return absent;
    g_autofree char *middle = units_duration(result_pool_median(result, METRIC_WAIT_P50_NS));
    g_autofree char *tail = units_duration(result_pool_median(result, METRIC_WAIT_P99_NS));
    g_autofree char *cause =
        load.utilisation >= 1
            ? g_strdup_printf(
                  "took on %.0f%% of the work that it can do with %.0f thread%s and its CPUs",
                  100 * load.utilisation, peak, plural(peak))
            : g_strdup_printf("fell steadily behind, for lack of CPU or through its own overhead, "
                              "though the tasks alone were %.0f%% of its capacity",
                              100 * load.utilisation);
    return (struct pitfall){load.utilisation,
                            g_strdup_printf("%s, and its waits were %s at the median and %s at p99",
                                            cause, middle, tail)};
}

static struct pitfall churn(const struct result_pool *result, const struct result_case *owner)
{
    /* Report churn only if each thread was replaced several times. A few threads retiring once is
     * normal. */
    const double least_turnover = 3, least_restarts = 8;
    const struct setup *setup = &result->setup;
    double created = result_pool_long_median(result, METRIC_THREADS_CREATED),
           peak = result_pool_median(result, METRIC_THREADS_PEAK);
    double tasks = result_pool_long_median(result, METRIC_TASKS_SUBMITTED);
    bool retires = setup->keepalive_ns >= 0 && (setup->core_timeout || !(setup->core >= peak));
    if (!(retires && owner->traits.topic != TOPIC_CREATION && created >= least_turnover * peak &&
          created - peak >= fmax(least_restarts, NOTABLE_SHARE * tasks)))
        return absent;
    g_autofree char *keepalive = units_duration(setup->keepalive_ns);
    g_autofree char *gap = units_duration(setup->gap_ns);
    /* Name the gap only if it exceeds keep-alive. With a shorter gap, a thread retires because
     * other threads keep taking the tasks first. */
    bool has_gap = setup->gap_ns > setup->keepalive_ns;
    return (struct pitfall){
        created / tasks,
        g_strdup_printf("started %.0f threads in a trial of %.0f tasks, with at most %.0f alive at "
                        "once; keepalive is %s%s%s",
                        created, tasks, peak, keepalive, has_gap ? " and the gap is " : "",
                        has_gap ? gap : "")};
}

static struct pitfall stalled_submitter(const struct result_pool *result,
                                        const struct result_case *owner)
{
    (void)owner;
    const double least_share_of_latency = 0.1;
    double share = share_of_tasks(result, METRIC_TASKS_CALLER_RAN);
    double lag_ns = result_pool_median(result, METRIC_SUBMIT_LAG_MEAN_NS);
    double tail_ns = result_pool_median(result, METRIC_SUBMIT_LAG_P99_NS);
    double part = lag_ns / result_pool_median(result, METRIC_LATENCY_MEAN_NS);
    /* Blame caller-runs only if the submitter's tasks were long enough to explain its lateness. */
    double most_busy_ns = result_pool_median(result, METRIC_TASKS_CALLER_RAN) *
                          result_pool_median(result, METRIC_SERVICE_MAX_NS);
    if (!(result->setup.caller_runs && share >= NOTABLE_SHARE && part >= least_share_of_latency &&
          most_busy_ns >= tail_ns))
        return absent;
    g_autofree char *lag = units_duration(lag_ns);
    g_autofree char *tail = units_duration(tail_ns);
    return (struct pitfall){
        part, g_strdup_printf("ran %.3g%% of its tasks on the submitter, which was then %s late on "
                              "average (%.0f%% of the mean latency) and %s at p99",
                              100 * share, lag, 100 * part, tail)};
}

static struct pitfall lone_caller(const struct result_pool *result, const struct result_case *owner)
{
    const struct setup *setup = &result->setup;
    double callers = owner->traits.producers_wait ? setup->producers : setup->clients;
    double rejected = result_pool_total(result, METRIC_TASKS_REJECTED);
    if (!(setup->handoff && callers <= setup->max && !(setup->subtasks > 0) && rejected > 0))
        return absent;
    return (struct pitfall){
        share_of_tasks(result, METRIC_TASKS_REJECTED),
        g_strdup_printf("rejected %.0f of %.0f tasks, with max=%.0f and never more than %.0f "
                        "outstanding",
                        rejected, result_pool_total(result, METRIC_TASKS_SUBMITTED), setup->max,
                        callers)};
}

static struct pitfall flattered(const struct result_pool *result, const struct result_case *owner)
{
    double share = share_of_tasks(result, METRIC_TASKS_REJECTED);
    double tail_ns = result_pool_median(result, METRIC_LATENCY_P99_NS);
    /* lone_caller reports the rejections that a hand-off explains, so do not repeat them. */
    g_autofree char *explained = lone_caller(result, owner).figures;
    if (!(share >= NOTABLE_SHARE && tail_ns >= 0) || explained ||
        owner->traits.topic == TOPIC_OVERLOAD)
        return absent;
    g_autofree char *tail = units_duration(tail_ns);
    return (struct pitfall){
        share,
        g_strdup_printf("rejected %.3g%% of its tasks, and its p99 of %s counts only the rest",
                        fmin(100 * share, 99.9), tail)};
}

static struct pitfall many_threads(const struct result_pool *result,
                                   const struct result_case *owner)
{
    const double least_threads = 200, least_growth = 4;
    const struct setup *setup = &result->setup;
    double peak = overload_peak_threads(result);
    /* The cases of creation and rejection fill the pool on purpose. */
    if (owner->traits.topic == TOPIC_CREATION || owner->traits.topic == TOPIC_REJECTION ||
        !(peak >= least_threads && peak >= least_growth * setup->core))
        return absent;
    return (struct pitfall){peak, g_strdup_printf("had %.0f threads at once (core=%.0f, max=%.0f)",
                                                  peak, setup->core, setup->max)};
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
     "To serve them, raise max or capacity, or set reject=block.", flattered},
    {"The pool grew to very many threads.",
     "Lower max, and give the other tasks a queue: queue=linked with grow=threads-first.",
     many_threads},
    {"A hand-off rejected a caller although a worker was free: one that has answered is not yet "
     "waiting for the next task.",
     "Give the pool a small queue (queue=array and capacity), or set reject=block.", lone_caller},
    {.headline = NULL},
};

/* One pool on one case that shows a pitfall. */
struct instance {
    const char *pool, *where;
    struct pitfall pitfall;
};

static void instance_clear(void *instance)
{
    g_free(((struct instance *)instance)->pitfall.figures);
}

static GArray *find_instances(const struct result_set *set, const struct pitfall_rule *rule)
{
    GArray *instances = g_array_new(FALSE, FALSE, sizeof(struct instance));
    g_array_set_clear_func(instances, instance_clear);
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *each = result_case_at(set, i);
        for (guint j = 0; j < each->results->len; j++) {
            const struct result_pool *result = result_pool_at(each, j);
            if (result->failure.status)
                continue;
            struct instance instance = {result->label, each->name, rule->find(result, each)};
            if (instance.pitfall.figures)
                g_array_append_val(instances, instance);
        }
    }
    return instances;
}

static int worst_first(const void *left, const void *right)
{
    double a = ((const struct instance *)left)->pitfall.severity;
    double b = ((const struct instance *)right)->pitfall.severity;
    return (a < b) - (a > b);
}

/* Names each pool once, however many cases of a sweep it shows the pitfall in. */
static void append_others(GString *text, const GArray *instances)
{
    const struct instance *all = (const struct instance *)instances->data;
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 1; i < instances->len; i++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, all[i].pool));
        g_hash_table_insert(counts, (void *)all[i].pool, GUINT_TO_POINTER(count + 1));
        if (count == 0)
            g_ptr_array_add(firsts, (void *)&all[i]);
    }
    for (guint i = 0; i < firsts->len; i++) {
        const struct instance *first = firsts->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, first->pool));
        const char *joint = i + 1 == firsts->len ? " and " : ", ";
        g_string_append_printf(text, "%s%s ", i == 0 ? " The same goes for " : joint, first->pool);
        if (count > 1)
            g_string_append_printf(text, "in %u %scases", count,
                                   g_str_equal(first->pool, all[0].pool) ? "more " : "");
        else if (first->where == all[0].where)
            g_string_append(text, "there");
        else
            g_string_append_printf(text, "on %s", first->where);
    }
    if (firsts->len)
        g_string_append_c(text, '.');
}

GPtrArray *pitfalls_write(const struct analysis *analysis)
{
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_free);
    if (analysis->set->imported)
        return paragraphs;
    for (const struct pitfall_rule *rule = pitfall_rules; rule->headline; rule++) {
        g_autoptr(GArray) instances = find_instances(analysis->set, rule);
        if (instances->len == 0)
            continue;
        g_array_sort(instances, worst_first);
        const struct instance *worst = &g_array_index(instances, struct instance, 0);
        GString *text = g_string_new(rule->headline);
        g_string_append_printf(text, " %s %s, %s %s.", analysis->old ? "In the new run, on" : "On",
                               worst->where, worst->pool, worst->pitfall.figures);
        append_others(text, instances);
        g_string_append_printf(text, " %s", rule->cure);
        g_ptr_array_add(paragraphs, g_string_free(text, FALSE));
    }
    return paragraphs;
}
