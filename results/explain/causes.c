#include "results/explain/causes.h"

#include "results/analysis/meanings.h"
#include "results/base/units.h"

#include <math.h>
#include <string.h>

enum { MOST_EVENTS = 3 };
/* A difference is named if one side has this many times the other's count, and if it could account
 * for this share of an operation's time. */
static const double LEAST_FACTOR = 1.5, LEAST_SHARE = 0.01;
static const double LEAST_MEMORY = 4 << 20;

/* The costs are rough, in ns. They only put the differences in order, and are never shown. */
static const struct event {
    const char *key, *verb;
    double cost;
} explained[] =
    {
        {"main_lock_acquisitions", "takes mainLock", 20},
        {"main_lock_contended", "finds mainLock held", 100},
        {"queue_lock_acquisitions", "takes a queue lock", 20},
        {"queue_lock_contended", "finds a queue lock held", 100},
        {"cas_retries", "retries a CAS", 50},
        {"parks", "parks", 2000},
        {"wakeups", "wakes a thread", 1000},
        {"allocations", "allocates", 20},
        {"steals", "steals", 100},
        {"cycles", NULL, 0}, /* They restate the time. */
        {"instructions", "runs an instruction", 0.3},
        {"cache_misses", "misses the cache", 30},
        {"branch_misses", "mispredicts a branch", 5},
},
  switches[] = {
      {METRIC_CONTEXT_SWITCHES_VOLUNTARY, "goes to sleep", 2000},
      {METRIC_CONTEXT_SWITCHES_INVOLUNTARY, "is preempted", 2000},
};
static const double OTHER_COST = 20, THREAD_COST = 20000;

struct cause {
    double weight;
    char *text;
};

struct pair {
    const struct compared_pool *pools[2];
    const char *operation;
    double least_weight;
    int higher;     /* The side whose figure is shown to be higher, or -1. */
    GArray *causes; /* Of struct cause. */
};

static double median(const struct pair *pair, int side, const char *metric)
{
    struct quartiles summary = result_pool_quartiles(pair->pools[side]->result, metric);
    return summary.count ? summary.median : NAN;
}

/* The side that has clearly more, or -1. */
static int larger_side(const double values[2])
{
    for (int side = 0; side < 2; side++)
        if (values[side] > 0 && values[side] >= LEAST_FACTOR * values[!side])
            return side;
    return -1;
}

/* What the quicker pool does more of is no reason for its win. */
static bool is_against_verdict(const struct pair *pair, int side_with_more)
{
    return pair->higher == !side_with_more;
}

static char *format_times(double count)
{
    if (count <= 0)
        return g_strdup("never");
    if (count < 1e-5)
        return g_strdup("almost never");
    int decimals = MAX(0, 1 - (int)floor(log10(count * 1.005)));
    return g_strdup_printf("%.*f times", decimals, count);
}

static void weigh_event(struct pair *pair, const char *verb, double cost, const double each[2])
{
    int more = larger_side(each);
    double weight = cost * fabs(each[0] - each[1]);
    if (more < 0 || !(weight > pair->least_weight) || is_against_verdict(pair, more))
        return;
    g_autofree char *often = format_times(each[more]);
    g_autofree char *seldom = format_times(each[!more]);
    struct cause cause = {
        weight, g_strdup_printf("%s %s %s per %s, %s %s", pair->pools[more]->label, verb, often,
                                pair->operation, pair->pools[!more]->label, seldom)};
    g_array_append_val(pair->causes, cause);
}

static void weigh_explained(struct pair *pair, const struct facts *first,
                            const struct facts *second)
{
    for (const struct fact *count = first->items; count < first->items + first->count; count++) {
        g_autofree char *counts = g_strconcat("counts ", count->key, NULL);
        struct event event = {count->key, counts, OTHER_COST};
        for (size_t i = 0; i < G_N_ELEMENTS(explained); i++)
            event = strcmp(explained[i].key, count->key) == 0 ? explained[i] : event;
        weigh_event(pair, event.verb, event.cost,
                    (double[]){count->number, facts_number(second, count->key)});
    }
}

static char *contrast(const struct pair *pair, const char *verb, const char *noun,
                      char *(*format)(double), const double values[2])
{
    int more = values[1] > values[0];
    g_autofree char *large = format(values[more]);
    g_autofree char *small = format(values[!more]);
    return g_strdup_printf("%s %s %s %s, %s %s", pair->pools[more]->label, verb, large, noun,
                           pair->pools[!more]->label, small);
}

