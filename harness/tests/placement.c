#include "harness/machine/placement.h"
#include "harness/process/thread_limit.h"

#include <glib/gstdio.h>
#include <hwloc.h>
#include <string.h>

/* SMT siblings are 0 and 4, 1 and 5, and so on, as Linux numbers them on most servers. */
#define SERVER "pack:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)"

static struct topology *load_synthetic(const char *description)
{
    g_setenv("HWLOC_SYNTHETIC", description, TRUE);
    struct topology *topology = topology_load(NULL, NULL);
    g_assert_nonnull(topology);
    g_assert_false(topology->this_system);
    return topology;
}

static void append_cpus(GString *text, const GArray *cpus)
{
    for (unsigned i = 0; i < cpus->len; i++)
        g_string_append_printf(text, " %d", g_array_index(cpus, int, i));
}

/* expected is "POLICY: PRODUCERS | WORKERS", with " shared" unless the producers are alone. */
static void expect(const struct topology *topology, const char *policy, int producers, int workers,
                   const char *expected)
{
    g_autoptr(GError) error = NULL;
    struct placement *placement = placement_new(
        topology, policy, (struct thread_needs){producers, workers, false, false}, &error);
    g_assert_no_error(error);
    g_autoptr(GString) text = g_string_new(placement->policy);
    g_string_append(text, ":");
    append_cpus(text, placement->producers);
    g_string_append(text, " |");
    append_cpus(text, placement->workers);
    g_string_append(text, placement->producers_alone ? "" : " shared");
    g_assert_cmpstr(text->str, ==, expected);
    placement_free(placement);
}

static void test_policies(void)
{
    struct topology *server = load_synthetic(SERVER);
    expect(server, "NONE", 1, 2, "none: | shared");
    expect(server, "Compact", 1, 3, "compact: 0 | 4 1 5");
    expect(server, "cores", 1, 3, "cores: 0 | 1 2 3");
    expect(server, "spread", 1, 3, "spread: 0 | 2 1 3");
    expect(server, "7, 2-3,0", 2, 2, "7, 2-3,0: 7 2 | 3 0");
    expect(server, NULL, 2, 2, "cores: 0 1 | 2 3");
    expect(server, NULL, 2, 3, "cores: 0 1 | 2 3 4");
    expect(server, NULL, 2, 7, "none: | shared");
    topology_free(server);
}

static void test_more_threads_than_cores(void)
{
    struct topology *server = load_synthetic(SERVER);
    expect(server, "cores", 1, 9, "cores: 0 | 1 2 3 4 5 6 7 1 2");
    expect(server, "spread", 2, 7, "spread: 0 2 | 1 3 4 6 5 7 1");
    expect(server, "0-1", 1, 3, "0-1: 0 | 1 1 1");
    expect(server, "0-1", 2, 3, "0-1: 0 1 | 0 1 0 shared");
    expect(server, "0-1", 3, 2, "0-1: 0 1 0 | 1 0 shared");
    topology_free(server);
}

static void test_numa(void)
{
    /* The first node hangs from the machine: memory with no CPUs of its own. */
    struct topology *topology = load_synthetic("[numa] pack:2 l3:2 [numa] core:2 pu:1");
    expect(topology, "spread", 1, 7, "spread: 0 | 4 2 6 1 5 3 7");
    g_assert_cmpint(topology->numa_nodes, ==, 4);
    topology_free(topology);
}

static void test_no_cores(void)
{
    struct topology *topology = load_synthetic("pu:3");
    expect(topology, NULL, 1, 2, "cores: 0 | 1 2");
    topology_free(topology);
}

