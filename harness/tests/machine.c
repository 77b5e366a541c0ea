#include "harness/tests/program.h"

#include <glib/gstdio.h>
#include <hwloc.h>
#include <sched.h>

#define FAKE "env 'HWLOC_SYNTHETIC=pack:2 core:2 pu:2'"

static char *run(const char *wrapper, const char *options, int status)
{
    g_autofree char *arguments = g_strconcat("machine ", options, NULL);
    return program_run(wrapper, arguments, status);
}

static void expect_text(const char *wrapper, const char *options, int status, const char *part)
{
    g_autofree char *text = run(wrapper, options, status);
    assert_contains(text, part);
}

static void expect_key(const char *text, const char *key, const char *expected)
{
    json_object *machine = json_tokener_parse(text);
    json_object *value = json_object_object_get(machine, key);
    g_assert_cmpstr(json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN), ==, expected);
    json_object_put(machine);
}

static void test_output(void)
{
    g_autofree char *spread = run(FAKE, "--pin spread --producers 2 --format JSON", 0);
    expect_key(spread, "packages", "2");
    expect_key(spread, "cores", "4");
    expect_key(spread, "cpus", "8");
    expect_key(spread, "this_system", "false");
    expect_key(spread, "producers", "[0,4]");
    expect_key(spread, "workers", "[2,6,1,5,3,7]");
    g_autofree char *unpinned = run(FAKE, "--format json --workers 64", 0);
    expect_key(unpinned, "policy", "\"none\"");
    expect_key(unpinned, "workers", "[]");
    expect_text(FAKE, "", 0, "package 1, node 0: 4+5 6+7\n");
    expect_text(FAKE, "--workers 3", 0, "3 workers on CPU 2 4 6\n");
}

static void test_taskset(void)
{
    int cpu = sched_getcpu();
    g_autofree char *taskset = g_strdup_printf("taskset -c %d", cpu);
    g_autofree char *only = g_strdup_printf("[%d]", cpu);
    g_autofree char *text = run(taskset, "--pin cores --format json", 0);
    expect_key(text, "this_system", "true");
    expect_key(text, "allowed_cpus", only);
    expect_key(text, "producers", only);
    expect_key(text, "workers", only);
    g_autofree char *other = g_strdup_printf("--pin %d", cpu == 0);
    expect_text(taskset, other, 2, "is not allowed");
}

static void expect_xml(const char *xml, int status, const char *part)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, xml, -1, NULL));
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *options = g_strconcat("--topology ", quoted, NULL);
    expect_text("", options, status, part);
    g_unlink(path);
}

static void test_xml(void)
{
    hwloc_topology_t hwloc;
    hwloc_topology_init(&hwloc);
    hwloc_topology_set_synthetic(hwloc, "pack:3 core:2 pu:1");
    g_assert_cmpint(hwloc_topology_load(hwloc), ==, 0);
    char *clean = NULL;
    int size = 0;
    g_assert_cmpint(hwloc_topology_export_xmlbuffer(hwloc, &clean, &size, 0), ==, 0);
    g_autoptr(GString) xml = g_string_new(clean);
    hwloc_free_xmlbuffer(hwloc, clean);
    hwloc_topology_destroy(hwloc);

    expect_xml(xml->str, 0, "package 2, node 0: 4 5\n");
    g_string_replace(xml, "\n", "\r\n", 0);
    g_string_prepend(xml, "\xef\xbb\xbf\r\n");
    expect_xml(xml->str, 0, "package 2, node 0: 4 5\n");
    g_string_replace(xml, "complete_cpuset", "other", 1);
    expect_xml(xml->str, 2, "has no complete_cpuset");
    g_string_replace(xml, " other=", " complete_cpuset=", 1);
    expect_xml(g_string_truncate(xml, xml->len / 2)->str, 2, "on line");
    expect_xml("", 2, "lstopo");
    expect_xml("<html></html>", 2, "not a topology");
    expect_xml("<topology version=\"9.0\"></topology>", 2, "XML format 9");
}

static void test_bad_input(void)
{
    expect_text("", "--workers 0", 2, "from 1 to 4096");
    expect_text("", "--producers 1025", 2, "from 1 to 1024");
    expect_text("", "--format jsn", 2, "did you mean 'json'");
    expect_text("", "file.xml", 2, "--topology");
    expect_text("", "--topology /dev/zero", 2, "over the limit");
    expect_text("", "--topology /dev/null/absent.xml", 2, "cannot read");
    expect_text("env HWLOC_SYNTHETIC=nonsense", "", 2, "HWLOC_SYNTHETIC");
    expect_text("env HWLOC_XMLFILE=/dev/null/absent.xml", "", 2, "HWLOC_XMLFILE");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/machine/output", test_output);
    g_test_add_func("/machine/taskset", test_taskset);
    g_test_add_func("/machine/xml", test_xml);
    g_test_add_func("/machine/bad-input", test_bad_input);
    return g_test_run();
}
