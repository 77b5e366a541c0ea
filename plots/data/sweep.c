#include "plots/data/sweep.h"

#include "results/analysis/sweeps.h"

#include <math.h>
#include <string.h>

static void line_free(void *data)
{
    struct sweep_line *line = data;
    g_array_unref(line->steps);
    g_free(line);
}

static void sweep_free(void *data)
{
    struct swept_cases *sweep = data;
    g_ptr_array_unref(sweep->lines);
    g_array_unref(sweep->gaps);
    g_free(sweep);
}

static struct sweep_line *line_of(struct swept_cases *sweep, const struct shown_pool *shown)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        struct sweep_line *line = sweep_line_at(sweep, i);
        if (line->file == shown->file && strcmp(line->pool, shown->pool->label) == 0)
            return line;
    }
    struct sweep_line *line = g_new(struct sweep_line, 1);
    *line = (struct sweep_line){.set = shown->pool->set,
                                .file = shown->file,
                                .pool = shown->pool->label,
                                .label = shown->label,
                                .style = shown->style,
                                .steps = g_array_new(FALSE, FALSE, sizeof(struct sweep_step))};
    g_ptr_array_add(sweep->lines, line);
    return line;
}

static void add_step(struct swept_cases *sweep, struct shown_pool shown, bool skip_zero)
{
    const struct result_pool *result = shown.pool->result;
    double x = sweep->key ? sweeps_value(shown.pool->each, sweep->key) : 0;
    if (result->failure.status)
        g_array_append_val(sweep->gaps, shown);
    else if (result->rounds && isfinite(x) && x >= 0 && !(skip_zero && x == 0))
        g_array_append_vals(line_of(sweep, &shown)->steps,
                            &(struct sweep_step){x, result, shown.pool}, 1);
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

static int by_workload_then_longest(const void *left, const void *right)
{
    const struct swept_cases *a = *(struct swept_cases *const *)left;
    const struct swept_cases *b = *(struct swept_cases *const *)right;
    if (a->first->traits.paced != b->first->traits.paced)
        return a->first->traits.paced ? -1 : 1;
    int order = (int)a->workload_order - (int)b->workload_order;
    return order ? order : most_steps(b) - most_steps(a);
}

static struct swept_cases *sweep_new(const struct source *source, const GPtrArray *cases,
                                     struct sweep_query query)
{
    struct swept_cases *sweep = g_new(struct swept_cases, 1);
    *sweep = (struct swept_cases){.sets = source->sets,
                                  .first = compared_case_at(cases, 0)->source,
                                  .key = query.key,
                                  .lines = g_ptr_array_new_with_free_func(line_free),
                                  .gaps = g_array_new(FALSE, FALSE, sizeof(struct shown_pool))};
    for (guint file = 0; file < source->sets->len; file++) {
        for (guint i = 0; i < cases->len; i++) {
            const struct compared_case *each = compared_case_at(cases, i);
            for (size_t j = 0;
                 each->set == result_set_at(source->sets, file) && j < each->pool_count; j++)
                if (source_shows(source, each->pools[j].label))
                    add_step(sweep, source_show(source, &each->pools[j]), query.skip_zero);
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
        if (!is_worth_drawing(sweep)) {
            sweep_free(sweep);
            continue;
        }
        g_ptr_array_add(sweeps, sweep);
        while (strcmp(sweep_at(sweeps, sweep->workload_order)->first->id.workload,
                      sweep->first->id.workload) != 0)
            sweep->workload_order++;
    }
    /* The sort is stable, so equal sweeps keep the order of the run. */
    g_ptr_array_sort(sweeps, by_workload_then_longest);
    return sweeps;
}
