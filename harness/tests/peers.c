/* Each peer that this build has runs the workloads that it promises, placed and counted. One that
 * it lacks says what to install. */
#include "harness/catalog/peers.h"
#include "harness/tests/program.h"
#include "pools/managed.h"
#include "pools/tests/missing.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_missing(const struct peer *peer)
{
    g_autofree char *arguments = g_strdup_printf("--pool %s --workload flood", peer->name);
    g_auto(GStrv) packages = g_strsplit(peer->packages, " ", -1);
    for (char **package = packages; *package; package++)
        program_expect("list pools", 0, *package);
    g_autoptr(json_object) results = program_results("", arguments, 1);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "status"), ==, "unsupported");
    assert_contains(field_text(failure, "reason"), peer->packages);
    test_skip_for_want_of(peer->name);
}

static const char *library_of(json_object *results, const char *name)
{
    json_object *own =
        json_object_object_get(json_object_object_get(results, "context"), "poolbench");
    return field_text(json_object_object_get(own, "libraries"), name);
}

static bool is_built(const char *name)
{
    g_autofree char *path = g_strdup_printf(BUILD_DIR "/peers/%s.so", name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool has_peer(const char *name)
{
    if (is_built(name))
        return true;
    test_skip_for_want_of(name);
    return false;
}

/* The limit that a native peer declares, as the reason for each workload that it leaves out. */
static const char *limit_of(const char *name, const char *workload)
{
    if (strcmp(name, "pthreadpool") == 0)
        return "only loops";
    if (g_str_has_suffix(name, "openmp"))
        return "only joins and loops";
    if (strcmp(name, "libuv") == 0 && strcmp(workload, "fanout") == 0)
        return "only the thread that created the pool";
    return NULL;
}

static void check_placed_and_counted(json_object *row, const char *name)
{
    /* From JDK 24, virtual threads have a helper thread beside their carriers. */
    int most_threads = strcmp(name, "jvm-virtual") == 0 ? 3 : 2;
    g_assert_cmpfloat(field_number(row, "tasks_completed"), >, 0);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), ==,
                      field_number(row, "tasks_submitted"));
    g_assert_cmpfloat(field_number(row, "tasks_caller_ran"), ==, 0);
    g_assert_cmpfloat(field_number(row, "threads_peak"), >=, 1);
    g_assert_cmpfloat(field_number(row, "threads_peak"), <=, most_threads);
    json_object *mask = element_of(json_object_object_get(row, "placement"), "workers", 0);
    g_assert_true(g_regex_match_simple("^\\d+$", json_object_get_string(mask), 0, 0));
}

static void check_runs(const struct peer *peer)
{
    static const char *const workloads[] = {"flood:work=1us", "pingpong", "fanout"};
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        g_autofree char *arguments =
            g_strdup_printf("--pool %s:workers=2 --workload %s --pin compact --rounds 1 --time 2ms",
                            peer->name, workloads[i]);
        int status = limit_of(peer->name, workloads[i]) != NULL; /* It then measures nothing. */
        g_autoptr(json_object) results = program_results("", arguments, status);
        g_assert_true(g_regex_match_simple(" (\\d+[.+]\\d+|with checksum)",
                                           library_of(results, peer->name), 0, 0));
        const char *limit = limit_of(peer->name, workloads[i]);
        if (limit)
            assert_contains(field_text(element_of(results, "failures", 0), "reason"), limit);
        else
            check_placed_and_counted(element_of(results, "benchmarks", 0), peer->name);
    }
}

/* By the commands that quickstart asks, which owe nothing to CMake's search. */
static bool is_installed(const struct peer *peer)
{
    g_autofree char *path = g_strdup_printf(SOURCE_DIR "/pools/peers/%s/packages", peer->folder);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    int status = 0;
    for (char **line = lines; *line && status == 0; line++) {
        char *command[] = {"bash", "-c", strchr(*line, ' '), NULL};
        g_assert_nonnull(command[2]);
        g_assert_true(g_spawn_sync(NULL, command, NULL,
                                   G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL |
                                       G_SPAWN_STDERR_TO_DEV_NULL,
                                   NULL, NULL, NULL, NULL, &status, NULL));
    }
    return status == 0;
}

