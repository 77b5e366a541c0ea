/* A trial fails only for a true cause, and names it. */
#include "harness/tests/program.h"

#include <glib/gstdio.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

#define AWKWARD(habit) "--pool " BUILD_DIR "/harness/awkward-" habit ".so "

static GStrv take_lines(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_unlink(path);
    GStrv lines = g_strsplit(g_strstrip(text), "\n", -1);
    g_assert_nonnull(lines[0]);
    return lines;
}

static void test_rejects_half(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        AWKWARD("REJECTS_HALF") "--workload flood --workload pingpong "
                                                "--workload flood:work=5ms --time 2ms --rounds 1",
                        0);
    for (size_t i = 0; i < 3; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat_with_epsilon(field_number(row, "tasks_rejected"),
                                       field_number(row, "tasks_submitted") / 2, 1);
    }
}

static void test_helpers_end(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        AWKWARD("FORKS_A_HELPER")
                            AWKWARD("STARTS_A_DAEMON") "--workload flood --time 2ms --rounds 1",
                        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    g_auto(GStrv) helpers = take_lines("helpers");
    for (char **pid = helpers; *pid; pid++)
        g_assert_cmpint(kill((pid_t)g_ascii_strtoll(*pid, NULL, 10), 0), ==, -1);
}

static void test_inherited_child_lives(void)
{
    g_autofree char *out = program_run("bash -c 'exec > >(cat); exec \"$@\"' -",
                                       "run --pool jdk8 --workload flood --time 2ms --rounds 1", 0);
    assert_contains(out, "jdk8");
}

static void test_pool_sees_every_cpu(void)
{
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    json_object_put(program_results("",
                                    AWKWARD("COUNTS_CPUS") "--workload flood --workload lifecycle "
                                                           "--pin compact --time 1ms --rounds 1",
                                    0));
    g_auto(GStrv) counts = take_lines("cpus");
    for (char **count = counts; *count; count++)
        g_assert_cmpint(g_ascii_strtoll(*count, NULL, 10), ==, CPU_COUNT(&mask));
}

static void test_stopped_trial_is_repeated(void)
{
    enum { PAUSE_US = 1500000 };
    char program[] = PROGRAM;
    GPid run =
        program_start((char *[]){program, "run", "--pool", "jdk8", "--workload", "open:rate=100",
                                 "--time", "1s", "--rounds", "1", "-o", "stopped.json", NULL});
    GPid trial;
    while (!(trial = program_child_of(run)))
        g_usleep(1000);
    g_usleep(300000);
    kill(run, SIGSTOP);
    kill(trial, SIGSTOP);
    g_usleep(PAUSE_US);
    kill(trial, SIGCONT);
    kill(run, SIGCONT);
    int status = -1;
    waitpid(run, &status, 0);
    g_assert_cmpint(status, ==, 0);
    g_autoptr(json_object) results = json_object_from_file("stopped.json");
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 0), "latency_max_ns"), <,
                      PAUSE_US * 1e3 * 0.9);
}

static void test_resume_keeps_status(void)
{
    static const struct {
        const char *pool;
        int status;
    } runs[] = {{BUILD_DIR "/harness/awkward-CRASHES.so", 0}, {"jdk8", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *suite = g_strdup_printf(
            "[one]\npools = %s:label=p\nworkload = open:rate=100000\nrounds = 1\ntime = 10ms\n"
            "expect = p:crash\n",
            runs[i].pool);
        g_assert_true(g_file_set_contents("expecting.ini", suite, -1, NULL));
        json_object_put(program_results("", "expecting.ini", runs[i].status));
        g_free(program_run("", "run --resume -o out.json", runs[i].status));
    }
}

/* The sanitizers reserve terabytes, so they cannot start under ulimit -v. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static void test_shortage_of_threads(void)
{
    /* Room for the program, and for a few stacks of 256 MB. */
    const char *limited = "prlimit --as=2048000000 --stack=268435456";
    g_autoptr(json_object) results =
        program_results(limited, "--pool jdk8:workers=64 --workload flood --time 2ms", 1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 0);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "status"), ==, "limit");
    assert_contains(field_text(failure, "reason"), "the machine refused");
    assert_contains(field_text(failure, "reason"), "ulimit -v 2000000");

    g_autofree char *error = program_run(limited, "check --pool jdk8:workers=64", 2);
    assert_contains(error, "ulimit -v 2000000");
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/diagnoses/rejects-half", test_rejects_half);
    g_test_add_func("/diagnoses/helpers-end", test_helpers_end);
    g_test_add_func("/diagnoses/inherited-child-lives", test_inherited_child_lives);
    g_test_add_func("/diagnoses/pool-sees-every-cpu", test_pool_sees_every_cpu);
    g_test_add_func("/diagnoses/stopped-trial-is-repeated", test_stopped_trial_is_repeated);
    g_test_add_func("/diagnoses/resume-keeps-status", test_resume_keeps_status);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    g_test_add_func("/diagnoses/shortage-of-threads", test_shortage_of_threads);
#endif
    return program_run_tests();
}