static void weigh_rows(struct pair *pair, bool parks_are_counted)
{
    double operations[2] = {median(pair, 0, METRIC_ITERATIONS), median(pair, 1, METRIC_ITERATIONS)};
    for (size_t i = parks_are_counted; i < G_N_ELEMENTS(switches); i++)
        weigh_event(pair, switches[i].verb, switches[i].cost,
                    (double[]){median(pair, 0, switches[i].key) / operations[0],
                               median(pair, 1, switches[i].key) / operations[1]});
    double threads[2] = {median(pair, 0, METRIC_THREADS_CREATED),
                         median(pair, 1, METRIC_THREADS_CREATED)};
    int more = larger_side(threads);
    if (more < 0)
        return;
    double weight = THREAD_COST * fabs(threads[0] - threads[1]) / operations[more];
    if (weight > pair->least_weight && !is_against_verdict(pair, more)) {
        const char *noun = threads[more] == 1 ? "thread" : "threads";
        struct cause cause = {weight, contrast(pair, "starts", noun, units_count, threads)};
        g_array_append_val(pair->causes, cause);
    }
}

/* CPU time and memory. CPU time is left out if it only follows the wall time. */
static void add_resources(const struct pair *pair, GPtrArray *texts)
{
    double cpu[2], busy[2], memory[2];
    for (int side = 0; side < 2; side++) {
        cpu[side] = median(pair, side, METRIC_CPU_TIME_PER_TASK_NS);
        busy[side] = cpu[side] / median(pair, side, METRIC_REAL_TIME);
        memory[side] = median(pair, side, METRIC_PEAK_RSS_BYTES);
    }
    const struct compared_pool *one = pair->pools[0], *other = pair->pools[1];
    bool same_meaning = meanings_former(one->set, one->result, METRIC_CPU_TIME_PER_TASK_NS) ==
                        meanings_former(other->set, other->result, METRIC_CPU_TIME_PER_TASK_NS);
    if (same_meaning && larger_side(cpu) >= 0 && larger_side(cpu) == larger_side(busy))
        g_ptr_array_add(
            texts, contrast(pair, is_against_verdict(pair, larger_side(cpu)) ? "pays with" : "uses",
                            "of CPU per task", units_duration, cpu));
    if (larger_side(memory) >= 0 && fabs(memory[0] - memory[1]) >= LEAST_MEMORY)
        g_ptr_array_add(texts, contrast(pair, "peaks at", "of memory", units_bytes, memory));
}

static int heaviest_first(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

static const char *operation_of(const struct compared_pool *pool)
{
    const struct traits *traits = &pool->owner->traits;
    if (pool->result->explained.operation)
        return pool->result->explained.operation;
    return traits->topic == TOPIC_CREATION ? "operation" : traits->unit;
}

char *causes_describe(const struct compared_pool *pool)
{
    const struct compared_pool *baseline = pool->against;
    if (!baseline || isnan(pool->verdict.ratio))
        return g_strdup("");
    const struct facts *ours = &pool->result->explained.per_operation;
    const struct facts *theirs = &baseline->result->explained.per_operation;
    bool both_explained = ours->count && theirs->count;
    bool differs = pool->verdict.kind == VERDICT_LOWER || pool->verdict.kind == VERDICT_HIGHER;
    if (!differs && !both_explained)
        return g_strdup("");

    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
    struct pair pair = {{pool, baseline},
                        operation_of(pool),
                        0,
                        differs ? pool->verdict.kind == VERDICT_LOWER : -1,
                        causes};
    pair.least_weight =
        LEAST_SHARE * fmax(median(&pair, 0, METRIC_REAL_TIME), median(&pair, 1, METRIC_REAL_TIME));
    if (both_explained)
        weigh_explained(&pair, ours, theirs);
    if (differs)
        weigh_rows(&pair, !isnan(facts_number(ours, "parks") + facts_number(theirs, "parks")));
    g_array_sort(causes, heaviest_first);

    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < causes->len; i++)
        g_ptr_array_add(texts, g_array_index(causes, struct cause, i).text);
    g_ptr_array_set_size(texts, MIN((int)texts->len, MOST_EVENTS));
    if (differs)
        add_resources(&pair, texts);
    g_ptr_array_add(texts, NULL);
    return g_strjoinv("; ", (char **)texts->pdata);
}
