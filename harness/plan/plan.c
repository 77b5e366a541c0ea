#include "harness/plan/plan.h"

#include "harness/catalog/task_source.h"
#include "results/base/error.h"

#include <stdio.h>
#include <string.h>

/* The places that a setting may come from, in order of precedence. */
enum { FROM_COMMAND_LINE, FROM_SECTION, FROM_SUITE, FROM_DEFAULTS, LAYERS };

struct planner {
    struct plan *plan;
    const struct topology *topology;
    GHashTable *cases_by_name;
    GHashTable *used; /* The set of sweeps and expectations that apply to some case. */
    /* Maps a spec to its struct resolved_pool, for each pool whose keys are valid in at least one
     * case. */
    GHashTable *valid_pools;
    int64_t trials;
    int64_t expanded_cases; /* The number of cases expanded so far, including repeats. */
    int sweeps;             /* The number of workloads expanded so far. */
};

/* One section of a suite, combined with the settings that it inherits. */
struct experiment {
    const GPtrArray *pools;
    const GPtrArray *workloads;
    GPtrArray *sweeps;
    struct case_options options;
    const struct section *expecting; /* The section that lists the expected failures, or NULL. */
};

static struct experiment inherit(const struct section *const layers[LAYERS])
{
    struct experiment experiment = {.sweeps = g_ptr_array_new()};
    for (int i = LAYERS - 1; i >= 0; i--) {
        const struct section *layer = layers[i];
        experiment.pools = layer->pools->len ? layer->pools : experiment.pools;
        if (layer->workloads->len && i != FROM_COMMAND_LINE)
            experiment.workloads = layer->workloads;
        experiment.options.rounds = layer->rounds ? layer->rounds : experiment.options.rounds;
        if (layer->time_ns || layer->horizon_ns) {
            experiment.options.time_is_set = layer->time_ns != 0;
            experiment.options.time_ns = layer->time_ns ? layer->time_ns : layer->horizon_ns;
        }
        experiment.options.explain |= layer->explain;
        experiment.options.timeline |= layer->timeline;
        experiment.options.pinned_by = layer->pin ? layer : experiment.options.pinned_by;
        /* The suite's expected failures do not apply to workloads that the command line adds. */
        if (layer->expectations->len && layers[FROM_SECTION] != layers[FROM_COMMAND_LINE])
            experiment.expecting = layer;
        for (guint j = 0; j < layer->sweeps->len; j++) {
            const struct resolved_sweep *resolved = resolved_sweep_at(layer->sweeps, j);
            bool replaced = false;
            for (int stronger = 0; stronger < i; stronger++)
                replaced |= section_sweep(layers[stronger], resolved->sweep->key) != NULL;
            if (!replaced && !g_ptr_array_find(experiment.sweeps, resolved, NULL))
                g_ptr_array_add(experiment.sweeps, resolved_sweep_at(layer->sweeps, j));
        }
    }
    return experiment;
}

static bool same_keys(const GArray *a, const GArray *b)
{
    bool same = a->len == b->len;
    for (guint i = 0; same && i < a->len; i++)
        same = assignments_get(b, assignment_at(a, i)->key) != NULL;
    return same;
}

static const char *pin_policy(const struct plan_case *plan_case)
{
    const char *own = plan_case->setting.params.pin;
    return own ? own : plan_case->pinned_by ? plan_case->pinned_by->pin : NULL;
}

/* Adds the case to the plan, or merges it into an earlier case of the same name. Rows are
 * identified by name, so two sections that reach the same case must share it. */
