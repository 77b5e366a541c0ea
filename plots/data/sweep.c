#include "plots/data/sweep.h"

#include "plots/data/source.h"
#include "results/stats/derived.h"

#include <math.h>
#include <string.h>

static void line_free(void *data)
{
    struct sweep_line *line = data;
    g_array_unref(line->steps);
    g_free(line->label);
    g_free(line);
}

static void sweep_free(void *data)
{
    struct swept_cases *sweep = data;
    g_ptr_array_unref(sweep->lines);
    g_ptr_array_unref(sweep->failures);
    g_free(sweep->fixed);
    g_free(sweep);
}

/* A case's name without the key, and the key's value as it was typed. False if the name lacks the
 * key. A distribution keeps its kind in the name, so that exp(1us) never joins plain 2us. */
static bool split_name(const char *name, const char *key, char **fixed, char **value)
{
    if (!key) {
        *fixed = g_strdup(name);
        return true;
    }
    g_autofree char *prefix = g_strdup_printf("/%s=", key);
    const char *start = strstr(name, prefix);
    if (!start)
        return false;
    const char *text = start + strlen(prefix);
    const char *end = text + strcspn(text, "/");
    *value = g_strndup(text, end - text);
    const char *bracket = memchr(text, '(', end - text);
    *fixed = g_strdup_printf("%.*s%s%s", (int)((bracket ? bracket : start) - name), name,
                             bracket ? "(…)" : "", end);
    return true;
}

static struct swept_cases *sweep_named(GPtrArray *sweeps, const GPtrArray *sets, const char *key,
                                       const char *fixed)
{
    for (guint i = 0; i < sweeps->len; i++)
        if (strcmp(((struct swept_cases *)sweeps->pdata[i])->fixed, fixed) == 0)
            return sweeps->pdata[i];
    struct swept_cases *sweep = g_new(struct swept_cases, 1);
    *sweep = (struct swept_cases){.sets = sets,
                                  .key = key,
                                  .fixed = g_strdup(fixed),
                                  .lines = g_ptr_array_new_with_free_func(line_free),
                                  .failures = g_ptr_array_new_with_free_func(g_free)};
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
    g_autofree char *pointer =
        strcmp(key, "workers") == 0 ? g_strdup("/workers") : g_strconcat("/params/", key, NULL);
    return derived_number(result->sample, pointer);
}

static void add_result(struct swept_cases *sweep, guint file, const struct result_pool *result,
                       const char *value, bool skip_zero)
{
    if (result->status) {
        g_autofree char *label = source_label(sweep->sets, file, result->label);
        g_autofree char *place =
            value ? g_strdup_printf(" at %s=%s", sweep->key, value) : g_strdup("");
        g_ptr_array_add(sweep->failures,
                        g_strdup_printf("Not drawn: %s%s (%s).", label, place, result->status));
        return;
    }
    struct sweep_step step = {swept_value(result, sweep->key), result};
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

static int longest_first(const void *left, const void *right)
{
    return most_steps(*(struct swept_cases *const *)right) -
           most_steps(*(struct swept_cases *const *)left);
}

GPtrArray *sweep_find(const GPtrArray *sets, struct sweep_query query)
{
    GPtrArray *sweeps = g_ptr_array_new_with_free_func(sweep_free);
    for (guint file = 0; file < sets->len; file++) {
        const struct result_set *set = sets->pdata[file];
        for (guint i = 0; i < set->cases->len; i++) {
            const struct result_case *found = set->cases->pdata[i];
            g_autofree char *fixed = NULL;
            g_autofree char *value = NULL;
            if (g_strcmp0(found->workload, query.workload) != 0 ||
                !split_name(found->name, query.key, &fixed, &value))
                continue;
            struct swept_cases *sweep = sweep_named(sweeps, sets, query.key, fixed);
            sweep->workload = found->workload;
            for (guint j = 0; j < found->results->len; j++) {
                const struct result_pool *result = found->results->pdata[j];
                if (!query.pools || g_strv_contains(query.pools, result->label))
                    add_result(sweep, file, result, value, query.skip_zero);
            }
        }
    }
    for (guint i = sweeps->len; i-- > 0;)
        if (!is_worth_drawing(sweeps->pdata[i]))
            g_ptr_array_remove_index(sweeps, i);
    g_ptr_array_sort(sweeps, longest_first); /* Stable, so equals keep the order of the run. */
    return sweeps;
}
