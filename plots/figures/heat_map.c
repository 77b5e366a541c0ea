/* The headline metric over a sweep of two keys. */
#include "plots/draw/forms/grid.h"
#include "plots/figures/common/caption.h"
#include "plots/figures/figure.h"
#include "results/print/wording.h"

#include <math.h>
#include <string.h>

/* A case, with its name split into the workload and a "key=value" for each key. */
struct member {
    const struct source_case *each;
    GStrv parts;
};

static void member_free(void *data)
{
    g_strfreev(((struct member *)data)->parts);
    g_free(data);
}

static const char *value_of(const struct member *member, guint part)
{
    return strchr(member->parts[part], '=') + 1;
}

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

/* Groups (arrays of struct member), in the order of their first members. */
struct grouping {
    GPtrArray *groups;
    GHashTable *by_name;
};

static struct grouping grouping_new(void)
{
    return (struct grouping){g_ptr_array_new_with_free_func(free_array),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Takes over the name. */
static void grouping_add(struct grouping *grouping, char *name, struct member *member)
{
    GPtrArray *group = g_hash_table_lookup(grouping->by_name, name);
    if (!group) {
        group = g_ptr_array_new();
        g_ptr_array_add(grouping->groups, group);
    }
    g_hash_table_insert(grouping->by_name, name, group);
    g_ptr_array_add(group, member);
}

static GPtrArray *grouping_end(struct grouping *grouping)
{
    g_hash_table_unref(grouping->by_name);
    return grouping->groups;
}

/* The values that a key takes, in the order in which they were swept. */
static GPtrArray *values_of(const GPtrArray *members, guint part)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < members->len; i++)
        if (g_hash_table_add(seen, (char *)value_of(members->pdata[i], part)))
            g_ptr_array_add(values, g_strdup(value_of(members->pdata[i], part)));
    return values;
}

/* The part whose key takes the most values, other than `taken`. 0 if none varies. */
static guint most_varied(const GPtrArray *members, guint taken)
{
    guint best = 0, most = 1;
    for (guint part = 1; ((const struct member *)members->pdata[0])->parts[part]; part++) {
        g_autoptr(GPtrArray) values = values_of(members, part);
        if (part != taken && values->len > most) {
            best = part;
            most = values->len;
        }
    }
    return best;
}

static char *name_without(const struct member *member, guint first, guint second)
{
    GString *name = g_string_new(member->parts[0]);
    const char *separator = ": ";
    for (guint part = 1; member->parts[part]; part++) {
        if (part != first && part != second) {
            g_string_append_printf(name, "%s%s", separator, member->parts[part]);
            separator = ", ";
        }
    }
    return g_string_free(name, FALSE);
}

static struct grid_key key_of(const GPtrArray *members, guint part)
{
    const char *text = ((const struct member *)members->pdata[0])->parts[part];
    return (struct grid_key){g_strndup(text, strcspn(text, "=")), values_of(members, part)};
}

static guint place_of(struct grid_key key, const char *value)
{
    guint index = 0;
    g_ptr_array_find_with_equal_func(key.values, value, g_str_equal, &index);
    return index;
}

static struct grid_cell cell_of(const struct shown_pool *shown)
{
    const struct compared_pool *pool = shown->pool;
    g_autofree char *ratio = wording_ratio(pool);
    return (struct grid_cell){
        pool->value, pool->verdict.ratio, wording_median(shown->each, pool),
        g_strconcat(ratio, *ratio ? ", " : "", wording_short_outcome(shown->each, pool), NULL)};
}

static void add_map(GPtrArray *charts, const struct figure *figure, const struct source *source,
                    const GPtrArray *members, guint row_part, guint column_part)
{
    struct grid_key rows = key_of(members, row_part), columns = key_of(members, column_part);
    struct chart *chart = grid_new(figure->title, figure->x, rows, columns);
    /* Cases that only happen to differ in two keys would leave most cells empty. */
    bool is_sweep = rows.values->len > 1 && columns.values->len > 1 &&
                    2 * members->len > rows.values->len * columns.values->len;
    bool has_value = false;
    for (guint i = 0; is_sweep && i < members->len; i++) {
        const struct member *member = members->pdata[i];
        g_autoptr(GArray) pools = source_shown_pools(source, member->each);
        for (guint j = 0; j < pools->len; j++) {
            const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, j);
            g_autofree char *label = source_pool_label(source, shown);
            grid_set(chart, label, shown->file, place_of(rows, value_of(member, row_part)),
                     place_of(columns, value_of(member, column_part)), cell_of(shown));
            caption_add_pool(chart, source, shown);
            if (shown->pool->against && !source_shows(source, shown->each->baseline))
                chart_add_note(chart, "The baseline is %s.", shown->each->baseline);
            chart->x = (struct axis){shown->each->metric.name, chart_unit_of(shown->each->metric)};
            has_value |= shown->pool->value.count > 0;
        }
    }
    const struct member *first = members->pdata[0];
    chart->workload = first->each->workload;
    chart->subtitle = name_without(first, row_part, column_part);
    if (has_value)
        g_ptr_array_add(charts, chart);
    else
        chart_free(chart);
}

/* Of cases with the same keys, the two that vary most make a map for each setting of the rest. */
static void add_maps(GPtrArray *charts, const struct figure *figure, const struct source *source,
                     const GPtrArray *members)
{
    guint rows = most_varied(members, 0), columns = most_varied(members, rows);
    if (columns == 0)
        return;
    struct grouping by_rest = grouping_new();
    for (guint i = 0; i < members->len; i++)
        grouping_add(&by_rest, name_without(members->pdata[i], rows, columns), members->pdata[i]);
    g_autoptr(GPtrArray) maps = grouping_end(&by_rest);
    for (guint i = 0; i < maps->len; i++)
        add_map(charts, figure, source, maps->pdata[i], rows, columns);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(member_free);
    struct grouping by_keys = grouping_new();
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (!*each->name)
            continue;
        struct member *member = g_new(struct member, 1);
        *member = (struct member){each, caption_split_case(each->name)};
        g_ptr_array_add(members, member);
        GString *keys = g_string_new(member->parts[0]);
        for (GStrv part = member->parts + 1; *part; part++)
            g_string_append_printf(keys, "\n%.*s", (int)strcspn(*part, "="), *part);
        g_string_append_printf(keys, "\n%u", g_strv_length(member->parts));
        grouping_add(&by_keys, g_string_free(keys, FALSE), member);
    }
    g_autoptr(GPtrArray) families = grouping_end(&by_keys);
    for (guint i = 0; i < families->len; i++)
        add_maps(charts, figure, source, families->pdata[i]);
}

const struct figure figure_heat_map = {
    .name = "heat-map",
    .title = "A sweep over two keys",
    .needs = "--workload flood --sweep work=0,1us --sweep workers=1,2",
    .reading = "Darker is slower. All the pools share one scale, so compare the same cell in each.",
    .build = build,
};
