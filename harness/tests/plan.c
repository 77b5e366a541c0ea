/* From text to trials: values, specs, sweeps, suites and the order of a round. */
#include "harness/catalog/peers.h"
#include "harness/run/order.h"
#include "harness/tests/program.h"
#include "workloads/kinds/registry.h"
#include "workloads/tasks/value.h"

#include <unistd.h>

enum { CPUS = 6, SEED = 20240 };

static struct topology *topology;

/* Each entry as "NAME core max", or the error. */
static char *expand(const char *text)
{
    g_autoptr(GError) error = NULL;
    struct section *overrides = section_new();
    struct suite *suite =
        suite_parse(text, "test.ini", (struct sweep_rules){.topology = topology}, &error);
    struct plan *plan = suite ? plan_new(suite, overrides, topology, &error) : NULL;
    g_assert_true((plan == NULL) == (error != NULL));
    GString *lines = g_string_new(error ? error->message : "");
    for (guint i = 0; plan && i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = plan_case->pools->pdata[j];
            g_string_append_printf(lines, "%s %d %d%s%s%s\n", case_pool->name,
                                   case_pool->setting.config.core, case_pool->setting.config.max,
                                   case_pool->unsupported ? " no" : "",
                                   case_pool->expected ? " " : "",
                                   case_pool->expected ? status_name(case_pool->expected) : "");
        }
    }
    g_clear_pointer(&plan, plan_free);
    g_clear_pointer(&suite, suite_free);
    section_free(overrides);
    return g_string_free(lines, false);
}

static void expect_plan(const char *text, const char *expected)
{
    g_autofree char *lines = expand(text);
    g_assert_cmpstr(lines, ==, expected);
}

static void expect_error(const char *text, const char *part)
{
    g_autofree char *message = expand(text);
    assert_contains(message, part);
}

