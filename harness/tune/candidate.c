#include "harness/tune/candidate.h"

#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/tasks/value.h"

#include <math.h>
#include <string.h>

/* A pool that is offered this many times its capacity is ruled out without a trial. No calibration
 * error could hide so large an overload, and draining the backlog would make the trial slow. */
static const double HOPELESS_LOAD = 2;

/* The workload keys for which a higher value means a heavier load. */
static const char *const load_keys[] = {"rate", "load", "clients", "speed", "stretch", NULL};

static void candidate_free(void *pool)
{
    struct candidate *self = pool;
    g_array_unref(self->readings);
    g_array_unref(self->simulated_trials);
    forecast_clear(&self->forecast);
    forecast_clear(&self->raised);
    for (size_t i = 0; i < G_N_ELEMENTS(self->tasks); i++)
        g_clear_pointer(&self->tasks[i], histogram_free);
    g_clear_pointer(&self->lengthened, case_pool_free);
    g_free(self->spec);
    g_free(self->family);
    g_free(self->label);
    g_free(self->load);
    g_free(self->failure);
    g_free(self);
}

void candidates_clear(struct candidates *pools)
{
    g_clear_pointer(&pools->all, g_ptr_array_unref);
}

static const char *swept_value(const struct plan_case *plan_case, const struct sweep *sweep)
{
    return assignments_get(plan_case->swept, sweep->key);
}

static void add_size(GArray *keys, const struct case_pool *case_pool, const char *key, int size)
{
    g_autofree char *text = g_strdup_printf("%d", size);
    if (source_has_key(case_pool->source, key) && !assignments_get(keys, key))
        assignments_add(keys, key, text);
}

static int reachable_threads(const struct workload_setting *setting)
{
    return setting->design->abilities & POOL_THREADS ? workload_ideal_workers(setting) : 0;
}

/* Returns the keys in the pool's spec, followed by the swept keys that apply to the pool. */
static GArray *keys_of(const struct candidate *pool, const struct section *section)
{
    const GArray *typed = pool->case_pool->spec->assignments;
    GArray *keys = assignments_new();
    for (guint i = 0; i < typed->len; i++)
        assignments_add(keys, assignment_at(typed, i)->key, assignment_at(typed, i)->value);
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct resolved_sweep *resolved = section->sweeps->pdata[i];
        const char *key = resolved->sweep->key;
        if (sweep_is_of_pools(resolved, section->pools) &&
            source_has_key(pool->case_pool->source, key) && !assignments_get(keys, key))
            assignments_add(keys, key, swept_value(pool->plan_case, resolved->sweep));
    }
    return keys;
}

static char *spec_text(const struct case_pool *case_pool, const GArray *keys,
                       const char *const *omitted)
{
    GString *spec = g_string_new(case_pool->spec->name);
    char separator = ':';
    for (guint i = 0; i < keys->len; i++) {
        const struct assignment *one = assignment_at(keys, i);
        const char *quote = strchr(one->value, ',') ? "\"" : "";
        if (g_strv_contains(omitted, one->key))
            continue;
        g_string_append_printf(spec, "%c%s=%s%s%s", separator, one->key, quote, one->value, quote);
        separator = ',';
    }
    return g_string_free(spec, false);
}

/* If all candidates are configurations of one pool, the swept keys are enough for a label. */
static char *label_of(const struct candidate *pool, const struct section *section)
{
    if (pool->load)
        return g_strdup(pool->load);
    if (section->pools->len > 1 || section->sweeps->len == 0)
        return g_strdup(pool->spec);
    GString *label = g_string_new(NULL);
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct sweep *sweep = ((struct resolved_sweep *)section->sweeps->pdata[i])->sweep;
        g_string_append_printf(label, "%s%s=%s", i ? "," : "", sweep->key,
                               swept_value(pool->plan_case, sweep));
    }
    return g_string_free(label, false);
}