static void test_peer(const void *data)
{
    const struct peer *peer = data;
    if (is_built(peer->name))
        check_runs(peer);
    else if (peers_enabled && !peer->has_own_needs && is_installed(peer))
        g_error("%s is installed, but the build has no %s; run cmake again, or mend "
                "pools/peers/%s/CMakeLists.txt",
                peer->packages, peer->name, peer->folder);
    else
        check_missing(peer);
}

/* A folder that named its peer only on finding the library would escape test_peer. */
static void test_every_folder_names_a_peer(void)
{
    g_autoptr(GDir) folders = g_dir_open(SOURCE_DIR "/pools/peers", 0, NULL);
    g_assert_nonnull(folders);
    for (const char *name; (name = g_dir_read_name(folders));) {
        g_autofree char *path = g_build_filename(SOURCE_DIR "/pools/peers", name, NULL);
        const struct peer *peer = peers;
        while (peer->name && strcmp(peer->folder, name) != 0)
            peer++;
        if (!peer->name && g_file_test(path, G_FILE_TEST_IS_DIR))
            g_error("%s names no peer; call poolbench_peer in its CMakeLists.txt", path);
    }
}

static void test_java_rejects(void)
{
    if (!has_peer("jvm-tpe"))
        return;
    g_autoptr(json_object) results = program_results(
        "", "--pool jvm-tpe --pool jvm-forkjoin --workload saturate --rounds 1 --time 2ms", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_rejected"), ==, field_number(row, "iterations"));
    g_assert_cmpstr(field_text(element_of(results, "failures", 0), "status"), ==, "unsupported");
}

static int allowed_cpus(void)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    return CPU_COUNT(&allowed);
}

static void test_java_options_and_cpus(void)
{
    if (!has_peer("jvm-forkjoin"))
        return;
    g_autoptr(json_object) results = program_results(
        "env _JAVA_OPTIONS='-Xss2m -Dhttp.proxyPassword=hunter2' "
        "JAVA_TOOL_OPTIONS='-XX:-UseContainerSupport -Xlog:os=debug:file=jvm.log::filecount=0'",
        "--pool jvm-forkjoin:workers=1 --workload flood --pin compact --rounds 1 --time 2ms", 0);
    const char *library = library_of(results, "jvm-forkjoin");
    static const char *const parts[] = {"-XX:+UseSerialGC", "-XX:-UseContainerSupport", "-Xss2m",
                                        "proxyPassword=***", "jvm.jar "};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(library, parts[i]);

    /* The trial's JVM starts on a thread that is not pinned. */
    g_autofree char *log = NULL;
    g_autofree char *line =
        g_strdup_printf("Initial active processor count set to %d\n", allowed_cpus());
    g_assert_true(g_file_get_contents("jvm.log", &log, NULL, NULL));
    assert_contains(log, line);
}

/* JVM_ActiveProcessorCount is the native code of Runtime.availableProcessors. */
static void count_cpus_on_pinned_thread(void)
{
    int allowed = allowed_cpus();
    void *library = dlopen(BUILD_DIR "/peers/jvm-forkjoin.so", RTLD_NOW);
    g_assert_nonnull(library);
    const struct managed_pool *peer = dlsym(library, "poolbench_managed_pool");
    int (*available_processors)(void) =
        (int (*)(void))(uintptr_t)dlsym(library, "JVM_ActiveProcessorCount");
    g_assert_nonnull(available_processors);
    g_assert_null(peer->boot());
    peer->runtime(); /* Attaches this thread to the JVM. */

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_cmpint(sched_setaffinity(0, sizeof one, &one), ==, 0);
    g_assert_cmpint(available_processors(), ==, allowed);
}

