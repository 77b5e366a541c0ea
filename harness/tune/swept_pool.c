#include "harness/tune/candidates.h"

#include "harness/plan/value.h"
#include "results/base/error.h"

#include <math.h>
#include <string.h>

/* Its trial would last this many times its schedule, and no error of calibration is that large. */
static const double HOPELESS_LOAD = 2;

/* The keys of which more means a heavier load. */
static const char *const load_keys[] = {"rate", "clients", "speed", "stretch", NULL};

static void candidate_free(void *candidate)
{
    struct candidate *self = candidate;
    g_array_unref(self->contender.readings);
    g_free(self->spec);
    g_free(self->family);
    g_free(self->label);
    g_free(self->load);
    g_free(self);
}

void candidates_clear(struct candidates *candidates)
{
    g_clear_pointer(&candidates->all, g_ptr_array_unref);
}

/* A case keeps its swept values in its name alone. */
static const char *swept_value(const struct plan_case *plan_case, const struct sweep *sweep)
{
    if (sweep->values->len == 1)
        return sweep->values->pdata[0];
    g_autofree char *name = g_strconcat(plan_case->name, "/", NULL);
    for (guint i = 0; i < sweep->values->len; i++) {
        g_autoptr(GString) part = g_string_new(NULL);
        g_string_printf(part, "/%s=%s/", sweep->key, (char *)sweep->values->pdata[i]);
        g_string_replace(part, " ", "", 0);
        if (strstr(name, part->str))
            return sweep->values->pdata[i];
    }
    g_error("the case %s has no value of %s", plan_case->name, sweep->key);
}

static void add_size(GArray *keys, const struct case_pool *case_pool, const char *key, int size)
{
    g_autofree char *text = g_strdup_printf("%d", size);
    if (source_has_key(case_pool->choice->source, key) && !assignments_get(keys, key))
        assignments_add(keys, key, text);
}

static int reachable_threads(const struct workload_setting *setting)
{
    return setting->design->abilities & POOL_THREADS ? workload_ideal_workers(setting) : 0;
}

/* The typed keys, then the swept ones. */
static GArray *keys_of(const struct candidate *candidate, const GPtrArray *sweeps)
{
    const struct pool_choice *pool = candidate->case_pool->choice;
    GArray *keys = assignments_new();
    for (guint i = 0; i < pool->spec->assignments->len; i++)
        assignments_add(keys, assignment_at(pool->spec->assignments, i)->key,
                        assignment_at(pool->spec->assignments, i)->value);
    for (guint i = 0; i < sweeps->len; i++) {
        const struct sweep_choice *choice = sweeps->pdata[i];
        const char *key = choice->sweep->key;
        if (choice->of_pools && source_has_key(pool->source, key) && !assignments_get(keys, key))
            assignments_add(keys, key, swept_value(candidate->plan_case, choice->sweep));
    }
    return keys;
}

static char *spec_text(const struct case_pool *case_pool, const GArray *keys,
                       const char *const *omitted)
{
    GString *spec = g_string_new(case_pool->choice->spec->name);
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

/* Of one pool's configurations, the swept keys alone. */
static char *label_of(const struct candidate *candidate, const struct section *section)
{
    if (candidate->load)
        return g_strdup(candidate->load);
    if (section->pools->len > 1 || section->sweeps->len == 0)
        return g_strdup(candidate->spec);
    GString *label = g_string_new(NULL);
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct sweep *sweep = ((struct sweep_choice *)section->sweeps->pdata[i])->sweep;
        g_string_append_printf(label, "%s%s=%s", i ? "," : "", sweep->key,
                               swept_value(candidate->plan_case, sweep));
    }
    return g_string_free(label, false);
}

static void write_specs(struct candidate *candidate, const GPtrArray *sweeps, bool of_load)
{
    const struct case_pool *case_pool = candidate->case_pool;
    g_autoptr(GArray) keys = keys_of(candidate, sweeps);
    struct workload_setting larger = case_pool->setting;
    larger.config.max++;
    const char *size_key = reachable_threads(&larger) > candidate->threads ? "max" : "core";
    candidate->family =
        spec_text(case_pool, keys, (const char *[]){of_load ? NULL : "workers", size_key, NULL});

    /* A size left to its default would follow the CPUs of the machine that it is pasted on. */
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
    candidate->spec = spec_text(case_pool, keys, (const char *[]){NULL});
}

static double offered_load(const struct candidate *candidate)
{
    const struct workload_setting *setting = &candidate->case_pool->setting;
    if (!workload_key(candidate->plan_case->workload, "rate"))
        return 0;
    /* A plug-in may run tasks in the caller without saying so. */
    bool callers_help = candidate->threads == 0 || candidate->case_pool->choice->source->path ||
                        setting->config.reject == POOL_CALLER_RUNS;
    return setting->params.rate * workload_task_ns(&setting->params) / 1e9 /
           (candidate->threads + (callers_help ? setting->params.producers : 0));
}

