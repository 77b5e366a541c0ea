/* The machine's readings, from made-up kernel files, and the warnings that they lead to. */
#include "harness/run/fitness.h"
#include "harness/machine/control.h"
#include "harness/tests/program.h"
#include "results/file/values.h"

#include <unistd.h>

static void put_file(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static struct conditions read_from(const char *root)
{
    g_setenv("HWLOC_SYNTHETIC", "core:2 pu:1", TRUE);
    struct topology *topology = topology_load(NULL, NULL);
    g_unsetenv("HWLOC_SYNTHETIC");
    struct conditions found = conditions_read(root, topology);
    topology_free(topology);
    g_assert_true(g_spawn_command_line_sync("rm -rf made-up", NULL, NULL, NULL, NULL));
    return found;
}

static void test_readings(void)
{
    put_file("made-up/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
    put_file("made-up/sys/devices/system/cpu/cpu1/cpufreq/scaling_governor", "performance\n");
    put_file("made-up/sys/devices/system/cpu/intel_pstate/no_turbo", "0\n");
    put_file("made-up/proc/stat", "cpu  9 9 9 9 9 9 9 9\ncpu0 100 0 50 7 0 0 0 25 0\n"
                                  "cpu1 30 20 0 3 0 0 0 25 0\ncpu10 9 9 9 9 9 9 9 9\n");
    put_file("made-up/proc/self/cgroup", "0::/a/b/c\n");
    put_file("made-up/sys/fs/cgroup/a/b/c/cpu.max", "max 100000\n");
    put_file("made-up/sys/fs/cgroup/a/b/cpu.max", "50000 100000\n");
    put_file("made-up/sys/fs/cgroup/a/b/cpu.stat", "nr_throttled 7\nthrottled_usec 1500000\n");
    put_file("made-up/sys/fs/cgroup/a/cpu.max", "300000 100000\n");
    struct conditions found = read_from("made-up");
    double ticks = (double)sysconf(_SC_CLK_TCK);
    g_assert_cmpstr(found.governor, ==, "powersave");
    g_assert_cmpint(found.turbo, ==, 1);
    g_assert_cmpfloat_with_epsilon(found.busy * ticks, 200, 1e-6);
    g_assert_cmpfloat_with_epsilon(found.stolen * ticks, 50, 1e-6);
    g_assert_cmpfloat(found.quota.cpus, ==, 0.5);
    g_assert_cmpfloat(found.quota.throttled_periods, ==, 7);
    g_assert_cmpfloat(found.quota.throttled, ==, 1.5);

    put_file("made-up/proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/0123\n");
    put_file("made-up/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    put_file("made-up/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put_file("made-up/sys/fs/cgroup/cpu/cpu.stat", "nr_throttled 1\nthrottled_time 2000000000\n");
    found = read_from("made-up");
    g_assert_cmpfloat(found.quota.cpus, ==, 1.5);
    g_assert_cmpfloat(found.quota.throttled, ==, 2);

    found = read_from("made-up");
    g_assert_cmpstr(found.governor, ==, "");
    g_assert_cmpint(found.turbo, ==, -1);
    g_assert_true(isnan(found.quota.cpus) && isnan(found.busy));
}

/* Ten seconds on two CPUs, of which the run used twelve. */
static const struct conditions calm = {.governor = "performance",
                                       .quota.cpus = NAN,
                                       .now = 10,
                                       .busy = 12.3,
                                       .not_busy = 7.8,
                                       .own = 12};

static void check_kinds(struct conditions end, const char *build, const char *rows,
                        const char *kinds)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    struct fitness *fitness =
        fitness_begin(&(struct plan){.cases = cases}, 2, (struct conditions){0});
    g_autoptr(json_object) list = json_tokener_parse(rows);
    for (size_t i = 0; i < json_count(list); i++) {
        json_object *row = json_object_array_get_idx(list, i);
        struct facts params = {0}, figures = {0};
        facts_from_json(&params, json_object_object_get(row, "params"), NULL);
        facts_from_json(&figures, row, NULL);
        fitness_note_row(fitness, "n", &params, &figures);
        facts_clear(&params);
        facts_clear(&figures);
    }
    struct run_context *context = run_context_new();
    g_autoptr(json_object) built = json_tokener_parse(build);
    facts_from_json(&context->build, built, NULL);
    fitness_record(fitness, end, context, true);
    fitness_record(fitness, end, context, true);
    fitness_free(fitness);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < context->warnings.count; i++)
        g_string_append_printf(found, "%s%s", i ? " " : "", context->warnings.items[i].key);
    run_context_free(context);
    g_assert_cmpstr(found->str, ==, kinds);
}

#define RELEASE "{'flags':'-O0 -O2'}"
#define PACED(lag, stall)                                              \
    "[{'name':'n','submit_lag_mean_ns':" lag ",'latency_mean_ns':3e6," \
    "'params':{'rate':1000.0,'producers':1,'stall':" stall "}}]"

static void test_warnings(void)
{
    check_kinds(calm, RELEASE, "[]", "");
    check_kinds(calm, "{'flags':'-g','sanitizers':'thread'}", "[]", "sanitizer debug");
    struct conditions bad = calm;
    g_strlcpy(bad.governor, "schedutil", sizeof bad.governor);
    bad.turbo = 1;
    bad.quota.cpus = 1.5;
    bad.quota.throttled_periods = 3;
    check_kinds(bad, RELEASE, "[]", "governor turbo throttled");
    bad = calm;
    bad.own = 10;
    bad.stolen = 1;
    check_kinds(bad, RELEASE, "[]", "load steal");
    check_kinds(calm, RELEASE, PACED("2e6", "0"), "submitter");
    check_kinds(calm, RELEASE, PACED("2e6", "9"), "");
    check_kinds(calm, RELEASE, PACED("2e4", "0"), "");
    check_kinds(calm, RELEASE, "[{'core_latency_ns':56},{},{'core_latency_ns':70}]", "");
    check_kinds(calm, RELEASE, "[{'core_latency_ns':56},{},{'core_latency_ns':254}]",
                "core-latency");
}

static void test_a_run_records_them(void)
{
    g_autoptr(json_object) results =
        program_results("", "--pool jdk8:workers=1024 --workload flood --rounds 1 --time 1ms", 0);
    assert_contains(json_object_get_string(json_object_object_get(results, "context")),
                    "more threads than CPUs");
    program_expect("compare out.json", 0, "Warning: There are more threads than CPUs");
}

static void test_one_core_has_no_latency(void)
{
    g_setenv("HWLOC_SYNTHETIC", "core:1 pu:2", TRUE);
    struct topology *topology = topology_load(NULL, NULL);
    g_unsetenv("HWLOC_SYNTHETIC");
    g_assert_true(isnan(core_latency_measure(topology)));
    topology_free(topology);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fitness/readings", test_readings);
    g_test_add_func("/fitness/warnings", test_warnings);
    g_test_add_func("/fitness/run", test_a_run_records_them);
    g_test_add_func("/fitness/one-core", test_one_core_has_no_latency);
    return program_run_tests();
}