static void test_java_pinned_thread_sees_every_cpu(void)
{
    if (!has_peer("jvm-forkjoin"))
        return;
    pid_t pid = fork();
    if (pid == 0) {
        count_cpus_on_pinned_thread();
        _exit(0);
    }
    int status = -1;
    waitpid(pid, &status, 0);
    g_assert_cmpint(status, ==, 0);
}

/* Idle workers must be able to take the children of a task that waits for them. */
static void test_waiting_parent(const void *name)
{
    if (!has_peer(name))
        return;
    g_autofree char *arguments =
        g_strdup_printf("--pool %s:workers=8 --workload closed:clients=1,sleep=100us,subtasks=2 "
                        "--rounds 1 --time 2ms",
                        (const char *)name);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 1);
}

static void test_many_tbb_workers(void)
{
    if (!has_peer("tbb"))
        return;
    g_autofree char *lines =
        program_run("", "check --pool tbb:workers=300 --only concurrency --only two-pools", 0);
    g_assert_true(g_regex_match_simple("concurrency +ok.*two-pools +ok", lines, G_REGEX_DOTALL, 0));
}

struct native_peer {
    const char *name;
    int properties; /* How many of concurrency, join and for it has. */
};

static const struct native_peer forking_peers[] = {
    {"eigen", 2}, {"openmp", 2}, {"rayon", 3}, {"taskflow", 3}, {"tbb", 3}, {"llvm-openmp", 2},
};

static void test_real_concurrency(const void *data)
{
    const struct native_peer *peer = data;
    if (!has_peer(peer->name))
        return;
    g_autofree char *arguments = g_strdup_printf(
        "check --pool %s:workers=3 --only concurrency --only join --only for", peer->name);
    g_autofree char *lines = program_run("", arguments, 0);
    g_auto(GStrv) parts = g_strsplit(lines, " ok ", -1);
    g_assert_cmpint(g_strv_length(parts), ==, peer->properties + 1);
}

static void test_forks(const void *data)
{
    const struct native_peer *peer = data;
    if (!has_peer(peer->name))
        return;
    g_autofree char *arguments =
        g_strdup_printf("--pool %s:workers=2 --workload forkjoin:kernel=fib,n=20 --workload "
                        "loop:items=1003,grain=10,work=1us --pin compact --rounds 1 --time 2ms",
                        peer->name);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    for (size_t i = 0; i < 2; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        bool is_loop = strstr(field_text(row, "name"), "loop");
        g_assert_cmpfloat(field_number(row, "answer"), ==, is_loop ? 1003 : 6765);
        g_assert_cmpfloat(field_number(row, "threads_peak"), <=, 2);
    }
}

/* Its queues overflow onto the submitter unless the backlog keeps within the declared capacity. */
static void test_eigen_capacity(void)
{
    if (!has_peer("eigen"))
        return;
    g_autoptr(json_object) results =
        program_results("",
                        "--pool eigen:workers=1 --workload flood:work=5us --workload "
                        "saturate --rounds 1 --time 20ms",
                        0);
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 0), "tasks_caller_ran"), ==,
                      0);
    g_assert_cmpstr(field_text(element_of(results, "failures", 0), "status"), ==, "unsupported");
}

static void test_libuv_replays(void)
{
    if (!has_peer("libuv"))
        return;
    g_assert_true(
        g_file_set_contents("three.csv", "arrival,work\n0ms,1us\n1ms,1us\n2ms,1us\n", -1, NULL));
    g_autoptr(json_object) results =
        program_results("", "--pool libuv:workers=2 --workload trace:file=three.csv --rounds 1", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), ==, 3);
    g_assert_cmpfloat(field_number(row, "threads_peak"), ==, 2);
}

