/* Which comparisons go on, from made-up rounds; and what the shipped suites spend their time on. */
#include "harness/run/stopping.h"
#include "harness/run/estimate.h"
#include "results/model/result_set.h"

#include <math.h>

struct planned {
    struct topology *topology;
    struct suite *suite;
    struct section *overrides;
    struct plan *plan;
    struct stopping_rule rule;
};

static struct planned plan_on(struct topology *topology, struct suite *suite, const char *budget)
{
    struct planned self = {.topology = topology, suite, section_new()};
    g_assert_nonnull(suite);
    self.plan = plan_new(suite, self.overrides, self.topology, NULL);
    g_assert_true(self.plan && stopping_parse(NULL, NULL, budget, &self.rule, NULL));
    stopping_plan(&self.rule, suite->shared->budget_ns, self.plan);
    return self;
}

static struct planned plan_of(struct suite *suite, const char *budget)
{
    return plan_on(topology_load(NULL, NULL), suite, budget);
}

static void planned_clear(struct planned *self)
{
    plan_free(self->plan);
    section_free(self->overrides);
    suite_free(self->suite);
    topology_free(self->topology);
}

static void test_budgets(void)
{
    static const struct {
        const char *settings, *flag;
        double budget_s; /* At least; 0 for a fixed number of rounds. */
    } cases[] = {{"", NULL, 3},           {"budget = 9s", NULL, 9},
                 {"rounds = 4", NULL, 0}, {"rounds = 4\nbudget = 9s", NULL, 0},
                 {"rounds = 4", "7s", 7}, {"budget = 9s", "20s", 20}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("[suite]\n", cases[i].settings, "\n[a]\nworkload = flood", NULL);
        struct planned planned =
            plan_of(suite_parse(text, "", (struct sweep_rules){0}, NULL), cases[i].flag);
        const struct plan_case *plan_case = planned.plan->cases->pdata[0];
        g_assert_cmpint(plan_case->max_rounds > plan_case->rounds, ==, cases[i].budget_s > 0);
        g_assert_cmpfloat(floor((double)planned.rule.budget_ns / 1e9), >=, cases[i].budget_s);
        g_assert_cmpfloat((double)planned.rule.budget_ns / 1e9, <, cases[i].budget_s + 5);
        planned_clear(&planned);
    }
    g_assert_null(
        suite_parse("[a]\nworkload = flood\nbudget = 9s", "", (struct sweep_rules){0}, NULL));
}

/* Each pool's rounds alternate between its time, and that times its swing. */
static void expect_open(const double times[3], const double swings[3], const char *expected)
{
    struct planned planned = plan_of(suite_parse("[a]\nworkload = flood\npools = jdk6 jdk8 single",
                                                 "", (struct sweep_rules){0}, NULL),
                                     NULL);
    const struct plan_case *plan_case = planned.plan->cases->pdata[0];
    g_autoptr(GHashTable) states = pool_states_new();
    for (int i = 0; i < 3; i++) {
        struct pool_state *state = pool_state_edit(states, plan_case->pools->pdata[i]);
        state->values[WATCHED_HEADLINE] = round_values_new();
        for (; state->rounds < 20; state->rounds++) {
            struct round_value value = {state->rounds, times[i] * pow(swings[i], state->rounds % 2),
                                        false};
            g_array_append_val(state->values[WATCHED_HEADLINE], value);
        }
    }
    g_autoptr(GArray) pairs = stopping_open_pairs(&planned.rule, plan_case, states);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < pairs->len; i++) {
        struct open_pair pair = g_array_index(pairs, struct open_pair, i);
        g_string_append_printf(names, "%s/%s%s ", pair.pools[0]->label, pair.pools[1]->label,
                               pair.is_vague ? "?" : "");
    }
    g_assert_cmpstr(names->str, ==, expected);
    planned_clear(&planned);
}