static struct plan_case *add_or_merge_case(struct planner *planner, struct plan_case *fresh,
                                           const char *place, GError **error)
{
    struct plan_case *known = g_hash_table_lookup(planner->cases_by_name, fresh->name);
    if (!known) {
        g_hash_table_insert(planner->cases_by_name, fresh->name, fresh);
        g_ptr_array_add(planner->plan->cases, fresh);
        return fresh;
    }
    bool alike = known->rounds == fresh->rounds &&
                 known->setting.time_ns == fresh->setting.time_ns &&
                 known->setting.time_is_set == fresh->setting.time_is_set &&
                 g_strcmp0(pin_policy(known), pin_policy(fresh)) == 0;
    bool same_owners = same_keys(known->pool_keys.assignments, fresh->pool_keys.assignments);
    known->explain |= fresh->explain;
    known->timeline |= fresh->timeline;
    plan_case_free(fresh);
    if (!same_owners)
        g_set_error(error, INPUT_ERROR, 0,
                    "%s: in the case %s, one section gives a key to a plug-in and another gives it "
                    "to the workload; use two runs",
                    place, known->name);
    else if (!alike)
        g_set_error(
            error, INPUT_ERROR, 0,
            "%s: an earlier section runs the case %s with other rounds, time, horizon or pin; make "
            "them agree, or use two runs",
            place, known->name);
    return alike && same_owners ? known : NULL;
}

static bool label_is_taken(const struct plan_case *plan_case, const char *label)
{
    for (guint i = 0; i < plan_case->pools->len; i++)
        if (strcmp(case_pool_at(plan_case, i)->label, label) == 0)
            return true;
    return false;
}

static struct case_pool *find_spec(const struct plan_case *plan_case, guint count,
                                   const struct spec *spec)
{
    for (guint i = 0; i < count; i++) {
        struct case_pool *case_pool = case_pool_at(plan_case, i);
        if (strcmp(case_pool->spec->text, spec->text) == 0)
            return case_pool;
    }
    return NULL;
}

static void apply_expectation(struct planner *planner, const struct section *expecting,
                              struct case_pool *case_pool)
{
    const struct expectation *expectation =
        expecting ? section_expectation(expecting, case_pool->label) : NULL;
    if (expectation) {
        case_pool->expected = expectation->status;
        g_hash_table_add(planner->used, (void *)expectation);
    }
}

static void add_case_pool(struct plan_case *plan_case, struct case_pool *case_pool)
{
    g_autofree char *plain = g_strdup(case_pool->label);
    for (int copy = 2; label_is_taken(plan_case, case_pool->label); copy++) {
        g_free(case_pool->label);
        case_pool->label = g_strdup_printf("%s#%d", plain, copy);
    }
    case_pool->name = g_strconcat(plan_case->name, "/", case_pool->label, NULL);
    g_ptr_array_add(plan_case->pools, case_pool);
}

static bool prepare_workload(const struct workload *workload, struct workload_params *params,
                             GError **error)
{
    if (params->task) {
        const struct task_source *task = task_source_find(params, error);
        if (!task)
            return false;
        params->task_cost = task->cost;
    }
    return workload_prepare(workload, params, error);
}

/* If every pool that takes `workers` can reach the same size, makes that size the workload's
 * worker count. The `load` key is a share of what that many workers could serve. */
static void adopt_size_of_pools(struct plan_case *plan_case,
                                const struct resolved_workload *workload, const GPtrArray *pools)
{
    int fewest = G_MAXINT, most = 0;
    for (guint i = 0; i < pools->len; i++) {
        const struct resolved_pool *pool = resolved_pool_at(pools, i);
        if (!(pool->source->design.abilities & POOL_SIZED))
            continue;
        int size =
            case_pool_size(pool, workload, plan_case->pool_keys.values, plan_case->setting.workers);
        fewest = MIN(fewest, size);
        most = MAX(most, size);
    }
    if (fewest == most)
        plan_case_set_size(plan_case, most);
}

static bool check_exclusive_keys(const struct plan_case *plan_case, GError **error)
{
    static const char *const exclusive[][2] = {{"load", "rate"},
                                               {"workers-per-producer", "producers"}};
    const struct facts *given = &plan_case->id.assignments;
    for (size_t i = 0; i < G_N_ELEMENTS(exclusive); i++)
        if (facts_find(given, exclusive[i][0]) && facts_find(given, exclusive[i][1]) &&
            workload_key(plan_case->workload, exclusive[i][0]))
            return input_error(error, "%s sets %s; give only one of them", exclusive[i][0],
                               exclusive[i][1]);
    return true;
}

