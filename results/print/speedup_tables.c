#include "results/print/speedup_tables.h"

#include "results/analysis/speedup.h"
#include "results/analysis/task_size.h"
#include "results/base/units.h"
#include "results/explain/titles.h"

#include <math.h>

static void add_pool(struct page *page, const struct compared_pool *pool, bool has_serial)
{
    struct verdict speedup = has_serial ? speedup_of(pool) : verdict_none;
    struct quartiles join = speedup_time_per_join(pool->result);
    g_autofree char *ratio = units_ratio(speedup.ratio);
    g_autofree char *low = units_ratio(speedup.low);
    g_autofree char *high = units_ratio(speedup.high);
    GStrv cells = g_new0(char *, 5);
    cells[0] = g_strdup(pool->label);
    cells[1] = isnan(speedup.ratio) ? g_strdup(has_serial && pool->baseline ? "serial" : "-")
                                    : g_strconcat(ratio, "x", NULL);
    cells[2] = isnan(speedup.low) ? g_strdup("-") : g_strconcat(low, " - ", high, NULL);
    cells[3] = join.count ? units_duration(join.median) : g_strdup("-");
    page_add_row(page, cells, "");
}

static void add_case(struct page *page, const struct compared_case *each, bool has_serial)
{
    g_autofree char *name = title_of_case(each->pools->owner);
    g_autofree char *title = g_strconcat("Speed-up over inline: ", name, NULL);
    for (size_t i = 0, rows = 0; i < each->pool_count; i++) {
        const struct compared_pool *pool = &each->pools[i];
        if (!pool->value.count || !(has_serial || speedup_time_per_join(pool->result).count))
            continue;
        if (rows++ == 0)
            page_add_grid(page, title,
                          (const char *[]){"pool", "speed-up", "interval", "time per join", NULL});
        add_pool(page, pool, has_serial);
    }
}

static void add_grains(struct page *page, const struct comparison *serial)
{
    g_autoptr(GPtrArray) sweep = task_size_sweep(serial, TOPIC_FORK_JOIN, "grain");
    if (sweep->len == 0)
        return;
    const struct compared_case *first = sweep->pdata[0];
    g_autofree char *name = title_of_sweep(&first->pools->owner->id, "grain", NULL);
    g_autofree char *title = g_strconcat("Smallest grain that beats inline: ", name, NULL);
    page_add_grid(page, title, (const char *[]){"pool", "grain", NULL});
    for (size_t i = 0; i < first->pool_count; i++) {
        if (first->pools[i].baseline || !first->pools[i].value.count)
            continue;
        double grain = speedup_smallest_grain(sweep, first->pools[i].label);
        GStrv cells = g_new0(char *, 3);
        cells[0] = g_strdup(first->pools[i].label);
        cells[1] = isnan(grain) ? g_strdup("none is shown to") : g_strdup_printf("%.0f", grain);
        page_add_row(page, cells, "");
    }
}

void speedup_tables_add(struct page *page, const struct comparison *comparison)
{
    if (comparison->old)
        return;
    struct comparison *serial = speedup_compare(comparison->set);
    const struct comparison *shown = serial ? serial : comparison;
    for (size_t i = 0; i < shown->case_count; i++)
        if (comparison_topic(&shown->cases[i]) == TOPIC_FORK_JOIN)
            add_case(page, &shown->cases[i], serial != NULL);
    if (serial) {
        add_grains(page, serial);
        comparison_free(serial);
    }
}
