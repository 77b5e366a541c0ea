#include "results/explain/likely_causes.h"

#include "results/analysis/sweeps.h"
#include "results/base/units.h"

#include <math.h>

/* An event is a possible cause only if it happens this many times as often in the slower pool. */
static const double LEAST_FACTOR = 1.5;
/* The slower pool must also have this many more events per operation, so that rare events are
 * ignored. */
static const double LEAST_COUNT = 0.05;
/* The extra events must also be able to explain this share of the difference in time. */
static const double LEAST_SHARE = 0.25;

/* The events that can be causes. `cost` is a rough upper bound on one event's time in ns. The cost
 * only decides whether the event could explain a difference, and is never shown. If several events
 * could each explain the whole difference, the earliest in this table is named first. */
static const struct known_event {
    const char *key, *verb, *noun;
    double cost;
} known_events[] = {
    {METRIC_THREADS_CREATED, "starts a thread", "Thread starts", 50000},
    {METRIC_MAIN_LOCK_ACQUISITIONS, "takes mainLock", "mainLock acquisitions", 100},
    {METRIC_MAIN_LOCK_HELD_NS, "holds mainLock", "Time in mainLock", 1},
    {METRIC_MAIN_LOCK_WAITED_NS, "waits for mainLock", "Time waiting for mainLock", 1},
    {METRIC_MAIN_LOCK_CONTENDED, "finds mainLock held", "Waits for mainLock", 10000},
    {METRIC_QUEUE_LOCK_ACQUISITIONS, "takes a queue lock", "Queue lock acquisitions", 50},
    {METRIC_QUEUE_LOCK_CONTENDED, "finds a queue lock held", "Waits for a queue lock", 500},
    {METRIC_CAS_RETRIES, "retries a CAS", "CAS retries", 200},
    {METRIC_WAKEUPS, "wakes a thread", "Wake-ups", 5000},
    {METRIC_ALLOCATIONS, "allocates", "Allocations", 40},
    {METRIC_STEALS, "steals", "Steals", 200},
    {METRIC_CACHE_MISSES, "misses the cache", "Cache misses", 100},
    {METRIC_BRANCH_MISSES, "mispredicts a branch", "Branch misses", 10},
    {METRIC_INSTRUCTIONS, "runs an instruction", "Instructions", 0.3},
    {METRIC_CONTEXT_SWITCHES_VOLUNTARY, "goes to sleep", "Sleeps", 10000},
    {METRIC_CONTEXT_SWITCHES_INVOLUNTARY, "is preempted", "Preemptions", 10000},
    /* These two are never reported as causes. Cycles only restate the time, and a costly park is
     * already counted as a sleep. */
    {METRIC_CYCLES, NULL, NULL, 0},
    {METRIC_PARKS, NULL, NULL, 0},
};
/* The cost in ns that is assumed for an event that a plug-in defines. */
static const double OTHER_COST = 100;

double cause_count(const struct compared_pool *pool, const char *key)
{
    const struct result_pool *result = pool->result;
    if (facts_find(&result->explained.per_operation, key))
        return facts_number(&result->explained.per_operation, key);
    if (!g_str_equal(key, METRIC_THREADS_CREATED))
        return quartiles_median(compared_figure(result, key));
    /* The count of threads includes the warm-up, so cap it at one thread per task. */
    double each =
        result_pool_long_median(result, key) / result_pool_long_median(result, METRIC_ITERATIONS);
    return pool->owner->traits.topic == TOPIC_CREATION ? NAN : each > 1 ? 1 : each;
}

static void add_if_likely(GArray *causes, const struct compared_pool *slower,
                          const struct compared_pool *faster, struct known_event event,
                          double difference_ns)
{
    double more = cause_count(slower, event.key), fewer = cause_count(faster, event.key);
    double weight = fmin(event.cost * (more - fewer), difference_ns);
    struct cause cause = {event.key, event.verb, event.noun, slower, faster, weight};
    if (more >= LEAST_FACTOR * fewer && more - fewer >= LEAST_COUNT && weight > 0 &&
        weight >= LEAST_SHARE * difference_ns)
        g_array_append_val(causes, cause);
}