static void test_durations(void)
{
    static const struct {
        const char *name;
        int64_t ns;
    } units[] = {{"ns", 1}, {" US", 1000}, {"µs", 1000}, {"ms", 1000000}, {"s", 1000000000}};
    const struct key key = {"gap", KEY_DURATION, 0, NULL, 0, 1e15, NULL, NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int i = 0; i < 2000; i++) {
        int unit = g_rand_int_range(random, 0, G_N_ELEMENTS(units));
        int whole = g_rand_int_range(random, 0, 100000);
        int thousandths = unit ? g_rand_int_range(random, 0, 1000) : 0;
        g_autofree char *text = g_strdup_printf("%d.%03d%s", whole, thousandths, units[unit].name);
        int64_t ns = -1;
        g_assert_true(value_parse(&key, text, &ns, NULL));
        g_assert_cmpint(ns, ==, whole * units[unit].ns + thousandths * units[unit].ns / 1000);
    }
    static const char *const bad[] = {"", "5", "-1ms", "nanms", "infs", "0x10ms", "1,5ms", "1e99s"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(value_parse(&key, bad[i], &(int64_t){0}, NULL));
}

static void test_distributions(void)
{
    static const char *const good[][2] = {
        {"EXP( 5 ms )", "exp(5000000ns)"},
        {"lognormal(1us, 0.5)", "lognormal(1000ns,0.5)"},
        {"lognormal(1us,1us)", "lognormal(1000ns,0.832554611)"},
        {"Mix( Short: 95% :1us, long:5%:uniform(1ms,3ms) )",
         "mix(short:95%:1000ns,long:5%:uniform(1000000ns,3000000ns))"},
    };
    const struct key key = {"work", KEY_DISTRIBUTION, 0, NULL, 0, 1e12, NULL, NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    struct key_distribution value;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(value_parse(&key, good[i][0], &value, NULL));
        g_autofree char *text = distribution_text(&value);
        g_assert_cmpstr(text, ==, good[i][1]);
    }
    g_assert_cmpfloat_with_epsilon(value.mean_ns, 100950, 1e-6);
    /* Damaged text is refused with a message, or means something that can be written again. */
    for (int i = 0; i < 2000; i++) {
        g_autofree char *damaged = g_strdup(good[i % G_N_ELEMENTS(good)][0]);
        damaged[g_rand_int_range(random, 0, (int)strlen(damaged))] =
            "(),:% 0."[g_rand_int_range(random, 0, 9)];
        g_autoptr(GError) error = NULL;
        g_assert_true(value_parse(&key, damaged, &value, &error) == !error);
        g_autofree char *text = error ? NULL : distribution_text(&value);
        g_assert_true(error || value_parse(&key, text, &value, NULL));
    }
    expect_plan("[a]\npools = single\nworkload = open:work=mix(a:50%:0, b:50%:exp(1us)),rate=5",
                "open/rate=5/work=mix(a:50%:0,b:50%:exp(1us))/single 1 1\n");
    expect_error("[a]\nworkload = open:work=mix(a:50%:0,b:40%:1us)", "add up to 90%");
    expect_error("[a]\nworkload = open:work=mix(a:50%:0,A:50%:1us)", "two classes are called a");
    expect_error("[a]\nworkload = open:work=mix(a:100%:0),sleep=mix(b:100%:0)", "one class");
    expect_error("[a]\nworkload = open:work=lognormal(1ms,9)", "the limit is 2.5");
}

static void test_fallbacks_match_the_library(void)
{
    struct pool_config parsed = {.core = 1, .max = 1};
    struct pool_config library = pool_config_default(1);
    value_set_fallbacks(pool_keys, &parsed);
    for (const struct key *key = pool_keys; key->name; key++)
        g_assert_cmpfloat(value_number(key, &parsed), ==, value_number(key, &library));
}

static void test_sizes_and_sweeps(void)
{
    expect_plan("[a]\nworkload = flood:producers=2\npools = jdk8 jdk8:max=2 jdk8:core=9 single",
                "flood/producers=2/jdk8 4 4\nflood/producers=2/jdk8:max=2 2 2\n"
                "flood/producers=2/jdk8:core=9 9 9\nflood/producers=2/single 1 1\n");
    expect_plan("[a]\nworkload = flood\npools = jdk6\nsweep = workers=1..cpus,cpus/2,2*cpus,4",
                "flood/workers=1/jdk6 1 1\nflood/workers=2/jdk6 2 2\nflood/workers=4/jdk6 4 4\n"
                "flood/workers=6/jdk6 6 6\nflood/workers=3/jdk6 3 3\n"
                "flood/workers=12/jdk6 12 12\n");
    expect_plan("[a]\nworkload = flood burst\npools = jdk8:workers=2 spawn\n"
                "sweep = gap=1ms capacity=8",
                "flood/capacity=8/jdk8:workers=2 2 2\nflood/capacity=8/spawn 1 1 no\n"
                "burst/capacity=8/gap=1ms/jdk8:workers=2 2 2\n"
                "burst/capacity=8/gap=1ms/spawn 1 1 no\n");
    expect_plan("[a]\nworkload = flood\npools = jdk8:workers=2,label=two\nsweep = workers=1,2",
                "flood/workers=1/two 1 1 no\nflood/workers=2/two 2 2\n");
    expect_plan("[a]\nworkload = open:work=\"uniform(1us,2us)\"\npools = jdk8:label=\"a, b\"",
                "open/work=uniform(1us,2us)/a, b 5 5\n");
}

static void test_suites_as_people_type_them(void)
{
    g_autofree char *clean =
        expand("[suite]\npools = jdk6 jdk8:core=1,max=3\n[a]\nworkload = flood\n"
               "sweep = work=0,1us producers=1..2\n");
    assert_contains(clean, "flood/producers=2/work=1us/jdk8:core=1,max=3 1 3\n");
    expect_plan("\xEF\xBB\xBF; mine\r\n[ Suite ]\r\n\tPools: jdk6, jdk8:core=1, max=3 # two\r\n\r\n"
                "  [a]\r\n  WORKLOAD=Flood\r\n  sweep = work = 0, 1US ; small\r\n"
                "      producers = 1 .. 2",
                clean);
    expect_plan("[a]\nworkload = \"flood\"\nsweep = \"work=0,1us producers=1..2\"\n"
                "pools =\n  jdk6\n  jdk8:core=1,max=3\n",
                clean);
}

static void test_text_stays_as_typed(void)
{
    g_autoptr(GError) error = NULL;
    struct sweep *sweep =
        sweep_parse("Config=/Etc/A.conf,../a.conf,/etc/a.conf,all-cpus,v1..v2,\"1..2\",4..CPUS",
                    (struct sweep_rules){.topology = topology}, &error);
    g_assert_no_error(error);
    g_ptr_array_add(sweep->values, NULL);
    g_autofree char *values = g_strjoinv(" ", (char **)sweep->values->pdata);
    g_assert_cmpstr(values, ==, "/Etc/A.conf ../a.conf /etc/a.conf all-cpus v1..v2 1..2 4 6");
    sweep_free(sweep);

    g_auto(GStrv) pools =
        spec_split_list("jdk8 jdk6:label=base ../good.so a:label=8 ../b.so", false);
    g_assert_cmpstrv(pools, ((const char *[]){"jdk8", "jdk6:label=base", "../good.so", "a:label=8",
                                              "../b.so", NULL}));
    expect_plan("[run #1] ; one\nworkload = flood\npools = ; below\n\n  single ; jdk6\n"
                "  single:label=\"A ; b # c\" # jdk8\n  rounds: 2",
                "flood/single 1 1\nflood/A ; b # c 1 1\n");
    expect_error("[a]\nworkload = flood\nsweep = work=1us..4us", "'1us..4us' is no range");
    expect_error("[a]\nworkload = flood\nsweep = workers=8..2", "'8..2' is no range");
}

/* A plug-in's values make different cases however little they differ. */
static void test_plugin_values_name_cases(void)
{
    g_autofree char *plugin = g_shell_quote(BUILD_DIR "/harness/described.so");
    g_autofree char *line = g_strdup_printf(
        "run --dry-run --pool %s --workload flood --sweep 'fault=A b,ab' --sweep work=1US,1us",
        plugin);
    g_autofree char *plan = program_run("", line, 0);
    assert_contains(plan, "flood/fault=A b/work=1us/");
    assert_contains(plan, "in 2 cases");
}

/* By a link, since the build folder's path may hold spaces. The plug-in has `grain`, and also
 * `work` and `queue`, which stand here for any key that poolbench gains. */
static void link_plugin(void)
{
    unlink("own.so");
    g_assert_cmpint(symlink(BUILD_DIR "/harness/version-1.so", "own.so"), ==, 0);
}

static void test_a_plugin_keeps_its_keys(void)
{
    link_plugin();
    g_autoptr(json_object) results = program_results(
        "",
        "--pool ./own.so:workers=1 --workload flood --sweep work=large --sweep workload.work=1US "
        "--rounds 1 --time 1ms",
        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpstr(field_text(row, "case"), ==, "flood/work=large/workload.work=1us");
    g_assert_cmpstr(field_text(json_object_object_get(row, "pool_params"), "work"), ==, "large");
    g_assert_cmpfloat(field_number(json_object_object_get(row, "params"), "work"), ==, 1000);
}

/* `rest` follows a section's line of pools: the plug-in and jdk8. */
static void expect_beside_plugin(const char *rest, int status, const char *part)
{
    g_autofree char *suite = g_strconcat("[a]\npools = ./own.so:label=own jdk8\n", rest, NULL);
    g_assert_true(g_file_set_contents("own.ini", suite, -1, NULL));
    program_expect("run own.ini --dry-run", status, part);
}

static void test_whose_key_a_sweep_sets(void)
{
    link_plugin();
    expect_beside_plugin("workload = flood\nsweep = grain=large", 0, "flood/grain=large/own");
    expect_beside_plugin("workload = flood\nsweep = work=large", 0, "flood/work=large/own");
    expect_beside_plugin("workload = flood:work=1us\nsweep = work=large", 0,
                         "flood/work=large/workload.work=1us/own");
    expect_beside_plugin("workload = flood\nsweep = grain=large,workload.work=1us", 0,
                         "flood/grain=large/work=1us/own");
    expect_beside_plugin("workload = flood\nsweep = queue=large", 0,
                         "jdk8 cannot take queue=large");
    /* A plug-in has no say in a section that does not run it. */
    expect_beside_plugin(
        "workload = burst\n[b]\npools = jdk8\nworkload = flood\nsweep = work=large", 2,
        "line 7: on flood: work=large");
    expect_beside_plugin(
        "workload = flood\nsweep = work=0\n[b]\npools = jdk8\nworkload = flood:work=0", 2,
        "one section gives a key to a plug-in");
    expect_error("[a]\nworkload = flood\nsweep = work=0 workload.work=1us", "write it one way");
    expect_error("[a]\nworkload = flood\nsweep = workload.workers=1", "unknown key 'workers'");
}

static void test_peers_stand_for_every_peer(void)
{
    g_autofree char *lines = expand("[a]\nworkload = flood\npools = single peers");
    for (const struct peer *peer = peers; peer->name; peer++)
        assert_contains(lines, peer->name);
    g_assert_nonnull(peers[0].name);
}

static void test_long_lines(void)
{
    g_autoptr(GString) suite = g_string_new("[a]\nworkload = flood\npools =");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 1; i <= 40; i++) {
        g_string_append_printf(suite, "%s jdk8:workers=%d", i == 20 ? "\n" : "", i);
        g_string_append_printf(expected, "flood/jdk8:workers=%d %d %d\n", i, i, i);
    }
    expect_plan(suite->str, expected->str);
}

static void test_sweeps_fit_each_workload(void)
{
    expect_error("[a]\nworkload = pingpong burst\nsweep = gap=1ms,soon",
                 "line 3: on pingpong: gap=soon");
    /* Whatever a workload refuses in its own spec, it refuses in a sweep. */
    static const char *const values[] = {"0", "1", "2000", "1000000000", "1us", "50m", "exp(1ms)"};
    for (const struct workload *const *workload = workloads; *workload; workload++) {
        for (const struct key *key = (*workload)->keys; key && key->name; key++) {
            for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
                if (value_parse(key, values[i], &(struct workload_params){0}, NULL))
                    continue;
                g_autofree char *text = g_strdup_printf("[a]\nworkload = %s\nsweep = %s=%s",
                                                        (*workload)->name, key->name, values[i]);
                expect_error(text, "line 3: on ");
            }
        }
    }
}