/* CPUs 0 and 2 are slow cores without SMT; 4+5 and 6+7 are fast cores. */
static void write_hybrid(const char *path)
{
    hwloc_topology_t hwloc;
    hwloc_topology_init(&hwloc);
    hwloc_topology_set_synthetic(hwloc, "pack:1 core:4 pu:2");
    g_assert_cmpint(hwloc_topology_load(hwloc), ==, 0);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, "0,2,4-7");
    hwloc_topology_restrict(hwloc, set, 0);
    const char *const kinds[] = {"0,2", "4-7"};
    for (int kind = 0; kind < 2; kind++) {
        hwloc_bitmap_list_sscanf(set, kinds[kind]);
        g_assert_cmpint(hwloc_cpukinds_register(hwloc, set, kind, 0, NULL, 0), ==, 0);
    }
    g_assert_cmpint(hwloc_topology_export_xml(hwloc, path, 0), ==, 0);
    hwloc_bitmap_free(set);
    hwloc_topology_destroy(hwloc);
}

static void test_hybrid(void)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    write_hybrid(path);
    struct topology *hybrid = topology_load(path, NULL);
    g_unlink(path);
    g_assert_nonnull(hybrid);
    expect(hybrid, "cores", 1, 5, "cores: 4 | 6 0 2 5 7");
    expect(hybrid, "spread", 1, 5, "spread: 4 | 6 0 2 5 7");
    expect(hybrid, "compact", 1, 5, "compact: 4 | 5 6 7 0 2");
    topology_free(hybrid);
}

static void test_bad_policies(void)
{
    const char *const cases[][2] = {
        {"sprad", "did you mean 'spread'"}, {"", "or a CPU list"}, {"8", "choose from 0-7"},
        {"0-2000000000", "CPU 8 is not"},   {"3-1", "write 1-3"},  {"0-2,1", "listed twice"},
        {"0,,1", "'' is not a CPU"},        {"-1", "not a CPU"},   {"4294967296", "not a CPU"},
    };
    struct topology *server = load_synthetic(SERVER);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(
            placement_new(server, cases[i][0], (struct thread_needs){1, 1, false, false}, &error));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
    g_assert_null(placement_new(server, "none",
                                (struct thread_needs){MAX_PRODUCERS + 1, 1, false, false}, NULL));
    g_assert_null(placement_new(server, "none",
                                (struct thread_needs){1, MAX_WORKERS + 1, false, false}, NULL));
    topology_free(server);
}

/* Any text is either refused with a message, or puts each thread on a CPU that exists. */
static void test_random_lists(void)
{
    struct topology *server = load_synthetic(SERVER);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int accepted = 0;
    for (int round = 0; round < 5000; round++) {
        char list[8] = "";
        for (int i = g_rand_int_range(random, 0, 7); i >= 0; i--)
            list[i] = "0123789,,-- x"[g_rand_int_range(random, 0, 13)];
        g_autoptr(GError) error = NULL;
        struct placement *placement =
            placement_new(server, list, (struct thread_needs){1, 4, false, false}, &error);
        g_assert_true(!placement != !error);
        for (int i = 0; placement && i < 4; i++) {
            int cpu = g_array_index(placement->workers, int, i);
            g_assert_true(cpu >= 0 && cpu < 8);
            g_assert_true(placement->producers_alone ==
                          (cpu != g_array_index(placement->producers, int, 0)));
        }
        accepted += placement != NULL;
        placement_free(placement);
    }
    g_assert_cmpint(accepted, >, 100);
    topology_free(server);
}

static void test_refusals_past_counting(void)
{
    const struct thread_refusal causes[] = {{.workers = 3}, {.own_limit = 5}};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        g_autofree char *exact = thread_limit_explain(causes[i], 8191);
        g_autofree char *least = thread_limit_explain(causes[i], 8192);
        g_assert_nonnull(strstr(exact, "refused 8191 threads"));
        g_assert_nonnull(strstr(least, "refused 8192 or more threads"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/placement/policies", test_policies);
    g_test_add_func("/placement/more-threads-than-cores", test_more_threads_than_cores);
    g_test_add_func("/placement/numa", test_numa);
    g_test_add_func("/placement/no-cores", test_no_cores);
    g_test_add_func("/placement/hybrid", test_hybrid);
    g_test_add_func("/placement/bad-policies", test_bad_policies);
    g_test_add_func("/placement/random-lists", test_random_lists);
    g_test_add_func("/refusals-past-counting", test_refusals_past_counting);
    return g_test_run();
}