static bool add_case(struct planner *planner, const struct experiment *experiment,
                     const struct resolved_workload *resolved, struct plan_case *fresh,
                     GError **error)
{
    adopt_size_of_pools(fresh, resolved, experiment->pools);
    if (!check_exclusive_keys(fresh, error) ||
        !prepare_workload(resolved->workload, &fresh->setting.params, error)) {
        g_prefix_error(error, "%s: ", resolved->place);
        plan_case_free(fresh);
        return false;
    }
    struct plan_case *plan_case = add_or_merge_case(planner, fresh, resolved->place, error);
    if (!plan_case)
        return false;

    guint earlier = plan_case->pools->len;
    for (guint i = 0; i < experiment->pools->len; i++) {
        struct resolved_pool *pool = resolved_pool_at(experiment->pools, i);
        struct case_pool *case_pool = find_spec(plan_case, earlier, pool->spec);
        if (!case_pool) {
            case_pool = case_pool_new(pool, resolved, &plan_case->setting, plan_case->pool_keys);
            add_case_pool(plan_case, case_pool);
            g_hash_table_insert(planner->plan->pools, case_pool->name, case_pool);
            planner->trials += plan_case->rounds;
            if (!case_pool->misconfigured)
                g_hash_table_insert(planner->valid_pools, pool->spec, pool);
        }
        apply_expectation(planner, experiment->expecting, case_pool);
    }
    return planner->trials <= MAX_TRIALS ||
           input_error(error,
                       "%s: the run has more than the limit of %d trials; use fewer rounds, pools "
                       "or swept values",
                       resolved->place, MAX_TRIALS);
}

static void note_overlaps(const struct sweep_axis *axis, const struct resolved_workload *resolved)
{
    const char *key = sweep_plain_key(axis->sweep);
    if (axis->of_pools && workload_key(resolved->workload, key))
        fprintf(stderr,
                "poolbench: note: the sweep over %s sets a plug-in's key; to set %s's, "
                "sweep " WORKLOAD_PREFIX "%s\n",
                key, resolved->workload->name, key);
    if (!axis->of_pools && assignments_get(resolved->spec->assignments, key))
        fprintf(stderr, "poolbench: note: the sweep over %s replaces its value in '%s'\n", key,
                resolved->spec->text);
}

/* Adds an axis for each sweep that applies to the workload or its pools. */
static bool add_axes(struct planner *planner, const struct experiment *experiment,
                     const struct resolved_workload *resolved, GPtrArray *axes, GError **error)
{
    g_autoptr(GHashTable) workload_keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < experiment->sweeps->len; i++) {
        struct resolved_sweep *sweep = resolved_sweep_at(experiment->sweeps, i);
        const char *key = sweep_plain_key(sweep->sweep);
        bool of_pools = sweep_is_of_pools(sweep, experiment->pools);
        if (!of_pools && !workload_key(resolved->workload, key))
            continue;
        if (!of_pools && !g_hash_table_add(workload_keys, (void *)key))
            return input_error(error,
                               "%s: '%s' is swept both with and without '" WORKLOAD_PREFIX
                               "'; write it one way",
                               sweep->place, key);
        struct sweep_axis *axis = axis_new(sweep, resolved->workload, experiment->pools, error);
        if (!axis)
            return false;
        note_overlaps(axis, resolved);
        g_hash_table_add(planner->used, sweep);
        g_ptr_array_add(axes, axis);
    }
    return true;
}