static void set_load(struct candidate *candidate, const struct sweep *sweep)
{
    json_object *described = json_object_new_object();
    value_describe(workload_key(candidate->plan_case->workload, sweep->key),
                   &candidate->case_pool->setting.params, described);
    candidate->contender.cost =
        -json_object_get_double(json_object_object_get(described, sweep->key));
    json_object_put(described);
    candidate->load = g_strconcat(sweep->key, "=", swept_value(candidate->plan_case, sweep), NULL);
}

static bool find_load_key(struct candidates *candidates, const struct section *section,
                          GError **error)
{
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct sweep_choice *choice = section->sweeps->pdata[i];
        const char *key = choice->sweep->key;
        if (choice->of_pools || choice->sweep->values->len == 1)
            continue;
        if (!g_strv_contains(load_keys, key) || candidates->load_key)
            return input_error(
                error,
                "%s: this changes the work, so the easiest value would win; put one "
                "value in --workload, and sweep the pool's keys, or one of rate, clients, speed "
                "and stretch alone",
                choice->place);
        candidates->load_key = key;
    }
    return true;
}

static void add_case(struct candidates *candidates, struct plan_case *plan_case,
                     const struct section *section, GHashTable *labels)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct case_pool *case_pool = plan_case->pools->pdata[i];
        if (case_pool->unsupported) {
            if (candidates->left_out++ == 0)
                candidates->first_left_out = case_pool;
            continue;
        }
        struct candidate *candidate = g_new(struct candidate, 1);
        *candidate = (struct candidate){
            .contender.readings = g_array_new(false, false, sizeof(struct reading)),
            .plan_case = plan_case,
            .case_pool = case_pool,
            .threads = reachable_threads(&case_pool->setting),
        };
        write_specs(candidate, section->sweeps, candidates->load_key);
        candidate->contender.cost = candidate->threads;
        candidate->offered_load = offered_load(candidate);
        if (candidates->load_key)
            set_load(candidate, section_sweep(section, candidates->load_key)->sweep);
        candidate->label = label_of(candidate, section);
        /* A pool with no size is the same at every value of workers. */
        if (g_hash_table_add(labels, g_strconcat(candidate->spec, "\n", candidate->load, NULL)))
            g_ptr_array_add(candidates->all, candidate);
        else
            candidate_free(candidate);
    }
}

/* The least loaded is always tried, so that there is a closest to show. */
static void rule_out_hopeless(const GPtrArray *all)
{
    struct candidate *lightest = all->pdata[0];
    for (guint i = 0; i < all->len; i++) {
        struct candidate *candidate = all->pdata[i];
        if (candidate->offered_load < lightest->offered_load)
            lightest = candidate;
        if (candidate->offered_load >= HOPELESS_LOAD)
            candidate->contender.standing = STANDING_HOPELESS;
    }
    lightest->contender.standing = STANDING_UNTRIED;
}

static bool check_metrics(const struct workload *workload, const struct target *target,
                          GError **error)
{
    for (int i = 0; i < target->count && !workload->times_tasks; i++)
        if (g_regex_match_simple("^(ideal_)?(wait|service|latency|submit_lag|class)_",
                                 target->clauses[i].metric, 0, 0))
            return input_error(error,
                               "--target: %s does not time single tasks, so it has no %s; use a "
                               "workload such as open, or a metric such as real_time",
                               workload->name, target->clauses[i].metric);
    return true;
}

bool candidates_gather(struct candidates *candidates, const struct plan *plan,
                       const struct section *section, const struct target *target, GError **error)
{
    const struct workload_choice *workload = section->workloads->pdata[0];
    *candidates = (struct candidates){.all = g_ptr_array_new_with_free_func(candidate_free),
                                      .workload = workload->spec->text};
    if (!check_metrics(workload->workload, target, error) ||
        !find_load_key(candidates, section, error))
        return false;
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->cases->len; i++)
        add_case(candidates, plan->cases->pdata[i], section, labels);
    if (candidates->all->len == 0)
        return input_error(error, "no swept configuration can run; the first is %s: %s",
                           candidates->first_left_out->name,
                           candidates->first_left_out->unsupported);

    const struct candidate *first = candidates->all->pdata[0];
    for (guint i = 0; i < candidates->all->len && candidates->load_key; i++) {
        const struct candidate *other = candidates->all->pdata[i];
        if (strcmp(first->spec, other->spec) != 0)
            return input_error(error,
                               "a sweep over %s finds the highest load of one configuration, but "
                               "here are '%s' and '%s'; keep one, or put one %s in --workload",
                               candidates->load_key, first->spec, other->spec,
                               candidates->load_key);
    }
    if (target_forbids_rejections(target))
        rule_out_hopeless(candidates->all);
    return true;
}