static void test_open_pairs(void)
{
    expect_open((double[]){100, 101, 300}, (double[]){1, 1.01, 1}, "");
    expect_open((double[]){100, 90, 300}, (double[]){1, 1.2, 1}, "jdk8/jdk6 ");
    /* It may be 35% slower, or not at all. */
    expect_open((double[]){100, 90, 300}, (double[]){1, 1.5, 1}, "jdk8/jdk6? ");
    /* Decided, but too wide to say by how much. */
    expect_open((double[]){100, 110, 900}, (double[]){1, 2, 1}, "jdk8/jdk6 ");
    /* Both lose to the baseline, but which is second? */
    expect_open((double[]){100, 300, 280}, (double[]){1, 1, 1.2}, "single/jdk8 ");
}

static bool same_trial(const struct case_pool *a, const struct case_pool *b)
{
    const struct pool_config *left = &a->setting.config, *right = &b->setting.config;
    const struct workload_params *params = &a->setting.params, *others = &b->setting.params;
    /* A workload's own keys are stored in the profile and in `own`, which follows it. */
    size_t keys = offsetof(struct workload_params, profile);
    return a->workload == b->workload && params->producers == others->producers &&
           params->work.shape == others->work.shape &&
           params->work.mean_ns == others->work.mean_ns &&
           params->sleep.mean_ns == others->sleep.mean_ns &&
           params->stack_cache == others->stack_cache && params->memory == others->memory &&
           g_strcmp0(params->pin, others->pin) == 0 &&
           memcmp((const char *)params + keys, (const char *)others + keys,
                  sizeof *params - keys) == 0 &&
           a->setting.workers == b->setting.workers && left->reject == right->reject &&
           g_str_equal(a->spec->text, b->spec->text);
}

static void check_suite(const char *name, const char *machine)
{
    g_setenv("HWLOC_SYNTHETIC", machine, true);
    struct topology *topology = topology_load(NULL, NULL);
    int cpus = topology_cpu_count(topology);
    struct planned planned =
        plan_on(topology, suite_load(name, (struct sweep_rules){.topology = topology}, NULL), NULL);
    double estimate_ns = estimate_total(planned.plan).estimate_ns;
    if (estimate_ns > (double)planned.rule.budget_ns && planned.rule.budget_ns)
        g_error("%s on %s needs %.0f s, which is over its budget", name, machine,
                estimate_ns / 1e9);
    const GPtrArray *cases = planned.plan->cases;
    for (guint i = 0; i < cases->len; i++) {
        const struct plan_case *later = cases->pdata[i];
        for (guint j = 0; j < i; j++) {
            const struct plan_case *earlier = cases->pdata[j];
            if (same_trial(earlier->pools->pdata[0], later->pools->pdata[0]))
                g_error("%s on %d CPUs: %s is %s", name, cpus, earlier->name, later->name);
        }
        /* The default policy depends on the number of threads. */
        for (guint j = 0; j < later->swept->len; j++) {
            const char *key = assignment_at(later->swept, j)->key;
            bool threads = g_str_equal(key, "workers") || g_str_equal(key, "producers");
            const struct plan_case *before = cases->pdata[i - (i > 0)];
            const char *value = assignments_get(before->swept, key);
            if (threads && value && !later->setting.params.pin &&
                before->workload == later->workload && before->swept->len == later->swept->len &&
                before->pinned_by == later->pinned_by &&
                !g_str_equal(before->placement->policy, later->placement->policy))
                g_error("%s on %d CPUs: the pinning changes at %s", name, cpus, later->name);
        }
    }
    planned_clear(&planned);
    g_unsetenv("HWLOC_SYNTHETIC");
}

static void test_shipped_suites(void)
{
    static const char *const machines[] = {"core:1 pu:1",
                                           "core:2 pu:1",
                                           "core:4 pu:2",
                                           "pack:2 numa:1 core:16 pu:2",
                                           "pack:2 numa:4 core:12 pu:2",
                                           "pack:2 numa:1 core:192 pu:2",
                                           "core:768 pu:1"};
    for (const struct shipped_suite *suite = shipped_suites; suite->name; suite++)
        for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
            check_suite(suite->name, machines[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/budgets", test_budgets);
    g_test_add_func("/open-pairs", test_open_pairs);
    g_test_add_func("/shipped-suites", test_shipped_suites);
    return g_test_run();
}
