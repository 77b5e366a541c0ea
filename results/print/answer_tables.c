#include "results/print/answer_tables.h"

#include "results/analysis/task_size.h"
#include "results/analysis/tradeoff.h"
#include "results/base/units.h"
#include "results/explain/titles.h"

#include <math.h>

static char *format_rank(const struct topic_ranking *topic, const struct ranked_pool *pool)
{
    if (!pool)
        return g_strdup("-");
    double ratio = pool->verdict.ratio;
    g_autofree char *times = isnan(ratio) ? g_strdup("-")
                                          : g_strdup_printf("%.*fx",
                                                            ratio < 9.995   ? 2
                                                            : ratio < 99.95 ? 1
                                                                            : 0,
                                                            ratio);
    return g_strdup_printf("%2d%s %s%s", pool->rank, pool->shared ? "=" : " ", times,
                           pool->cases < topic->cases->len ? "*" : "");
}

static void add_ranking(struct page *page, const GPtrArray *ranking)
{
    g_autofree const char **headings = g_new0(const char *, ranking->len + 2);
    headings[0] = "pool";
    for (guint i = 0; i < ranking->len; i++)
        headings[i + 1] = ((const struct topic_ranking *)ranking->pdata[i])->name;
    page_add_grid(
        page, "Ranking: each pool's rank, and its figure over the first pool's (lower is better)",
        headings);
    g_autoptr(GPtrArray) labels = ranking_labels(ranking);
    bool shared = false, partial = false, none = false;
    for (guint row = 0; row < labels->len; row++) {
        GStrv cells = g_new0(char *, ranking->len + 2);
        cells[0] = g_strdup(labels->pdata[row]);
        for (guint i = 0; i < ranking->len; i++) {
            const struct topic_ranking *topic = ranking->pdata[i];
            const struct ranked_pool *pool = ranking_find(topic, cells[0]);
            cells[i + 1] = format_rank(topic, pool);
            none |= !pool;
            shared |= pool && pool->shared;
            partial |= pool && pool->cases < topic->cases->len;
        }
        page_add_row(page, cells, "");
    }
    g_autofree char *legend = g_strconcat(shared ? "(=) Tied, or not yet told apart. " : "",
                                          partial ? "(*) On only some of the cases. " : "",
                                          none ? "(-) Ran no such case." : "", NULL);
    if (*legend)
        page_add_line(page, "%s", g_strchomp(legend));
}

void answer_tables_add(struct page *page, const struct answer *answer, bool with_warnings)
{
    if (answer->sentences->len) {
        add_ranking(page, answer->ranking);
        page_add_lines(page, "", answer->gaps);
        page_add_gap(page);
        page_add_lines(page, "", answer->sentences);
    }
    if (answer->horizon)
        page_add_line(page, "%s", answer->horizon);
    if (answer->sentences->len && with_warnings)
        page_add_lines(page, "Warning: ", answer->warnings);
}

void answer_tables_add_tradeoff(struct page *page, const struct comparison *comparison,
                                const struct compared_case *each)
{
    g_autoptr(GArray) found = tradeoff_find(comparison, each);
    if (found->len < 2)
        return;
    page_add_grid(page, "Latency and its price",
                  (const char *[]){"pool", "p50", "p99", "CPU per task", "memory", "", NULL});
    for (guint row = 0; row < found->len; row++) {
        const struct tradeoff *one = &g_array_index(found, struct tradeoff, row);
        GStrv cells = g_new0(char *, TRADEOFF_FIGURES + 3);
        cells[0] = g_strdup(one->pool->label);
        for (int i = 0; i < TRADEOFF_FIGURES; i++)
            cells[i + 1] =
                metric_format(metric_describe(tradeoff_metrics[i]).unit, one->figures[i].median);
        cells[TRADEOFF_FIGURES + 1] = one->beaten_by
                                          ? g_strconcat("beaten by ", one->beaten_by, NULL)
                                          : g_strdup(one->easier ? "had an easier job" : "");
        page_add_row(page, cells, "");
    }
}

static char *format_size(struct useful_size size)
{
    static const char *const bounds[] = {
        [CROSSOVER_NEVER] = "over ", [CROSSOVER_WITHIN] = "", [CROSSOVER_ALWAYS] = "under "};
    g_autofree char *work = units_duration(size.work_ns);
    return g_strconcat(bounds[size.found], work, NULL);
}

void answer_tables_add_task_sizes(struct page *page, const struct comparison *comparison,
                                  const struct answer *answer)
{
    g_autoptr(GPtrArray) sweep = task_size_sweep(comparison, TOPIC_THROUGHPUT, "work");
    g_autoptr(GPtrArray) labels = ranking_labels(answer->ranking);
    for (guint i = 0, rows = 0; i < labels->len; i++) {
        const char *label = labels->pdata[i];
        struct useful_size half = task_size_useful(sweep, label, 0.5);
        if (isnan(half.work_ns))
            continue;
        if (rows++ == 0) {
            const struct compared_case *first = sweep->pdata[0];
            g_autofree char *cases = title_of_sweep(&first->pools->owner->id, "work", NULL);
            g_autofree char *title =
                g_strdup_printf("Smallest useful task (%s; interpolated)", cases);
            page_add_grid(page, title,
                          (const char *[]){"pool", "50% efficient", "90% efficient", NULL});
        }
        GStrv cells = g_new0(char *, 4);
        cells[0] = g_strdup(label);
        cells[1] = format_size(half);
        cells[2] = format_size(task_size_useful(sweep, label, 0.9));
        page_add_row(page, cells, "");
    }
}
