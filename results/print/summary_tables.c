#include "results/print/tables.h"

#include "results/analysis/derived.h"
#include "results/base/units.h"
#include "results/explain/titles.h"
#include "results/print/table_cells.h"

#include <math.h>

static char *or_dash(char *text)
{
    if (*text)
        return text;
    g_free(text);
    return g_strdup("-");
}

static void add_speedups(struct page *page, const struct compared_case *each)
{
    const struct compared_pool *serial = speedup_serial_pool(each);
    g_autofree char *name = title_of_case(each->source);
    g_autofree char *title = g_strconcat("Speed-up over inline: ", name, NULL);
    for (size_t i = 0, rows = 0; i < each->pool_count; i++) {
        const struct compared_pool *pool = &each->pools[i];
        struct quartiles join = derived_time_per_join(pool);
        if (!pool->value.count || !(serial || join.count))
            continue;
        if (rows++ == 0)
            page_add_table(page, title, "r",
                           (const char *[]){"pool", "speed-up", "interval", "time per join", NULL});
        struct verdict speedup = pool == serial ? verdict_none : speedup_of(each, pool->label);
        page_add_row(page, pool->label);
        page_add_cell(page, pool == serial ? g_strdup("serial") : or_dash(cell_ratio(speedup)));
        page_add_cell(page, or_dash(cell_interval(speedup)));
        page_add_cell(page, units_duration(quartiles_median(join)));
    }
}

static void add_grains(struct page *page, const GPtrArray *sweep)
{
    const struct compared_case *first = sweep->len ? compared_case_at(sweep, 0) : NULL;
    if (!first || !speedup_serial_pool(first))
        return;
    g_autofree char *name = title_of_sweep(&first->source->id, "grain", NULL);
    g_autofree char *title = g_strconcat("Smallest grain that beats inline: ", name, NULL);
    page_add_table(page, title, "r", (const char *[]){"pool", "grain", NULL});
    for (size_t i = 0; i < first->pool_count; i++) {
        if (first->pools[i].standing == STANDING_SERIAL || !first->pools[i].value.count)
            continue;
        double grain = speedup_smallest_grain(sweep, first->pools[i].label);
        page_add_row(page, first->pools[i].label);
        page_add_cell(page,
                      isnan(grain) ? g_strdup("none is shown to") : g_strdup_printf("%.0f", grain));
    }
}

static char *format_size(struct crossover size)
{
    static const char *const bounds[] = {
        [CROSSOVER_NEVER] = "over ", [CROSSOVER_WITHIN] = "", [CROSSOVER_ALWAYS] = "under "};
    g_autofree char *work = units_duration(size.work_ns);
    return g_strconcat(bounds[size.found], work, NULL);
}

/* Shows only the longest sweep, whose entries come first in `all`. */
static void add_task_sizes(struct page *page, const GArray *all)
{
    const struct task_sizes *sizes = (const struct task_sizes *)all->data;
    for (guint i = 0, rows = 0; i < all->len && sizes[i].sweep == sizes->sweep; i++) {
        if (isnan(sizes[i].half_efficient.work_ns))
            continue;
        if (rows++ == 0) {
            const struct compared_case *first = compared_case_at(sizes->sweep, 0);
            g_autofree char *cases = title_of_sweep(&first->source->id, "work", NULL);
            g_autofree char *title =
                g_strdup_printf("Smallest useful task (%s; interpolated)", cases);
            page_add_table(page, title, "r",
                           (const char *[]){"pool", "50% efficient", "90% efficient", NULL});
        }
        page_add_row(page, sizes[i].label);
        page_add_cell(page, format_size(sizes[i].half_efficient));
        page_add_cell(page, format_size(sizes[i].mostly_efficient));
    }
}

void summary_tables_add(struct page *page, const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->case_count; i++)
        if (analysis->cases[i].verdicts &&
            analysis->cases[i].source->traits.topic == TOPIC_FORK_JOIN)
            add_speedups(page, &analysis->cases[i]);
    add_grains(page, analysis->grain_sweep);
    add_task_sizes(page, analysis->task_sizes);
}
