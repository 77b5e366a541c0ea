#include "results/analysis/tradeoff.h"

#include "results/analysis/pooled.h"
#include "results/analysis/ranking.h"

const char *const tradeoff_metrics[TRADEOFF_FIGURES] = {
    [TRADEOFF_P50] = METRIC_LATENCY_P50_NS,
    [TRADEOFF_P99] = METRIC_LATENCY_P99_NS,
    [TRADEOFF_CPU] = METRIC_CPU_TIME_PER_TASK_NS,
    [TRADEOFF_MEMORY] = METRIC_PEAK_RSS_BYTES,
};

static bool beats(const struct tradeoff *rival, const struct tradeoff *one,
                  struct verdict_design design)
{
    bool better = false;
    for (int i = 0; i < TRADEOFF_FIGURES; i++) {
        g_autoptr(GArray) theirs = comparison_values(rival->pool->result, tradeoff_metrics[i]);
        g_autoptr(GArray) ours = comparison_values(one->pool->result, tradeoff_metrics[i]);
        struct pooled_case pair = {theirs, ours,
                                   comparison_percentile_ratio(rival->pool->result,
                                                               one->pool->result,
                                                               tradeoff_metrics[i])};
        struct verdict verdict = pooled_verdict(&pair, 1, design);
        if (!(verdict.high <= 1 + design.margin))
            return false;
        better |= verdict.kind == VERDICT_LOWER;
    }
    return better;
}

GArray *tradeoff_find(const struct comparison *comparison, const struct compared_case *each)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct tradeoff));
    for (size_t i = 0; i < each->pool_count; i++) {
        struct tradeoff one = {.pool = &each->pools[i]};
        bool whole = !one.pool->result->failure.status;
        for (int j = 0; j < TRADEOFF_FIGURES && whole; j++) {
            one.figures[j] = result_pool_quartiles(one.pool->result, tradeoff_metrics[j]);
            whole = one.figures[j].count > 0;
        }
        if (!whole)
            continue;
        one.easier = ranking_standing(each, one.pool, METRIC_LATENCY_P99_NS) == STANDING_EASIER;
        g_array_append_val(found, one);
    }
    struct tradeoff *all = (struct tradeoff *)found->data;
    for (guint i = 0; i < found->len && each->paired; i++) {
        const struct result_case *owner = all[i].pool->owner;
        struct verdict_design design = {(int)found->len - 1, owner->rounds, owner->max_rounds,
                                        comparison->margin};
        for (guint j = 0; j < found->len && !all[i].beaten_by; j++)
            if (j != i && !all[j].easier && beats(&all[j], &all[i], design))
                all[i].beaten_by = all[j].pool->label;
    }
    return found;
}