static void test_suite_errors(void)
{
    expect_error("[suite]\n\nrounds\n[a]\nworkload = flood", "line 3: expected [section]");
    expect_error("[a]\nworkload = flood\nswep = work=0", "line 3: unknown setting 'swep'");
    expect_error("[a]\nworkload = flood\n[b]\n\n[c]\nworkload = flood", "line 3: this section");
    expect_error("[a] rounds = 3\nworkload = flood", "line 1: a setting follows the heading");
    expect_error("[a]\nworkload = flood\npin = 99, 98", "line 3: ");
    expect_error("[a]\nworkload = flood\npools = \"jdk6\" \"jdk9\"", "unknown pool 'jdk9'");
    expect_error("rounds = 3", "line 1: 'rounds' is outside any section");
    expect_error("[a]\nworkload = flood:work=1", "line 2: work=1: the number has no unit");
    expect_error("[a]\nworkload = flood\ntime = 1s\ntime = 2s", "line 4: this setting already");
    expect_error("[a]\nworkload = flood\n[b]\nworkload = flood\nrounds = 2", "line 4: an earlier");
    expect_error("[a]\nworkload = flood\npin = 99", "line 3: ");
    expect_error("[a]\nworkload = flood\npools =\n", "line 3: 'pools' has no value");
    expect_error("", "no workload");
    g_autofree char *zeros = g_strnfill(100000, '0');
    g_autofree char *long_line = g_strconcat("[a]\nworkload = flood:work=", zeros, "1us", NULL);
    expect_error(long_line, "line 2: the line is longer");
}

