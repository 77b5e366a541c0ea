/* Plots the headline metric as a heat map over two swept keys. */
#include "plots/draw/forms/grid.h"
#include "plots/figures/figure.h"
#include "results/analysis/sweeps.h"
#include "results/base/text.h"
#include "results/print/table_cells.h"

/* The cases (struct compared_case) of one heat map. They differ only in the two keys. */
struct map {
    GPtrArray *cases;
    struct grid_key rows, columns;
};

static const char *value_of(const struct compared_case *each, const char *key)
{
    return facts_text(&each->source->id.assignments, key);
}

/* Collects the distinct values of `key`, in the order of the cases. */
static struct grid_key key_of(const GPtrArray *cases, const char *key)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++)
        text_list_add_once(values, value_of(compared_case_at(cases, i), key));
    return (struct grid_key){key, values};
}

static void clear_map(void *data)
{
    struct map *map = data;
    g_ptr_array_unref(map->cases);
    g_ptr_array_unref(map->rows.values);
    g_ptr_array_unref(map->columns.values);
}

static void find_maps(GArray *maps, const GPtrArray *all, const char *key, const char *other_key)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (value_of(compared_case_at(all, i), key) &&
            value_of(compared_case_at(all, i), other_key))
            g_ptr_array_add(cases, (void *)compared_case_at(all, i));
    g_autoptr(GPtrArray) groups = sweeps_group(cases, key, other_key);
    for (guint i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        struct grid_key one = key_of(group, key), other = key_of(group, other_key);
        bool is_longer = one.values->len >= other.values->len;
        struct map map = {g_ptr_array_ref(group), is_longer ? one : other, is_longer ? other : one};
        /* Keep the map only if its cases fill over half the cells. A sparser map is not a real
         * sweep of two keys. */
        if (map.columns.values->len > 1 && 2 * map.cases->len > one.values->len * other.values->len)
            g_array_append_val(maps, map);
        else
            clear_map(&map);
    }
}

static guint index_of(struct grid_key key, const struct compared_case *each)
{
    guint index = 0;
    g_ptr_array_find_with_equal_func(key.values, value_of(each, key.name), g_str_equal, &index);
    return index;
}

static struct grid_cell cell_of(struct chart *chart, const struct compared_pool *pool)
{
    g_autofree char *ratio = cell_ratio(pool->verdict);
    bool undecided = *ratio && pool->verdict.kind == VERDICT_INCONCLUSIVE;
    const char *outcome = undecided ? "?" : cell_outcome(pool->each, pool);
    return (struct grid_cell){pool->value, pool->verdict.ratio,
                              chart_own(chart, cell_median(pool->each, pool), g_free),
                              chart_printf(chart, "%s%s%s", ratio, *ratio ? ", " : "", outcome)};
}

/* Returns whether the case gave any cell a value. */
static bool add_cells(struct chart *chart, const struct source *source, const struct map *map,
                      const struct compared_case *each)
{
    bool has_value = false;
    for (size_t i = 0; i < each->pool_count; i++) {
        struct shown_pool shown = source_show(source, &each->pools[i]);
        if (!source_shows(source, shown.pool->label))
            continue;
        grid_set(chart, shown.label, shown.file, index_of(map->rows, each),
                 index_of(map->columns, each), cell_of(chart, shown.pool));
        caption_add_pool(chart, source, &shown);
        if (shown.pool->against && !source_shows(source, each->baseline))
            chart_add_note(chart, "The baseline is %s.", each->baseline);
        has_value |= shown.pool->value.count > 0;
    }
    return has_value;
}

static void add_map(GPtrArray *charts, const struct source *source, const struct map *map)
{
    const struct compared_case *first = compared_case_at(map->cases, 0);
    struct axis shade = quantity_of_case(first).axis;
    struct chart *chart = grid_new(shade, first->metric.name, map->rows, map->columns);
    bool has_value = false;
    for (guint i = 0; i < map->cases->len; i++)
        has_value |= add_cells(chart, source, map, compared_case_at(map->cases, i));
    if (!has_value) {
        chart_free(chart);
        return;
    }
    caption_name(chart, first->source, map->rows.name, map->columns.name);
    finding_add_case(chart, source, first, NULL);
    finding_add_case(chart, source, compared_case_at(map->cases, map->cases->len - 1), NULL);
    g_ptr_array_add(charts, chart);
}

static int largest_first(const void *left, const void *right)
{
    return (int)((const struct map *)right)->cases->len -
           (int)((const struct map *)left)->cases->len;
}

/* A case is drawn once, in the largest map that holds it. */
static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    (void)figure;
    g_autoptr(GPtrArray) all = source_all_cases(source);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const struct facts *given = &compared_case_at(all, i)->source->id.assignments;
        for (size_t j = 0; j < given->count; j++)
            text_list_add_once(keys, given->items[j].key);
    }
    g_autoptr(GArray) maps = g_array_new(FALSE, FALSE, sizeof(struct map));
    g_array_set_clear_func(maps, clear_map);
    for (guint i = 0; i < keys->len; i++)
        for (guint j = i + 1; j < keys->len; j++)
            find_maps(maps, all, text_list_at(keys, i), text_list_at(keys, j));
    g_array_sort(maps, largest_first);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < maps->len; i++) {
        const struct map *map = &g_array_index(maps, struct map, i);
        bool is_new = true;
        for (guint j = 0; j < map->cases->len; j++)
            is_new &= !g_hash_table_contains(drawn, compared_case_at(map->cases, j));
        for (guint j = 0; j < map->cases->len && is_new; j++)
            g_hash_table_add(drawn, (void *)compared_case_at(map->cases, j));
        if (is_new)
            add_map(charts, source, map);
    }
}

const struct figure figure_heat_map = {
    .name = "heat-map",
    .title = "Each pool across two settings at once",
    .needs = "--workload flood --sweep work=0,1us --sweep workers=1,2",
    .reading = "Darker is slower. All the pools share one scale, so compare the same cell in each.",
    .build = build,
};
