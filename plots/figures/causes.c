/* Plots the events that may explain a difference between pools. For each workload, it uses the case
 * with the largest difference. */
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"
#include "results/explain/likely_causes.h"
#include "results/explain/verdict_sentences.h"

#include <math.h>

static double distance(const struct compared_pool *pool)
{
    return pool ? fabs(log(pool->verdict.ratio)) : -1;
}

/* Among the pools with a suggested cause, returns the one furthest from its baseline, or NULL. */
static const struct compared_pool *most_different(const struct source *source,
                                                  const struct source_case *each)
{
    if (!each)
        return NULL;
    g_autoptr(GArray) pools = source_shown_pools(source, each, NULL);
    const struct compared_pool *found = NULL;
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = shown_pool_at(pools, i)->pool;
        g_autoptr(GArray) causes = causes_find(pool->each, pool, pool->against);
        if (causes->len && distance(pool) > distance(found))
            found = pool;
    }
    return found;
}

/* The first column is the case's metric. The others are the event counts that `compare` gives as
 * causes for the pool that is furthest from its baseline. */
static void add_chart(GPtrArray *charts, const struct figure *figure, const struct source *source,
                      const struct source_case *each)
{
    const struct compared_pool *pool = most_different(source, each);
    const struct quantity columns[] = {quantity_of_case(pool->each), {.metric = NULL}};
    struct chart *chart = pool_columns_add(charts, figure->title, source, each, columns);
    g_autoptr(GArray) pools = source_shown_pools(source, each, pool_has_value);
    g_autoptr(GArray) causes = causes_find(pool->each, pool, pool->against);
    g_autofree struct quartiles *values = g_new0(struct quartiles, pools->len);
    for (guint i = 0; i < MIN(causes->len, CAUSES_SHOWN); i++) {
        const struct cause *cause = &g_array_index(causes, struct cause, i);
        for (guint j = 0; j < pools->len; j++) {
            double count = cause_count(shown_pool_at(pools, j)->pool, cause->key);
            values[j] = (struct quartiles){!isnan(count), count, NAN, NAN};
        }
        const char *title = chart_printf(chart, "%s per %s", cause->noun, each->first->traits.unit);
        pool_column_add(chart, pools,
                        (struct axis){title, chart_unit_of(metric_describe(cause->key))}, values);
    }
    guint file = source_file_of(source, pool->each);
    GString *text = g_string_new(NULL);
    sentence_against_baseline(text, source_answer(source, file)->analysis, pool);
    finding_add_text(chart, source, file, text);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->cases->len; i++) {
        struct source_case *each = source_case_at(source, i);
        const struct source_case *best = g_hash_table_lookup(chosen, each->first->id.workload);
        if (distance(most_different(source, each)) > distance(most_different(source, best)))
            g_hash_table_insert(chosen, (char *)each->first->id.workload, each);
    }
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source_case_at(source, i);
        if (g_hash_table_lookup(chosen, each->first->id.workload) == each)
            add_chart(charts, figure, source, each);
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