/* Whatever a damaged suite holds, it is planned or refused with its place. */
static void test_damaged_suites(void)
{
    static const char alphabet[] = "=,:\"[]()#;. \n0129*/cpus";
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int i = 0; i < 300; i++) {
        char text[] = "[suite]\npools = jdk6 jdk8:core=1,label=\"a,b\"\nrounds = 3\n[a]\n"
                      "workload = open:work=uniform(1us,2us)\nsweep = workers=1..cpus rate=5,6\n";
        for (int changes = g_rand_int_range(random, 1, 4); changes > 0; changes--)
            text[g_rand_int_range(random, 0, sizeof text - 1)] =
                alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autofree char *result = expand(text);
        if (!g_str_has_prefix(result, "open"))
            assert_contains(result, "test.ini, line ");
    }
}

static void test_rounds_are_balanced(void)
{
    enum { POOLS = 5 };
    struct section *overrides = section_new();
    struct suite *suite = suite_parse("[a]\nworkload = open\npools = jdk6 jdk8 single spawn inline",
                                      "", (struct sweep_rules){.topology = topology}, NULL);
    struct plan *plan = plan_new(suite, overrides, topology, NULL);
    const struct plan_case *plan_case = plan->cases->pdata[0];
    int times_first_under_other_seeds[POOLS] = {0};
    for (uint64_t seed = 0; seed < 50; seed++) {
        int seen[POOLS][POOLS] = {{0}};
        for (int round = 0; round < 3 * POOLS; round++) {
            g_autoptr(GPtrArray) order = order_round(seed, plan_case, round, NULL);
            g_assert_cmpuint(order->len, ==, POOLS);
            for (guint place = 0, pool; place < POOLS; place++) {
                g_assert_true(g_ptr_array_find(plan_case->pools, order->pdata[place], &pool));
                g_assert_cmpint(++seen[pool][place], ==, round / POOLS + 1);
                times_first_under_other_seeds[pool] += round == 0 && place == 0;
            }
        }
    }
    for (int pool = 0; pool < POOLS; pool++)
        g_assert_cmpint(times_first_under_other_seeds[pool], >, 0);
    plan_free(plan);
    suite_free(suite);
    section_free(overrides);
}

