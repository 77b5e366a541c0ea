/* The headline metric over a sweep of two keys. */
#include "plots/draw/forms/grid.h"
#include "plots/figures/common/caption.h"
#include "plots/figures/common/finding.h"
#include "plots/figures/figure.h"
#include "results/print/wording.h"

#include <math.h>

enum { NO_KEY = -1 };

/* Cases with the same keys have them in the same order. */
static const struct fact *assignment_of(const struct source_case *each, int key)
{
    return &each->first->id.assignments.items[key];
}

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

/* Groups (arrays of struct source_case), in the order of their first cases. */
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
static void grouping_add(struct grouping *grouping, char *name, struct source_case *each)
{
    GPtrArray *group = g_hash_table_lookup(grouping->by_name, name);
    if (!group) {
        group = g_ptr_array_new();
        g_ptr_array_add(grouping->groups, group);
    }
    g_hash_table_insert(grouping->by_name, name, group);
    g_ptr_array_add(group, each);
}

static GPtrArray *grouping_end(struct grouping *grouping)
{
    g_hash_table_unref(grouping->by_name);
    return grouping->groups;
}

/* The values that a key takes, in the order in which they were swept. */
static GPtrArray *values_of(const GPtrArray *cases, int key)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cases->len; i++)
        if (g_hash_table_add(seen, assignment_of(cases->pdata[i], key)->text))
            g_ptr_array_add(values, g_strdup(assignment_of(cases->pdata[i], key)->text));
    return values;
}

/* The key that takes the most values, other than `taken`. NO_KEY if none varies. */
static int most_varied(const GPtrArray *cases, int taken)
{
    const struct source_case *any = cases->pdata[0];
    int best = NO_KEY;
    guint most = 1;
    for (int key = 0; key < (int)any->first->id.assignments.count; key++) {
        g_autoptr(GPtrArray) values = values_of(cases, key);
        if (key != taken && values->len > most) {
            best = key;
            most = values->len;
        }
    }
    return best;
}

static char *title_without(const struct source_case *each, int row_key, int column_key)
{
    return source_case_title(&each->first->id, assignment_of(each, row_key),
                             assignment_of(each, column_key));
}

static struct grid_key key_of(const GPtrArray *cases, int key)
{
    return (struct grid_key){g_strdup(assignment_of(cases->pdata[0], key)->key),
                             values_of(cases, key)};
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

static void add_corner(struct chart *chart, const struct source *source,
                       const struct source_case *each, int row_key, int column_key)
{
    const struct fact *row = assignment_of(each, row_key),
                      *column = assignment_of(each, column_key);
    g_autofree char *place =
        g_strdup_printf("At %s=%s and %s=%s", row->key, row->text, column->key, column->text);
    finding_add_case(chart, source, each, place);
}

static void add_map(GPtrArray *charts, const struct figure *figure, const struct source *source,
                    const GPtrArray *cases, int row_key, int column_key)
{
    struct grid_key rows = key_of(cases, row_key), columns = key_of(cases, column_key);
    struct chart *chart = grid_new(figure->title, figure->x, rows, columns);
    /* Cases that only happen to differ in two keys would leave most cells empty. */
    bool is_sweep = rows.values->len > 1 && columns.values->len > 1 &&
                    2 * cases->len > rows.values->len * columns.values->len;
    bool has_value = false;
    for (guint i = 0; is_sweep && i < cases->len; i++) {
        const struct source_case *each = cases->pdata[i];
        g_autoptr(GArray) pools = source_shown_pools(source, each);
        for (guint j = 0; j < pools->len; j++) {
            const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, j);
            g_autofree char *label = source_pool_label(source, shown);
            grid_set(chart, label, shown->file, place_of(rows, assignment_of(each, row_key)->text),
                     place_of(columns, assignment_of(each, column_key)->text), cell_of(shown));
            caption_add_pool(chart, source, shown);
            if (shown->pool->against && !source_shows(source, shown->each->baseline))
                chart_add_note(chart, "The baseline is %s.", shown->each->baseline);
            chart->x = (struct axis){shown->each->metric.name, chart_unit_of(shown->each->metric)};
            has_value |= shown->pool->value.count > 0;
        }
    }
    const struct source_case *any = cases->pdata[0];
    caption_name(chart, any->first, assignment_of(any, row_key), assignment_of(any, column_key));
    if (has_value) {
        add_corner(chart, source, any, row_key, column_key);
        add_corner(chart, source, cases->pdata[cases->len - 1], row_key, column_key);
        g_ptr_array_add(charts, chart);
    } else {
        chart_free(chart);
    }
}

/* Of cases with the same keys, the two that vary most make a map for each setting of the rest. */
static void add_maps(GPtrArray *charts, const struct figure *figure, const struct source *source,
                     const GPtrArray *cases)
{
    int rows = most_varied(cases, NO_KEY), columns = most_varied(cases, rows);
    if (columns == NO_KEY)
        return;
    struct grouping by_rest = grouping_new();
    for (guint i = 0; i < cases->len; i++)
        grouping_add(&by_rest, title_without(cases->pdata[i], rows, columns), cases->pdata[i]);
    g_autoptr(GPtrArray) maps = grouping_end(&by_rest);
    for (guint i = 0; i < maps->len; i++)
        add_map(charts, figure, source, maps->pdata[i], rows, columns);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    struct grouping by_keys = grouping_new();
    for (guint i = 0; i < source->cases->len; i++) {
        struct source_case *each = source->cases->pdata[i];
        const struct case_id *id = &each->first->id;
        GString *keys = g_string_new(id->workload);
        for (size_t j = 0; j < id->assignments.count; j++)
            g_string_append_printf(keys, "\n%s", id->assignments.items[j].key);
        grouping_add(&by_keys, g_string_free(keys, FALSE), each);
    }
    g_autoptr(GPtrArray) groups = grouping_end(&by_keys);
    for (guint i = 0; i < groups->len; i++)
        add_maps(charts, figure, source, groups->pdata[i]);
}

const struct figure figure_heat_map = {
    .name = "heat-map",
    .title = "A sweep over two keys",
    .needs = "--workload flood --sweep work=0,1us --sweep workers=1,2",
    .reading = "Darker is slower. All the pools share one scale, so compare the same cell in each.",
    .build = build,
};
