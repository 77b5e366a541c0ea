#include "plots/figures/common/ideal.h"

/* Each pool has its own ideal queue, since it has its own service times. With more pools than this,
 * only the first pool of each worker count gets a guide curve for its ideal queue. */
enum { MOST_GUIDES = 2 };

static bool has_ideal(const struct sweep_line *line)
{
    for (guint i = 0; i < line->steps->len; i++)
        if (result_pool_quartiles(sweep_step_at(line, i)->result, METRIC_IDEAL_LATENCY_P50_NS)
                .count)
            return true;
    return false;
}

static double workers_of(const struct sweep_line *line)
{
    return result_pool_quartiles(sweep_step_at(line, 0)->result, METRIC_IDEAL_WORKERS).median;
}

struct curve *ideal_add_guide(struct chart *chart, const struct swept_cases *sweep, guint index)
{
    const struct sweep_line *line = sweep_line_at(sweep, index);
    if (!has_ideal(line))
        return NULL;
    for (guint i = 0; sweep->lines->len > MOST_GUIDES && i < index; i++) {
        const struct sweep_line *earlier = sweep_line_at(sweep, i);
        if (earlier->file == line->file && has_ideal(earlier) &&
            workers_of(earlier) == workers_of(line))
            return NULL;
    }
    g_autofree char *label = g_strconcat("ideal queue for ", line->label, NULL);
    struct curve *guide =
        chart_add_curve(chart, label, chart_curve_at(chart, index)->style, line->file);
    guide->guide = true;
    chart_add_note(chart, "A pale band is a queue with no overhead, given that pool's workers, "
                          "arrivals and service times: the part that is the load's doing.");
    return guide;
}