static void test_growth_needs_a_way_to_max(void)
{
    expect_plan("[a]\nworkload = lifecycle:phase=grow\npools = jdk8:label=a,core=1,max=4 "
                "jdk8:label=b,core=1,max=4,grow=threads-first",
                "lifecycle/phase=grow/a 1 4 no\nlifecycle/phase=grow/b 1 4\n");
}

static void test_expectations(void)
{
    expect_plan("[a]\nworkload = flood\nExpect = jdk8:core=1,max=2 : HANG, \"b c\":wrong # why\n"
                "pools = jdk8:core=1,max=2 single:label=\"b c\" single\n"
                "[b]\nworkload = burst\npools = jdk8:core=1,max=2",
                "flood/jdk8:core=1,max=2 1 2 hang\nflood/b c 1 1 wrong\nflood/single 1 1\n"
                "burst/jdk8:core=1,max=2 1 2\n");
    expect_plan("[suite]\nexpect = single:crash\npools = single\n[a]\nworkload = flood\n"
                "[b]\nworkload = burst\nexpect = single:hang",
                "flood/single 1 1 crash\nburst/single 1 1 hang\n");
    expect_error("[a]\nworkload = flood\nexpect = jdk9:hang", "line 3: no pool here has the label");
    expect_error("[a]\nworkload = flood\nexpect = jdk8:hung", "line 3: unknown status 'hung'");
    expect_error("[a]\nworkload = flood\nexpect = jdk8:unsupported", "line 3: unknown status");
    expect_error("[a]\nworkload = flood\nexpect = jdk8:max=2", "line 3: 'jdk8:max=2' is not LABEL");
    expect_error("[a]\nworkload = flood\nexpect = jdk8:hang jdk8:crash", "expected to fail twice");
}

