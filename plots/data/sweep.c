#include "plots/data/sweep.h"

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
    g_free(sweep->title);
    g_free(sweep);
}

/* Beside a plug-in's key of the same name, the workload's has a prefix. */
static const struct fact *find_assignment(const struct case_id *id, const char *key)
{
    g_autofree char *prefixed = g_strconcat("workload.", key, NULL);
    const struct fact *found = facts_find(&id->assignments, prefixed);
    return found ? found : facts_find(&id->assignments, key);
}

/* The kind of a swept distribution stays in the title, so that exp(1us) never joins plain 2us. */
static char *title_of(const struct case_id *id, const struct fact *swept)
{
    g_autofree char *title = source_case_title(id, swept, NULL);
    const char *bracket = swept ? strchr(swept->text, '(') : NULL;
    return bracket
               ? g_strdup_printf("%s%s%s=%.*s(…)", title, id->assignments.count > 1 ? ", " : ": ",
                                 swept->key, (int)(bracket - swept->text), swept->text)
               : g_steal_pointer(&title);
}

static struct swept_cases *sweep_of(GPtrArray *sweeps, const GPtrArray *sets, const char *key,
                                    const struct result_case *each, const struct fact *swept)
{
    g_autofree char *title = title_of(&each->id, swept);
    for (guint i = 0; i < sweeps->len; i++)
        if (strcmp(((struct swept_cases *)sweeps->pdata[i])->title, title) == 0)
            return sweeps->pdata[i];
    struct swept_cases *sweep = g_new(struct swept_cases, 1);
    *sweep = (struct swept_cases){.sets = sets,
                                  .first = each,
                                  .key = key,
                                  .swept = swept,
                                  .title = g_steal_pointer(&title),
                                  .lines = g_ptr_array_new_with_free_func(line_free),
                                  .gaps = g_ptr_array_new_with_free_func(gap_free)};
    g_ptr_array_add(sweeps, sweep);
    return sweep;
}

static struct sweep_line *line_of(struct swept_cases *sweep, guint file, const char *pool)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        struct sweep_line *line = sweep->lines->pdata[i];
        if (line->file == file && strcmp(line->pool, pool) == 0)
            return line;
    }
    struct sweep_line *line = g_new(struct sweep_line, 1);
    *line = (struct sweep_line){.set = sweep->sets->pdata[file],
                                .file = file,
                                .pool = pool,
                                .label = source_label(sweep->sets, file, pool),
                                .steps = g_array_new(FALSE, FALSE, sizeof(struct sweep_step))};
    g_ptr_array_add(sweep->lines, line);
    return line;
}

static double swept_value(const struct result_pool *result, const char *key)
{
    if (!key)
        return 0;
    return strcmp(key, "workers") == 0 ? result->settings.workers
                                       : facts_number(&result->settings.params, key);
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

static void add_step(struct swept_cases *sweep, guint file, struct sweep_step step, bool skip_zero)
{
    const struct result_pool *result = step.result;
    if (result->failure.status) {
        add_gap(sweep, file, result, step.text);
        return;
    }
    step.x = swept_value(result, sweep->key);
    if (result->rounds == 0 || !isfinite(step.x) || step.x < 0 || (skip_zero && step.x == 0))
        return;
    struct sweep_line *line = line_of(sweep, file, result->label);
    guint index = line->steps->len;
    while (index > 0 && sweep_step_at(line, index - 1)->x > step.x)
        index--;
    g_array_insert_val(line->steps, index, step);
}

static bool is_worth_drawing(const struct swept_cases *sweep)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep->lines->pdata[i];
        if (!sweep->key || sweep_step_at(line, 0)->x < sweep_step_at(line, line->steps->len - 1)->x)
            return true;
    }
    return false;
}

static int most_steps(const struct swept_cases *sweep)
{
    guint most = 0;
    for (guint i = 0; i < sweep->lines->len; i++)
        most = MAX(most, ((struct sweep_line *)sweep->lines->pdata[i])->steps->len);
    return (int)most;
}

/* ranks gives each workload's place in the run. */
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
    /* Stable, so equals keep the order of the run. */
    g_ptr_array_sort_with_data(sweeps, by_workload_then_longest, ranks);
}

static void add_case(GPtrArray *sweeps, const struct source *source, guint file, guint index,
                     struct sweep_query query)
{
    const struct comparison *comparison = source->comparisons->pdata[file];
    const struct result_case *each = comparison->set->cases->pdata[index];
    const struct fact *swept = query.key ? find_assignment(&each->id, query.key) : NULL;
    if ((query.suits && !query.suits(&each->traits)) || (query.key && !swept))
        return;
    struct swept_cases *sweep = sweep_of(sweeps, source->sets, query.key, each, swept);
    struct sweep_step step = {.each = &comparison->cases[index], .text = swept ? swept->text : ""};
    for (guint i = 0; i < each->results->len; i++) {
        step.result = each->results->pdata[i];
        if (source_shows(source, step.result->label))
            add_step(sweep, file, step, query.skip_zero);
    }
}

GPtrArray *sweep_find(const struct source *source, struct sweep_query query)
{
    GPtrArray *sweeps = g_ptr_array_new_with_free_func(sweep_free);
    for (guint file = 0; file < source->sets->len; file++) {
        const struct result_set *set = source->sets->pdata[file];
        for (guint i = 0; i < set->cases->len; i++)
            add_case(sweeps, source, file, i, query);
    }
    for (guint i = sweeps->len; i-- > 0;)
        if (!is_worth_drawing(sweeps->pdata[i]))
            g_ptr_array_remove_index(sweeps, i);
    sort_sweeps(sweeps);
    return sweeps;
}