static bool is_known(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_events); i++)
        if (g_str_equal(known_events[i].key, key))
            return true;
    return false;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Returns the events that could explain why `slower` takes difference_ns longer than `faster`. */
static GArray *causes_between(const struct compared_pool *slower,
                              const struct compared_pool *faster, double difference_ns)
{
    GArray *causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
    for (size_t i = 0; i < G_N_ELEMENTS(known_events); i++)
        add_if_likely(causes, slower, faster, known_events[i], difference_ns);
    const struct facts *counts = &slower->result->explained.per_operation;
    for (size_t i = 0; i < counts->count; i++) {
        const char *key = counts->items[i].key;
        g_autofree char *verb = g_strconcat("counts ", key, NULL);
        if (!is_known(key))
            add_if_likely(causes, slower, faster,
                          (struct known_event){key, g_intern_string(verb), key, OTHER_COST},
                          difference_ns);
    }
    g_array_sort(causes, heaviest_first);
    return causes;
}

GArray *causes_find(const struct compared_case *each, const struct compared_pool *pool,
                    const struct compared_pool *rival)
{
    struct verdict verdict = compared_case_verdict(each, pool, rival);
    if (!verdict_differs(verdict) || each->metric.unit != METRIC_NS)
        return g_array_new(FALSE, FALSE, sizeof(struct cause));
    bool is_slower = verdict.kind == VERDICT_HIGHER;
    const struct compared_pool *faster = is_slower ? rival : pool;
    return causes_between(is_slower ? pool : rival, faster,
                          faster->value.median * (fmax(verdict.ratio, 1 / verdict.ratio) - 1));
}

/* Says how often the event happens in one operation of the pool, such as "once" or "for 15 us". */
static char *format_times(const struct compared_pool *pool, const char *key)
{
    double count = cause_count(pool, key);
    g_autofree char *duration = units_duration(count);
    if (metric_describe(key).unit == METRIC_NS && count > 0)
        return g_strconcat("for ", duration, NULL);
    if (count < 0.005)
        return g_strdup(count > 0 ? "almost never" : "never");
    if (fabs(count - 1) < 0.05)
        return g_strdup("once");
    return g_strdup_printf("%.*f times", count < 0.995 ? 2 : count < 9.95 ? 1 : 0, count);
}

char *causes_describe(const struct compared_case *each, const struct compared_pool *pool,
                      const struct compared_pool *rival, guint most)
{
    g_autoptr(GArray) causes = causes_find(each, pool, rival);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(causes->len, most); i++) {
        struct cause cause = g_array_index(causes, struct cause, i);
        g_autofree char *often = format_times(cause.slower, cause.key);
        g_autofree char *seldom = format_times(cause.faster, cause.key);
        const char *unit = each->source->traits.unit;
        g_string_append_printf(text, "%s%s %s %s per %s, and %s %s", i ? "; " : "",
                               cause.slower->label, cause.verb, often, unit ? unit : "operation",
                               cause.faster->label, seldom);
    }
    return g_string_free(text, FALSE);
}

void causes_append_likeliest(GString *text, const struct compared_case *each,
                             const struct compared_pool *pool, const struct compared_pool *rival)
{
    g_autofree char *cause = causes_describe(each, pool, rival, 1);
    if (*cause)
        g_string_append_printf(text, " The likely cause: %s.", cause);
}

void causes_append_scaling_limit(GString *text, const struct compared_pool *large,
                                 const struct compared_pool *small, const char *key)
{
    double many = sweeps_value(large->each, key), few = sweeps_value(small->each, key);
    /* The threads run in parallel, so the events must explain the extra time summed over all
     * threads. */
    g_autoptr(GArray) causes =
        causes_between(large, small, many * large->value.median - few * small->value.median);
    if (causes->len == 0)
        return;
    struct cause cause = g_array_index(causes, struct cause, 0);
    g_autofree char *often = format_times(large, cause.key);
    g_autofree char *seldom = format_times(small, cause.key);
    g_string_append_printf(text, " The likely cause: it %s %s per %s with %g %s, and %s with %g.",
                           cause.verb, often, large->owner->traits.unit, many, key, seldom, few);
}