/* Adds one case for each combination of the sweeps' values. */
static bool add_workload(struct planner *planner, const struct experiment *experiment,
                         const struct resolved_workload *resolved, GError **error)
{
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func(axis_free);
    if (!add_axes(planner, experiment, resolved, axes, error))
        return false;
    int64_t combinations = 1;
    for (guint i = 0; i < axes->len; i++)
        combinations = MIN(combinations * axis_at(axes, i)->sweep->values->len, MAX_CASES + 1);
    planner->expanded_cases += combinations;
    if (planner->expanded_cases > MAX_CASES)
        return input_error(error,
                           "%s: the sweeps make more than the limit of %d cases; use fewer values "
                           "or split the run",
                           resolved->place, MAX_CASES);

    int cpus = topology_usable_cpus(planner->topology);
    for (int64_t index = 0; index < combinations; index++) {
        struct plan_case *fresh = plan_case_new(experiment->options, resolved, axes, index, cpus);
        fresh->sweep = planner->sweeps;
        if (!add_case(planner, experiment, resolved, fresh, error))
            return false;
    }
    planner->sweeps++;
    return true;
}

static bool add_experiment(struct planner *planner, const struct section *const layers[LAYERS],
                           GPtrArray *every_sweep, GError **error)
{
    struct experiment experiment = inherit(layers);
    g_autoptr(GPtrArray) sweeps = experiment.sweeps;
    g_ptr_array_extend(every_sweep, sweeps, NULL, NULL);
    for (guint i = 0; experiment.workloads && i < experiment.workloads->len; i++)
        if (!add_workload(planner, &experiment, resolved_workload_at(experiment.workloads, i),
                          error))
            return false;
    return true;
}

static bool check_sweeps_are_used(const struct planner *planner, const GPtrArray *sweeps,
                                  GError **error)
{
    for (guint i = 0; i < sweeps->len; i++) {
        const struct resolved_sweep *resolved = resolved_sweep_at(sweeps, i);
        if (!g_hash_table_contains(planner->used, resolved))
            return input_error(error,
                               "%s: no workload here has the key '%s'; 'poolbench list workloads' "
                               "shows which do",
                               resolved->place, sweep_plain_key(resolved->sweep));
    }
    return true;
}

static bool check_expectations_are_used(const struct planner *planner, const struct suite *suite,
                                        GError **error)
{
    for (guint i = 0; i <= suite->sections->len; i++) {
        const struct section *section = i ? section_at(suite, i - 1) : suite->shared;
        for (guint j = 0; j < section->expectations->len; j++) {
            const struct expectation *expectation = expectation_at(section, j);
            if (!g_hash_table_contains(planner->used, expectation))
                return input_error(error,
                                   "%s: no pool here has the label '%.80s'; give a pool's label=, "
                                   "or else its whole spec as typed",
                                   expectation->place, expectation->label);
        }
    }
    return true;
}

/* Refuses a pool whose keys conflict in every case, because its spec must be a mistake. A pool
 * whose keys conflict at only some points of a sweep is just unsupported at those points. */
static bool check_keys_agree(const struct planner *planner, const struct plan_case *plan_case,
                             GError **error)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        if (!g_hash_table_contains(planner->valid_pools, case_pool->spec))
            return input_error(error, "%s: on %s: %s", case_pool->place, plan_case->name,
                               case_pool->unsupported);
    }
    return true;
}

/* By default, a sweep is pinned at all of its points or at none, so that only the swept key differs
 * between them. */
static bool place_threads(const struct planner *planner, GError **error)
{
    const GPtrArray *cases = planner->plan->cases;
    g_autofree bool *unpinned = g_new0(bool, planner->sweeps);
    for (guint i = 0; i < cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(planner->plan, i);
        unpinned[plan_case->sweep] |=
            g_str_equal(placement_default(planner->topology, plan_case_threads(plan_case)), "none");
    }
    for (guint i = 0; i < cases->len; i++) {
        struct plan_case *plan_case = plan_case_at(planner->plan, i);
        const char *policy = pin_policy(plan_case)        ? pin_policy(plan_case)
                             : unpinned[plan_case->sweep] ? "none"
                                                          : NULL;
        plan_case->placement =
            placement_new(planner->topology, policy, plan_case_threads(plan_case), error);
        if (!plan_case->placement && plan_case->setting.params.pin)
            g_prefix_error(error, "on %s: ", plan_case->name);
        else if (!plan_case->placement && plan_case->pinned_by)
            g_prefix_error(error, "%s: ", plan_case->pinned_by->pin_place);
        if (!plan_case->placement)
            return false;
    }
    return true;
}

