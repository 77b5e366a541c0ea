#include "harness/plan/plan_case.h"

#include <string.h>

#include "results/base/text.h"

enum { DEFAULT_ROUNDS = 15, DEFAULT_HORIZON_NS = 1000000000 };

static bool read_value(const struct key *key, const char *text, struct value *value, GError **error)
{
    if (key->type != KEY_TEXT && !strchr(text, '(') &&
        (strstr(text, "..") || sweep_follows_machine(text)))
        return sweep_refuse_range(text, error);
    return value_read(key, text, value, error);
}

struct sweep_axis *axis_new(const struct resolved_sweep *resolved, const struct workload *workload,
                            const GPtrArray *pools, GError **error)
{
    const struct sweep *sweep = resolved->sweep;
    bool of_plugins = sweep_is_of_plugins(resolved, pools);
    bool of_pools = sweep_is_of_pools(resolved, pools);
    const struct key *key =
        of_pools ? builtin_pool_key(sweep->key) : workload_key(workload, sweep_plain_key(sweep));
    struct sweep_axis *axis = g_new(struct sweep_axis, 1);
    *axis = (struct sweep_axis){sweep, of_pools, of_plugins || !key || key->type == KEY_TEXT,
                                g_new0(struct value, sweep->values->len)};
    for (guint i = 0; key && i < sweep->values->len; i++) {
        if (read_value(key, text_list_at(sweep->values, i), &axis->values[i],
                       of_plugins ? NULL : error))
            continue;
        axis->values[i].key = NULL;
        if (of_plugins)
            continue;
        if (!of_pools)
            g_prefix_error(error, "on %s: ", workload->name);
        g_prefix_error(error, "%s: ", resolved->place);
        axis_free(axis);
        return NULL;
    }
    return axis;
}

void axis_free(void *axis)
{
    g_free(((struct sweep_axis *)axis)->values);
    g_free(axis);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct assignment *)a)->key, ((const struct assignment *)b)->key);
}

static void identify(struct plan_case *self, GArray *keys)
{
    g_array_sort(keys, compare_keys);
    self->id.workload = self->workload->name;
    GString *name = g_string_new(self->workload->name);
    for (guint i = 0; i < keys->len; i++) {
        const struct assignment *given = assignment_at(keys, i);
        facts_put_text(&self->id.assignments, given->key, given->value);
        g_string_append_printf(name, "/%s=%s", given->key, given->value);
    }
    self->name = g_string_free(name, false);
}

/* Adds a key that identifies the case. Values other than text are lower-cased and stripped of
 * spaces, so that their spelling does not create a different case. */
static void add_case_key(GArray *keys, const char *key, const char *text, bool is_text)
{
    g_autoptr(GString) value = g_string_new(text);
    if (!is_text)
        g_string_replace(g_string_ascii_down(value), " ", "", 0);
    assignments_add(keys, key, value->str);
}

/* Adds a workload key to the case's keys unless it is already there. The key gets WORKLOAD_PREFIX
 * only if the pools are given a key of the same name. */
static void add_workload_key(GArray *keys, const struct plan_case *plan_case, const char *name,
                             const char *text)
{
    bool shared = assignments_get(plan_case->pool_keys.assignments, name) != NULL;
    g_autofree char *key = g_strconcat(shared ? WORKLOAD_PREFIX : "", name, NULL);
    if (!assignments_get(keys, key))
        add_case_key(keys, key, text, workload_key(plan_case->workload, name)->type == KEY_TEXT);
}

void plan_case_free(void *plan_case)
{
    struct plan_case *self = plan_case;
    facts_clear(&self->id.assignments);
    g_free(self->name);
    g_array_unref(self->swept);
    g_array_unref(self->pool_keys.assignments);
    g_array_unref(self->pool_keys.values);
    g_clear_pointer(&self->placement, placement_free);
    g_ptr_array_unref(self->pools);
    g_free(self);
}

