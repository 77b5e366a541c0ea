#include "results/analysis/task_size.h"

#include "results/analysis/derived.h"
#include "results/analysis/fairness.h"
#include "results/analysis/sweeps.h"
#include "results/base/text.h"

#include <math.h>

static double excess(const struct cost_pair *cost, double margin)
{
    return cost->higher - (1 + margin) * cost->lower;
}

struct crossover task_size_crossover(const struct cost_pair *costs, size_t count, double margin)
{
    if (count < 2)
        return (struct crossover){CROSSOVER_NEVER, NAN};
    size_t first_under = count;
    while (first_under > 0 && excess(&costs[first_under - 1], margin) < 0)
        first_under--;
    if (first_under == count)
        return (struct crossover){CROSSOVER_NEVER, costs[count - 1].work};
    if (first_under == 0)
        return (struct crossover){CROSSOVER_ALWAYS, costs[0].work};

    /* A task's cost is a fixed overhead plus its work, so interpolate linearly. */
    const struct cost_pair *over = &costs[first_under - 1], *under = &costs[first_under];
    double share = excess(over, margin) / (excess(over, margin) - excess(under, margin));
    double work = over->work + share * (under->work - over->work);
    /* Round to two significant digits, since the value is only interpolated. */
    double last_digit = work > 0 ? pow(10, floor(log10(work)) - 1) : 1;
    return (struct crossover){CROSSOVER_WITHIN, round(work / last_digit) * last_digit};
}

/* Returns NULL unless the pool has a time for the case and did not have an easier job. */
static const struct compared_pool *timed_pool(const struct compared_case *by_time,
                                              const char *label)
{
    const struct compared_pool *pool = compared_case_find(by_time, label);
    bool counts = pool && pool->value.count &&
                  (pool->standing == STANDING_SERIAL ||
                   !fairness_had_easier_job(pool, NULL, by_time->metric));
    return counts ? pool : NULL;
}

static void add_cost(GArray *costs, struct cost_pair cost)
{
    if (isfinite(cost.higher) && isfinite(cost.lower))
        g_array_append_val(costs, cost);
}

static struct crossover cross(const GArray *costs, double margin)
{
    return task_size_crossover((const struct cost_pair *)costs->data, costs->len, margin);
}

static void measure(struct task_sizes *sizes)
{
    g_autoptr(GArray) against_ideal = g_array_new(FALSE, FALSE, sizeof(struct cost_pair));
    g_autoptr(GArray) against_creating = g_array_new(FALSE, FALSE, sizeof(struct cost_pair));
    struct verdict first = verdict_none, last = verdict_none;
    for (guint i = 0; i < sizes->sweep->len; i++) {
        const struct compared_case *each = compared_case_at(sizes->sweep, i);
        const struct compared_case *by_time = each->views[VIEW_TIME];
        const struct compared_pool *pool = timed_pool(by_time, sizes->label);
        const struct compared_pool *creating = timed_pool(by_time, sizes->creating);
        if (!pool)
            continue;
        double work = pool->result->setup.work_ns, time = pool->value.median;
        double cpus = derived_task_cpus(pool);
        add_cost(against_ideal, (struct cost_pair){work, time, derived_work_ns(pool) / cpus});
        if (!creating || creating == pool || pool->standing == STANDING_SERIAL)
            continue;
        last = compared_case_verdict(by_time, creating, pool);
        first = against_creating->len ? first : last;
        add_cost(against_creating, (struct cost_pair){work, last.ratio * time, time});
        sizes->creating_has_more_cpus |= derived_task_cpus(creating) > cpus;
    }
    sizes->half_efficient = cross(against_ideal, 1 / 0.5 - 1);
    sizes->mostly_efficient = cross(against_ideal, 1 / 0.9 - 1);
    sizes->creation = cross(against_creating, TASK_SIZE_CREATION_MARGIN);
    const double limit = 1 + TASK_SIZE_CREATION_MARGIN;
    bool starts_over = first.low > limit, starts_under = first.high <= limit;
    sizes->creation_is_shown =
        sizes->creation.found == CROSSOVER_NEVER
            ? last.low > limit
            : last.high <= limit &&
                  (sizes->creation.found == CROSSOVER_WITHIN ? starts_over : starts_under);
}

/* Returns the label of the sweep's first pool that starts a thread for each task, or NULL. */
static const char *find_creating(const GPtrArray *sweep)
{
    for (guint i = 0; i < sweep->len; i++) {
        const struct compared_case *each = compared_case_at(sweep, i);
        for (size_t j = 0; j < each->pool_count; j++)
            if (each->pools[j].result->setup.thread_per_task)
                return each->pools[j].label;
    }
    return NULL;
}

static void clear_sizes(void *sizes)
{
    g_ptr_array_unref(((struct task_sizes *)sizes)->sweep);
}

GArray *task_sizes_find(const GPtrArray *cases)
{
    g_autoptr(GPtrArray) floods = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++) {
        const struct compared_case *each = compared_case_at(cases, i);
        if (each->source->traits.topic == TOPIC_THROUGHPUT && !isnan(sweeps_value(each, "work")))
            g_ptr_array_add(floods, (void *)each);
    }
    g_autoptr(GPtrArray) sweeps = sweeps_longest_first(floods, "work");
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct task_sizes));
    g_array_set_clear_func(all, clear_sizes);
    for (guint i = 0; i < sweeps->len; i++) {
        GPtrArray *sweep = sweeps_at(sweeps, i);
        g_autoptr(GPtrArray) labels = compared_labels(sweep);
        for (guint j = 0; j < labels->len; j++) {
            struct task_sizes sizes = {g_ptr_array_ref(sweep), text_list_at(labels, j),
                                       .creating = find_creating(sweep)};
            measure(&sizes);
            g_array_append_val(all, sizes);
        }
    }

    return all;
}