static void write_specs(struct candidate *pool, const struct section *section, bool of_load)
{
    const struct case_pool *case_pool = pool->case_pool;
    g_autoptr(GArray) keys = keys_of(pool, section);
    struct workload_setting larger = case_pool->setting;
    larger.config.max++;
    const char *size_key = reachable_threads(&larger) > pool->threads ? "max" : "core";
    pool->family =
        spec_text(case_pool, keys, (const char *[]){of_load ? NULL : "workers", size_key, NULL});

    /* Spell out default sizes, or the spec would mean another size on a machine with other CPUs. */
    const struct pool_config *config = &case_pool->setting.config;
    if ((case_pool->setting.design->abilities & POOL_SIZED) && !assignments_get(keys, "workers")) {
        if (!assignments_get(keys, "core") && !assignments_get(keys, "max") &&
            config->core == config->max) {
            add_size(keys, case_pool, "workers", config->max);
        } else {
            add_size(keys, case_pool, "core", config->core);
            add_size(keys, case_pool, "max", config->max);
        }
    }
    pool->spec = spec_text(case_pool, keys, (const char *[]){NULL});
}

static double offered_load(const struct candidate *pool)
{
    const struct workload_setting *setting = &pool->case_pool->setting;
    /* A plug-in may run tasks in the caller without saying so. */
    bool callers_help = pool->threads == 0 || pool->case_pool->source->path ||
                        setting->config.reject == POOL_CALLER_RUNS;
    return traffic_mean_rate(&setting->params) * workload_task_ns(&setting->params) / 1e9 /
           (pool->threads + (callers_help ? setting->params.producers : 0));
}

static void set_load(struct candidate *pool, const struct sweep *sweep)
{
    pool->cost = -value_number(workload_key(pool->plan_case->workload, sweep_plain_key(sweep)),
                               &pool->case_pool->setting.params);
    pool->load = g_strconcat(sweep->key, "=", swept_value(pool->plan_case, sweep), NULL);
}

static bool find_load_key(struct candidates *pools, const struct section *section, GError **error)
{
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct resolved_sweep *resolved = section->sweeps->pdata[i];
        const char *key = resolved->sweep->key;
        if (sweep_is_of_pools(resolved, section->pools) || resolved->sweep->values->len == 1)
            continue;
        if (!g_strv_contains(load_keys, sweep_plain_key(resolved->sweep)) || pools->load_key)
            return input_error(error,
                               "%s: this changes the work, so the easiest value would win; put one "
                               "value in --workload, and sweep the pool's keys, or one of rate, "
                               "load, clients, speed and stretch alone",
                               resolved->place);
        pools->load_key = key;
    }
    return true;
}

static void add_case(struct candidates *pools, const struct plan_case *plan_case,
                     const struct section *section, GHashTable *labels)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct case_pool *case_pool = case_pool_at(plan_case, i);
        if (case_pool->unsupported) {
            if (pools->left_out++ == 0)
                pools->first_left_out = case_pool;
            continue;
        }
        struct candidate *pool = g_new(struct candidate, 1);
        *pool = (struct candidate){
            .readings = g_array_new(false, false, sizeof(struct reading)),
            .simulated_trials = g_array_new(false, false, sizeof(struct reading)),
            .plan_case = plan_case,
            .case_pool = case_pool,
            .threads = reachable_threads(&case_pool->setting),
        };
        write_specs(pool, section, pools->load_key);
        pool->cost = pool->threads;
        pool->offered_load = offered_load(pool);
        if (pools->load_key)
            set_load(pool, section_sweep(section, pools->load_key)->sweep);
        pool->label = label_of(pool, section);
        /* Skip duplicates: a pool with no size is the same at every value of workers. */
        if (g_hash_table_add(labels, g_strconcat(pool->spec, "\n", pool->load, NULL)))
            g_ptr_array_add(pools->all, pool);
        else
            candidate_free(pool);
    }
}

/* Rules out the overloaded candidates, except the least overloaded one. That one is still tried, so
 * that there is a closest miss to show. */
static void rule_out_hopeless(const GPtrArray *all)
{
    struct candidate *lightest = all->pdata[0];
    for (guint i = 0; i < all->len; i++) {
        struct candidate *pool = all->pdata[i];
        if (pool->offered_load < lightest->offered_load)
            lightest = pool;
        if (pool->offered_load >= HOPELESS_LOAD)
            pool->status = SEARCH_HOPELESS;
    }
    lightest->status = SEARCH_UNTRIED;
}