/* Gives the case one combination of the axes' values; the last axis changes fastest. */
static void apply_axes(struct plan_case *self, const GPtrArray *axes, int64_t combination,
                       GArray *keys)
{
    for (guint i = axes->len; i-- > 0;) {
        const struct sweep_axis *axis = axis_at(axes, i);
        const GPtrArray *texts = axis->sweep->values;
        const char *text = text_list_at(texts, (guint)(combination % texts->len));
        const struct value *value = &axis->values[combination % texts->len];
        combination /= texts->len;
        assignments_add(self->swept, axis->sweep->key, text);
        if (!axis->of_pools) {
            value_store(value, &self->setting.params);
            continue;
        }
        add_case_key(keys, axis->sweep->key, text, axis->is_text);
        assignments_add(self->pool_keys.assignments, axis->sweep->key, text);
        if (value->key)
            g_array_append_vals(self->pool_keys.values, value, 1);
        if (strcmp(axis->sweep->key, "workers") == 0)
            self->setting.workers = value->field.count;
    }
    for (guint i = 0; i < axes->len; i++) {
        const struct sweep_axis *axis = axis_at(axes, i);
        if (!axis->of_pools)
            add_workload_key(keys, self, sweep_plain_key(axis->sweep),
                             assignments_get(self->swept, axis->sweep->key));
    }
}

struct plan_case *plan_case_new(struct case_options options,
                                const struct resolved_workload *workload, const GPtrArray *axes,
                                int64_t combination, int cpus)
{
    int rounds = options.rounds ? options.rounds : DEFAULT_ROUNDS;
    struct plan_case *self = g_new(struct plan_case, 1);
    *self = (struct plan_case){
        .workload = workload->workload,
        .setting = {.params = workload->params,
                    .time_ns = options.time_ns ? options.time_ns : DEFAULT_HORIZON_NS,
                    .time_is_set = options.time_is_set},
        .swept = assignments_new(),
        .pool_keys = {assignments_new(), pool_values_new()},
        .rounds = rounds,
        .rounds_is_set = options.rounds != 0,
        .max_rounds = rounds,
        .pinned_by = options.pinned_by,
        .explain = options.explain,
        .timeline = options.timeline,
        .pools = g_ptr_array_new_with_free_func(case_pool_free),
    };
    g_autoptr(GArray) keys = assignments_new();
    apply_axes(self, axes, combination, keys);
    const GArray *given = workload->spec->assignments;
    for (guint i = 0; i < given->len; i++)
        add_workload_key(keys, self, assignment_at(given, i)->key, assignment_at(given, i)->value);
    identify(self, keys);
    self->traits = workload_traits(self->workload, &self->setting.params);
    /* Leave a CPU for each producer, except in fork-join, where the caller sleeps or acts as a
     * worker. Use the producer count from the spec, so that sweeping `producers` does not change
     * the number of workers. */
    int busy_producers = self->traits.topic == TOPIC_FORK_JOIN ? 0 : workload->params.producers;
    int ratio = self->setting.params.workers_per_producer;
    if (ratio)
        busy_producers = (cpus + ratio) / (ratio + 1);
    if (!self->setting.workers)
        self->setting.workers = CLAMP(cpus - busy_producers, 1, MAX_WORKERS);
    plan_case_set_size(self, self->setting.workers);
    return self;
}

void plan_case_set_size(struct plan_case *plan_case, int workers)
{
    struct workload_params *params = &plan_case->setting.params;
    int ratio = params->workers_per_producer;
    params->workers = workers;
    if (ratio)
        params->producers = MIN((workers + ratio - 1) / ratio, MAX_PRODUCERS);
}

struct thread_needs plan_case_threads(const struct plan_case *plan_case)
{
    enum topic topic = plan_case->traits.topic;
    bool flat_out =
        topic == TOPIC_THROUGHPUT || topic == TOPIC_FORK_JOIN || topic == TOPIC_REJECTION;
    struct thread_needs needs = {plan_case->setting.params.producers, 1,
                                 flat_out && !workload_sleeps(&plan_case->setting.params),
                                 plan_case->workload->caller_takes_part};
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        if (!case_pool->unsupported)
            needs.workers = MAX(needs.workers, case_pool_threads(case_pool));
    }
    return needs;
}
