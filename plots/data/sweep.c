#include "plots/data/sweep.h"

#include "results/analysis/sweeps.h"

#include <math.h>
#include <string.h>

static void line_free(void *data)
{
    struct sweep_line *line = data;
    g_array_unref(line->steps);
    g_free(line->label);
    g_free(line);
}

static void gap_free(void *data)
{
    struct sweep_gap *gap = data;
    g_string_free(gap->values, TRUE);
    g_free(gap->label);
    g_free(gap);
}

static void sweep_free(void *data)
{
    struct swept_cases *sweep = data;
    g_ptr_array_unref(sweep->lines);
    g_ptr_array_unref(sweep->gaps);
    g_free(sweep);
}

static struct sweep_line *line_of(struct swept_cases *sweep, guint file, const char *pool)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        struct sweep_line *line = sweep_line_at(sweep, i);
        if (line->file == file && strcmp(line->pool, pool) == 0)
            return line;
    }
    struct sweep_line *line = g_new(struct sweep_line, 1);
    *line = (struct sweep_line){.set = result_set_at(sweep->sets, file),
                                .file = file,
                                .pool = pool,
                                .label = source_label(sweep->sets, file, pool),
                                .steps = g_array_new(FALSE, FALSE, sizeof(struct sweep_step))};
    g_ptr_array_add(sweep->lines, line);
    return line;
}

static void add_gap(struct swept_cases *sweep, guint file, const struct result_pool *result,
                    const char *value)
{
    g_autofree char *label = source_label(sweep->sets, file, result->label);
    for (guint i = 0; i < sweep->gaps->len; i++) {
        struct sweep_gap *gap = sweep->gaps->pdata[i];
        if (gap->status == result->failure.status && strcmp(gap->label, label) == 0) {
            g_string_append_printf(gap->values, ", %s", value);
            return;
        }
    }
    struct sweep_gap *gap = g_new(struct sweep_gap, 1);
    *gap = (struct sweep_gap){g_steal_pointer(&label), result->failure.status, g_string_new(value)};
    g_ptr_array_add(sweep->gaps, gap);
}

static void add_step(struct swept_cases *sweep, guint file, const struct compared_pool *pool,
                     bool skip_zero)
{
    const struct result_pool *result = pool->result;
    const struct fact *swept = sweeps_assignment(&pool->owner->id, sweep->key);
    double x = sweep->key ? sweeps_value(pool->each, sweep->key) : 0;
    if (result->failure.status)
        add_gap(sweep, file, result, swept ? swept->text : "its default");
    else if (result->rounds && isfinite(x) && x >= 0 && !(skip_zero && x == 0))
        g_array_append_vals(line_of(sweep, file, result->label)->steps,
                            &(struct sweep_step){x, result, pool}, 1);
}

static bool is_worth_drawing(const struct swept_cases *sweep)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        if (!sweep->key || sweep_step_at(line, 0)->x < sweep_step_at(line, line->steps->len - 1)->x)
            return true;
    }
    return false;
}

static int most_steps(const struct swept_cases *sweep)
{
    guint most = 0;
    for (guint i = 0; i < sweep->lines->len; i++)
        most = MAX(most, sweep_line_at(sweep, i)->steps->len);
    return (int)most;
}

/* `ranks` maps each workload to its position in the run. */
static int by_workload_then_longest(const void *left, const void *right, void *ranks)
{
    const struct swept_cases *a = *(struct swept_cases *const *)left;
    const struct swept_cases *b = *(struct swept_cases *const *)right;
    if (a->first->traits.paced != b->first->traits.paced)
        return a->first->traits.paced ? -1 : 1;
    int order = GPOINTER_TO_INT(g_hash_table_lookup(ranks, a->first->id.workload)) -
                GPOINTER_TO_INT(g_hash_table_lookup(ranks, b->first->id.workload));
    return order ? order : most_steps(b) - most_steps(a);
}

static void sort_sweeps(GPtrArray *sweeps)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = sweeps->len; i-- > 0;)
        g_hash_table_insert(ranks,
                            (char *)((struct swept_cases *)sweeps->pdata[i])->first->id.workload,
                            GINT_TO_POINTER((int)i));
    /* The sort is stable, so equal sweeps keep the order of the run. */
    g_ptr_array_sort_with_data(sweeps, by_workload_then_longest, ranks);
}

static struct swept_cases *sweep_new(const struct source *source, const GPtrArray *cases,
                                     struct sweep_query query)
{
    struct swept_cases *sweep = g_new(struct swept_cases, 1);
    *sweep = (struct swept_cases){.sets = source->sets,
                                  .first = compared_case_at(cases, 0)->source,
                                  .key = query.key,
                                  .lines = g_ptr_array_new_with_free_func(line_free),
                                  .gaps = g_ptr_array_new_with_free_func(gap_free)};
    for (guint file = 0; file < source->sets->len; file++) {
        for (guint i = 0; i < cases->len; i++) {
            const struct compared_case *each = compared_case_at(cases, i);
            for (size_t j = 0;
                 each->set == result_set_at(source->sets, file) && j < each->pool_count; j++)
                if (source_shows(source, each->pools[j].label))
                    add_step(sweep, file, &each->pools[j], query.skip_zero);
        }
    }
    return sweep;
}

GPtrArray *sweep_find(const struct source *source, struct sweep_query query)
{
    g_autoptr(GPtrArray) all = source_all_cases(source);
    g_autoptr(GPtrArray) suitable = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!query.suits || query.suits(&compared_case_at(all, i)->source->traits))
            g_ptr_array_add(suitable, (void *)compared_case_at(all, i));
    g_autoptr(GPtrArray) groups = sweeps_group(suitable, query.key, NULL);
    GPtrArray *sweeps = g_ptr_array_new_with_free_func(sweep_free);
    for (guint i = 0; i < groups->len; i++) {
        struct swept_cases *sweep = sweep_new(source, groups->pdata[i], query);
        if (is_worth_drawing(sweep))
            g_ptr_array_add(sweeps, sweep);
        else
            sweep_free(sweep);
    }
    sort_sweeps(sweeps);
    return sweeps;
}