static void test_expectations_in_a_run(void)
{
    g_assert_true(g_file_set_contents(
        "a.ini",
        "[a]\nworkload = closed:clients=1,subtasks=1\nrounds = 1\ntime = 1ms\n"
        "pools = jdk8:workers=2,label=roomy jdk8:workers=1,label=tight\nexpect = tight:hang\n",
        -1, NULL));
    g_autoptr(json_object) results = program_results("", "a.ini", 0);
    g_assert_true(json_object_get_boolean(
        json_object_object_get(element_of(results, "failures", 0), "expected")));
    g_autofree char *table = program_run("", "compare out.json", 0);
    assert_contains(table, "failed as expected (hang): deadlock");
    assert_contains(table, "Failed as the suite expects: tight");
    g_assert_null(strstr(table, "FAILED"));
    program_expect("compare out.json --format json", 0, "\"expected\": true");

    json_object_put(program_results("", "a.ini --pool jdk8:workers=2,label=tight", 1));
    program_expect("run a.ini --pool jdk6:workers=2 --dry-run", 0, "jdk6");
}

static void test_shipped_suites(void)
{
    for (const struct shipped_suite *shipped = shipped_suites; shipped->name; shipped++) {
        g_autofree char *lines = expand(shipped->text);
        g_assert_null(strstr(lines, "test.ini"));
        g_assert_cmpstr(shipped->description, !=, "");
    }
}

int main(int argc, char **argv)
{
    g_setenv("HWLOC_SYNTHETIC", "core:6 pu:1", true);
    g_test_init(&argc, &argv, NULL);
    topology = topology_load(NULL, NULL);
    g_unsetenv("HWLOC_SYNTHETIC"); /* The program itself runs on the real machine. */
    g_assert_cmpint(topology_cpu_count(topology), ==, CPUS);
    g_test_add_func("/distributions", test_distributions);
    g_test_add_func("/durations", test_durations);
    g_test_add_func("/fallbacks", test_fallbacks_match_the_library);
    g_test_add_func("/sizes-and-sweeps", test_sizes_and_sweeps);
    g_test_add_func("/suites-as-typed", test_suites_as_people_type_them);
    g_test_add_func("/text-as-typed", test_text_stays_as_typed);
    g_test_add_func("/plugin-values", test_plugin_values_name_cases);
    g_test_add_func("/plugin-keeps-its-keys", test_a_plugin_keeps_its_keys);
    g_test_add_func("/whose-key", test_whose_key_a_sweep_sets);
    g_test_add_func("/peers", test_peers_stand_for_every_peer);
    g_test_add_func("/long-lines", test_long_lines);
    g_test_add_func("/sweeps-fit-each-workload", test_sweeps_fit_each_workload);
    g_test_add_func("/suite-errors", test_suite_errors);
    g_test_add_func("/damaged-suites", test_damaged_suites);
    g_test_add_func("/balanced-rounds", test_rounds_are_balanced);
    g_test_add_func("/shipped-suites", test_shipped_suites);
    g_test_add_func("/growth", test_growth_needs_a_way_to_max);
    g_test_add_func("/expectations", test_expectations);
    g_test_add_func("/expectations-in-a-run", test_expectations_in_a_run);
    int status = program_run_tests();
    topology_free(topology);
    return status;
}