/* A plug-in that does not load fails its trials, and the other pools still run. If no pool loads,
 * that is an input error. */
static bool check_pools_load(const struct planner *planner, GError **error)
{
    g_autoptr(GList) pools = g_hash_table_get_values(planner->valid_pools);
    bool any_loads = false;
    for (const GList *item = pools; item; item = item->next)
        any_loads |= !((struct resolved_pool *)item->data)->source->broken;
    for (const GList *item = pools; item; item = item->next) {
        const struct resolved_pool *resolved = item->data;
        if (!any_loads)
            return input_error(error, "%s: %s", resolved->place, resolved->source->broken);
        if (resolved->source->broken)
            fprintf(stderr, "poolbench: %s: %s. The other pools run without it\n", resolved->place,
                    resolved->source->broken);
    }
    return true;
}

static bool expand(struct planner *planner, const struct suite *suite,
                   const struct section *overrides, GError **error)
{
    g_autoptr(GPtrArray) sweeps = g_ptr_array_new();
    const struct section *layers[LAYERS] = {overrides, overrides, suite->shared,
                                            planner->plan->defaults};
    for (guint i = 0; i <= suite->sections->len; i++) {
        bool from_suite = i < suite->sections->len;
        layers[FROM_SECTION] = from_suite ? section_at(suite, i) : overrides;
        if ((from_suite || overrides->workloads->len) &&
            !add_experiment(planner, layers, sweeps, error))
            return false;
    }
    if (!check_sweeps_are_used(planner, sweeps, error))
        return false;
    /* Skip this check with --pool, which replaces the pools that the expectations name. */
    if (overrides->pools->len == 0 && !check_expectations_are_used(planner, suite, error))
        return false;
    for (guint i = 0; i < planner->plan->cases->len; i++)
        if (!check_keys_agree(planner, plan_case_at(planner->plan, i), error))
            return false;
    return place_threads(planner, error) && check_pools_load(planner, error);
}

struct plan *plan_new(const struct suite *suite, const struct section *overrides,
                      const struct topology *topology, GError **error)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->cases = g_ptr_array_new_with_free_func(plan_case_free);
    plan->pools = g_hash_table_new(g_str_hash, g_str_equal);
    plan->defaults = section_new();
    static const char *const default_pools[] = {"jdk6", "jdk8", "single"};
    for (size_t i = 0; i < G_N_ELEMENTS(default_pools); i++)
        section_add(plan->defaults, SECTION_POOL, default_pools[i], (struct sweep_rules){0},
                    default_pools[i], NULL);

    g_autoptr(GHashTable) cases_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) valid_pools = g_hash_table_new(NULL, NULL);
    struct planner planner = {plan, topology, cases_by_name, used, valid_pools, 0, 0, 0};
    if (!expand(&planner, suite, overrides, error))
        g_clear_pointer(&plan, plan_free);
    return plan;
}

void plan_limit_horizon(struct plan *plan, int64_t horizon_ns)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        struct plan_case *plan_case = plan_case_at(plan, i);
        if (plan_case->setting.time_is_set || plan_case->setting.time_ns <= horizon_ns)
            continue;
        plan_case->setting.time_ns = horizon_ns;
        for (guint j = 0; j < plan_case->pools->len; j++)
            case_pool_set_time(case_pool_at(plan_case, j), horizon_ns);
    }
}

int64_t plan_longest_horizon_ns(const struct plan *plan)
{
    int64_t longest_ns = 0;
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        if (!plan_case->setting.time_is_set && !plan_case->traits.replays)
            longest_ns = MAX(longest_ns, plan_case->setting.time_ns);
    }
    return longest_ns;
}

void plan_free(const struct plan *plan)
{
    g_hash_table_unref(plan->pools);
    g_ptr_array_unref(plan->cases);
    section_free(plan->defaults);
    g_free((void *)plan);
}
