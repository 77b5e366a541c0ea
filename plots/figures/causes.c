/* What the pools did differently, in the case of each workload where a difference is largest. */
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"

#include <math.h>

static const struct pool_column columns[] = {
    {{"CPU time per task", UNIT_DURATION}, METRIC_CPU_TIME_PER_TASK_NS, NULL},
    {{"Sleeps per operation", UNIT_COUNT}, METRIC_CONTEXT_SWITCHES_VOLUNTARY, NULL},
    {{"Preemptions per operation", UNIT_COUNT}, METRIC_CONTEXT_SWITCHES_INVOLUNTARY, NULL},
    {{0}, NULL, NULL},
};

static double distance(const struct compared_pool *pool)
{
    return pool ? fabs(log(pool->verdict.ratio)) : -1;
}

/* The pool with the largest difference that has a cause to suggest, or NULL. */
static const struct compared_pool *most_different(const struct source *source,
                                                  const struct source_case *each)
{
    if (!each)
        return NULL;
    g_autoptr(GArray) pools = source_shown_pools(source, each);
    const struct compared_pool *found = NULL;
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = g_array_index(pools, struct shown_pool, i).pool;
        if (*pool->causes && distance(pool) > distance(found))
            found = pool;
    }
    return found;
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->cases->len; i++) {
        struct source_case *each = source->cases->pdata[i];
        const struct source_case *best = g_hash_table_lookup(chosen, each->first->id.workload);
        if (distance(most_different(source, each)) > distance(most_different(source, best)))
            g_hash_table_insert(chosen, (char *)each->first->id.workload, each);
    }
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (g_hash_table_lookup(chosen, each->first->id.workload) != each)
            continue;
        struct chart *chart = pool_columns_add(charts, figure->title, source, each, columns);
        chart_add_finding(chart, "Behind the largest difference from the baseline: %s.",
                          most_different(source, each)->causes);
    }
}

const struct figure figure_causes = {
    .name = "causes",
    .title = "What the pools did differently",
    .needs = "--pool jdk6 --pool jdk8 --workload saturate --rounds 15",
    .reading = "This is the workload's case with the largest difference. Look for the count that "
               "rises with the time in the first column.",
    .build = build,
};