static bool check_metric(const struct case_pool *case_pool, const char *metric, GError **error)
{
    const struct workload *workload = case_pool->workload;
    const struct workload_profile *profile = &case_pool->setting.params.profile;
    if (metric_times_tasks(metric) && !workload->traits.times_tasks)
        return input_error(error,
                           "--target: %s does not time single tasks, so it has no %s; use a "
                           "workload such as open, or a metric such as real_time",
                           workload->name, metric);
    if (metric_counts_lateness(metric) && !profile->deadline_ns)
        return input_error(error, "--target: %s needs a deadline, and the workload has none; %s",
                           metric,
                           workload_key(workload, "deadline")
                               ? "add one to --workload, such as deadline=200ms"
                               : "use open, closed or trace, with a key such as deadline=200ms");
    if (strcmp(metric, METRIC_RECOVERY_NS) == 0 && profile->surge.factor == 0)
        return input_error(error,
                           "--target: %s needs a surge to recover from; use the workload "
                           "open, with a key such as surge=3",
                           metric);
    return true;
}

bool candidates_gather(struct candidates *pools, const struct plan *plan,
                       const struct section *section, const struct target *target, GError **error)
{
    const struct resolved_workload *workload = section->workloads->pdata[0];
    *pools = (struct candidates){.all = g_ptr_array_new_with_free_func(candidate_free),
                                 .workload = workload->spec->text};
    for (int i = 0; i < target->count; i++)
        if (!check_metric(case_pool_at(plan_case_at(plan, 0), 0), target->clauses[i].metric, error))
            return false;
    if (!find_load_key(pools, section, error))
        return false;
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->cases->len; i++)
        add_case(pools, plan_case_at(plan, i), section, labels);
    if (pools->all->len == 0)
        return input_error(error, "no swept configuration can run; the first is %s: %s",
                           pools->first_left_out->name, pools->first_left_out->unsupported);

    const struct candidate *first = pools->all->pdata[0];
    for (guint i = 0; i < pools->all->len && pools->load_key; i++) {
        const struct candidate *other = pools->all->pdata[i];
        if (strcmp(first->spec, other->spec) != 0)
            return input_error(error,
                               "a sweep over %s finds the highest load of one configuration, but "
                               "here are '%s' and '%s'; keep one, or put one %s in --workload",
                               pools->load_key, first->spec, other->spec, pools->load_key);
    }
    for (guint i = 0; i < pools->all->len && !pools->load_key; i++) {
        const struct workload_params *ours = &first->case_pool->setting.params;
        const struct workload_params *theirs =
            &((struct candidate *)pools->all->pdata[i])->case_pool->setting.params;
        if (ours->profile.rate != theirs->profile.rate || ours->producers != theirs->producers)
            return input_error(error,
                               "load and workers-per-producer follow the pool's size, so each size "
                               "would get other traffic; give rate and producers, or fix the size");
    }
    if (target_forbids_rejections(target))
        rule_out_hopeless(pools->all);
    return true;
}

void candidate_add_tasks(struct candidate *pool, const struct target *target, const struct row *row)
{
    for (int i = 0; i < target->count; i++) {
        g_autofree char *timing = metric_timing(target->clauses[i].metric);
        g_autoptr(GPtrArray) encoded = g_ptr_array_new();
        if (!timing || !facts_text(&row->histograms, timing))
            continue;
        g_ptr_array_add(encoded, (char *)facts_text(&row->histograms, timing));
        struct histogram *all = histogram_decode_all(encoded, NULL);
        if (pool->tasks[i]) {
            histogram_merge(all, pool->tasks[i]);
            histogram_free(pool->tasks[i]);
        }
        pool->tasks[i] = all;
    }
}

double candidate_overall(const struct candidate *pool, const struct target *target, int clause)
{
    if (clause_is_on_time(&target->clauses[clause])) {
        /* Every trial of a pool has as many tasks, so the mean of their shares is the overall
         * share. */
        const GArray *readings = pool->readings;
        double sum = 0;
        for (guint i = 0; i < readings->len; i++)
            sum += g_array_index(readings, struct reading, i).values[clause];
        return sum / readings->len;
    }
    const struct histogram *tasks = pool->tasks[clause];
    return tasks ? (double)histogram_percentile(tasks,
                                                metric_percentile(target->clauses[clause].metric))
                 : NAN;
}
