/* Whatever happens to a plug-in's files, a command goes on with the build that it began with. */
#include "harness/tests/program.h"
#include "pools/tests/missing.h"

#include <signal.h>
#include <sys/wait.h>

#define RUN                                                                                  \
    "run --pool my/bin/pool.so --workload flood --sweep workers=1 --rounds 3 --time 1ms -o " \
    "out.json"

static void shell(const char *script)
{
    g_autofree char *build = g_shell_quote(BUILD_DIR);
    g_autofree char *line = g_strdup_printf("B=%s; %s", build, script);
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-ec", line, NULL}, NULL, 0, NULL, NULL,
                               NULL, NULL, &status, NULL));
    if (status != 0)
        g_error("this failed: %s", script);
}

/* The plug-in seeks its library in $ORIGIN/../lib, which is a link. */
static void install(void)
{
    shell("rm -rf my tmp replaced out.json*; mkdir -p my/bin my/store/lib tmp; ln -s store/lib "
          "my/lib;"
          "cp \"$B/harness/rebuilt-1.so\" my/bin/pool.so; touch my/bin/settings;"
          "cp \"$B/harness/rebuilt-1/librebuilt.so\" my/lib");
}

/* Returns once the first pool is being created. */
static GPid start(const char *program, const char *arguments)
{
    g_autofree char *line = g_strdup_printf("env TMPDIR=tmp %s %s", program, arguments);
    g_auto(GStrv) argv = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    g_free(argv[0]);
    argv[0] = g_find_program_in_path("env");
    GPid pid = program_start(argv);
    while (!g_file_test("my/bin/log", G_FILE_TEST_EXISTS)) {
        g_assert_cmpint(waitpid(pid, NULL, WNOHANG), ==, 0);
        g_usleep(1000);
    }
    return pid;
}

static void finish(GPid pid, const char *change, int expected)
{
    shell(change);
    shell("touch replaced");
    int status = 0;
    waitpid(pid, &status, 0);
    g_assert_true(WIFEXITED(status));
    g_assert_cmpint(WEXITSTATUS(status), ==, expected);
    shell("grep -Eqx '(11 )+' my/bin/log; test -f my/bin/loaded; rmdir tmp");
}

static char *checksum_of(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

static const char *recorded(json_object *results, const char *list)
{
    json_object *own =
        json_object_object_get(json_object_object_get(results, "context"), "poolbench");
    return field_text(json_object_object_get(own, list), "my/bin/pool.so");
}

static const char rewrite[] = "cat \"$B/harness/rebuilt-2.so\" > my/bin/pool.so;"
                              "cat \"$B/harness/rebuilt-2/librebuilt.so\" > my/lib/librebuilt.so";

static void test_run(const void *change)
{
    install();
    g_autofree char *plugin = checksum_of("my/bin/pool.so");
    g_autofree char *library = checksum_of("my/lib/librebuilt.so");
    g_autofree char *named = g_strdup_printf("librebuilt.so %.12s", library);
    finish(start("'" PROGRAM "'", RUN), change, 0);
    g_autoptr(json_object) results = json_object_from_file("out.json");
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 3);
    g_assert_cmpstr(recorded(results, "plugins"), ==, plugin);
    g_assert_cmpstr(recorded(results, "libraries"), ==, named);
}

/* Both files are saved in the snapshot at loading, and `state` again in the real folder later. */
static void test_last_save_is_kept(void)
{
    install();
    finish(start("'" PROGRAM "'", RUN), "true", 0);
    shell("grep -qx loaded my/bin/settings; grep -qx destroyed my/bin/state");
}

static void test_other_command(const void *arguments)
{
    install();
    finish(start("'" PROGRAM "'", arguments), rewrite, 0);
    shell("grep -q '11 11' my/bin/log");
}

static void test_library_that_has_no_copy(void)
{
    install();
    shell("mv my/store/lib my/far");
    finish(start("LD_LIBRARY_PATH=my/far '" PROGRAM "'", RUN),
           "rm my/far/*; cp \"$B/harness/rebuilt-2/librebuilt.so\" my/far", 1);
    g_autoptr(json_object) results = json_object_from_file("out.json");
    assert_contains(field_text(element_of(results, "failures", 0), "reason"), "has changed");
    assert_contains(recorded(results, "libraries"), "librebuilt.so");
}

static void test_java_classes(void)
{
    if (!g_file_test(BUILD_DIR "/peers/jvm-tpe.so", G_FILE_TEST_EXISTS)) {
        test_skip_for_want_of("a build with a JDK");
        return;
    }
    install();
    shell("cp -R \"$B/poolbench\" \"$B/peers\" my");
    finish(start("my/poolbench", RUN " --rounds 1 --pool jvm-tpe"),
           ": > my/peers/jvm.jar; rm my/peers/jvm-tpe.so", 0);
}

static void test_killed_run_is_cleared_up(void)
{
    install();
    GPid pid = start("'" PROGRAM "'", RUN);
    g_free(program_run("env TMPDIR=tmp", "list my/bin/pool.so", 0));
    shell("test -d tmp/*");
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    g_free(program_run("env TMPDIR=tmp", "list my/bin/pool.so", 0));
    shell("rmdir tmp; test -f my/bin/settings");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/rewritten", rewrite, test_run);
    g_test_add_data_func("/deleted", "rm -r my/bin/pool.so my/store", test_run);
    g_test_add_data_func("/check",
                         "check --pool my/bin/pool.so --only exactly-once --only many-producers",
                         test_other_command);
    g_test_add_data_func("/tune",
                         "tune --pool my/bin/pool.so --workload open:rate=20000 --sweep "
                         "workers=1,2 --time 2ms --target latency_p50_ns<10s -o out.json",
                         test_other_command);
    g_test_add_func("/saved", test_last_save_is_kept);
    g_test_add_func("/no-copy", test_library_that_has_no_copy);
    g_test_add_func("/java-classes", test_java_classes);
    g_test_add_func("/killed", test_killed_run_is_cleared_up);
    return program_run_tests();
}