static void test_openmp_environment(void)
{
    if (!has_peer("openmp"))
        return;
    g_autoptr(json_object) results =
        program_results("env OMP_WAIT_POLICY=passive",
                        "--pool openmp:schedule=guided --workload loop --rounds 1 --time 2ms", 0);
    assert_contains(library_of(results, "openmp"), "OMP_WAIT_POLICY=passive");
    g_autofree char *lines =
        program_run("env OMP_THREAD_LIMIT=1", "check --pool openmp:workers=2 --only for", 1);
    assert_contains(lines, "poolbench_create returned NULL");
}

static void test_pthreadpool_loops(void)
{
    if (!has_peer("pthreadpool"))
        return;
    program_expect("check --pool pthreadpool:workers=3 --only for", 0, " ok ");
    g_autoptr(json_object) results =
        program_results("",
                        "--pool pthreadpool:workers=2 --workload loop:items=1003 --workload "
                        "forkjoin --pin compact --rounds 1 --time 2ms",
                        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "answer"), ==, 1003);
    g_assert_cmpfloat(field_number(row, "threads_peak"), ==, 1); /* The caller is the other. */
    assert_contains(field_text(element_of(results, "failures", 0), "reason"), "only loops");
}

static void test_openmp_runtimes(void)
{
    if (!has_peer("openmp") || !has_peer("llvm-openmp"))
        return;
    g_autoptr(json_object) results = program_results(
        "", "--pool openmp --pool llvm-openmp --workload loop --rounds 1 --time 2ms", 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    assert_contains(library_of(results, "llvm-openmp"), "KMP_AFFINITY=disabled");
    g_assert_null(strstr(library_of(results, "openmp"), "KMP_AFFINITY"));
    g_autofree char *lines =
        program_run("env LD_PRELOAD=libomp.so.5", "check --pool openmp:workers=2 --only for", 1);
    assert_contains(lines, "poolbench_create returned NULL");
}

static void test_java_trees(void)
{
    if (!has_peer("jvm-forkjoin"))
        return;
    g_autoptr(json_object) results =
        program_results("",
                        "--pool jvm-forkjoin --workload forkjoin:kernel=tree,n=3,work=1us,repeat=5 "
                        "--rounds 1 --time 2ms",
                        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "answer"), ==, 8);
    g_assert_cmpfloat(field_number(row, "joins"), ==, 7);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), ==, field_number(row, "iterations"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const struct peer *peer = peers; peer->name; peer++) {
        g_autofree char *path = g_strconcat("/peers/", peer->name, NULL);
        g_test_add_data_func(path, peer, test_peer);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(forking_peers); i++) {
        g_autofree char *width = g_strconcat("/peers/concurrency/", forking_peers[i].name, NULL);
        g_autofree char *forks = g_strconcat("/peers/forks/", forking_peers[i].name, NULL);
        g_test_add_data_func(width, &forking_peers[i], test_real_concurrency);
        g_test_add_data_func(forks, &forking_peers[i], test_forks);
    }
    g_test_add_func("/peers/eigen-capacity", test_eigen_capacity);
    g_test_add_func("/peers/libuv-trace", test_libuv_replays);
    g_test_add_func("/peers/openmp-environment", test_openmp_environment);
    g_test_add_func("/peers/openmp-runtimes", test_openmp_runtimes);
    g_test_add_func("/peers/pthreadpool-loops", test_pthreadpool_loops);
    g_test_add_func("/peers/java-trees", test_java_trees);
    g_test_add_func("/peers/folders", test_every_folder_names_a_peer);
    g_test_add_func("/peers/java-rejects", test_java_rejects);
    g_test_add_func("/peers/java-options-and-cpus", test_java_options_and_cpus);
    g_test_add_func("/peers/java-pinned-thread", test_java_pinned_thread_sees_every_cpu);
    g_test_add_data_func("/peers/waiting-parent/asio", "asio", test_waiting_parent);
    g_test_add_data_func("/peers/waiting-parent/glib", "glib", test_waiting_parent);
    g_test_add_data_func("/peers/waiting-parent/tbb", "tbb", test_waiting_parent);
    g_test_add_func("/peers/many-tbb-workers", test_many_tbb_workers);
    return program_run_tests();
}
