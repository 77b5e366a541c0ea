#include "harness/tests/program.h"
#include "pools/tests/missing.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define BUT_IDLE_AND_FLOODS \
    " --only concurrency --only nesting --only destroy --only thread-leak --only two-pools"

struct planted {
    const char *keys, *property;
    const char *seen; /* A regular expression. */
};

static const struct planted planted[] = {
    {"fault=lose", "exactly-once", "of \\d+ accepted tasks never ran, first task 10000; .* asleep"},
    {"fault=lose,style=spin,workers=1", "exactly-once", "never ran.*threads spin"},
    {"fault=lose,style=poll", "many-producers", "never ran"},
    {"fault=double", "many-producers", "task \\d+ ran twice"},
    {"fault=run-rejected", "exactly-once", "task 10000 ran although execute rejected it"},
    {"fault=reject-all", "exactly-once", "rejected \\d+ tasks in a row"},
    {"fault=crash", "exactly-once", "SIGUSR1"},
    {"fault=fail-create", "idle", "poolbench_create returned NULL"},
    {"fault=lose-wake-up", "wake-up", "submission \\d+, after a gap of .*s, never ran"},
    {"fault=mask-wake-up", "wake-up", "woke nobody.*until a timer"},
    {"fault=wake-first-only", "concurrency", "only \\d of \\d tasks ran at once"},
    {"fault=fewer-workers", "concurrency", "workers=8: only 7 of 8 tasks ran at once"},
    {"fault=more-workers", "concurrency", "tasks ran at once, where \\d may"},
    {"fault=lock-over-task", "nesting", "in a chain of tasks, execute did not return"},
    {"fault=die-idle", "idle", "after 1.5 s of idleness, .*never ran"},
    {"fault=drop-queue", "destroy", "destroy returned with \\d+ of \\d+ accepted tasks not"},
    {"fault=hang-destroy", "destroy", "workers=4: .*destroy did not return"},
    {"fault=leak-thread", "thread-leak", "destroy left 1 thread behind"},
    {"fault=share-closing", "two-pools", "after the other pool was destroyed, .*never ran"},
};

static const struct planted planted_in_forks[] = {
    {"fault=drop", "join", "join returned with item \\d+ of \\d+ not finished"},
    {"fault=drop", "for", "the loop returned with item \\d+ of \\d+ not finished"},
    {"fault=double", "join", "item \\d+ of \\d+ ran twice"},
    {"fault=double", "for", "item \\d+ of \\d+ ran twice"},
    {"fault=hang", "join", "a join did not return"},
    {"fault=overrun", "for", "had a piece from"},
    {"fault=extra-thread", "for", "2 items ran at once, where 1 may"},
    {"workers=2", "join", "only 1 of 2 items ran at once"},
};

/* Checks that standard output has the line, where `line` is a regular expression. */
static void expect_line(const char *output, const char *line)
{
    g_autofree char *pattern = g_strconcat("^", line, "$", NULL);
    if (!g_regex_match_simple(pattern, output, G_REGEX_MULTILINE, 0))
        g_error("no line matches '%s' in:\n%s", line, output);
}

static int count_of(const char *output, const char *part)
{
    int count = 0;
    for (; (output = strstr(output, part)); output++)
        count++;
    return count;
}

static char *run_wrapped(const char *wrapper, const char *arguments, int status)
{
    static const char *const links[][2] = {
        {BUILD_DIR "/harness/dealing.so", "dealing.so"},
        {BUILD_DIR "/harness/faulty.so", "faulty.so"},
        {BUILD_DIR "/harness/forking.so", "forking.so"},
        {BUILD_DIR "/harness/racy.so", "racy.so"},
        {BUILD_DIR "/harness/sanitized.so", "sanitized.so"},
        {BUILD_DIR "/harness/described.so", "described.so"},
        {BUILD_DIR "/examples/inline-pool.so", "inline.so"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        g_assert_true(g_file_test(links[i][1], G_FILE_TEST_EXISTS) ||
                      symlink(links[i][0], links[i][1]) == 0);
    g_autofree char *line = g_strconcat("check ", arguments, NULL);
    return program_run(wrapper, line, status);
}

/* Runs `check` where it cannot find gdb, which would add a second to each hang. */
static char *run_check(const char *arguments, int status)
{
    return run_wrapped("env PATH=/nonexistent", arguments, status);
}

static void expect_fault(const char *plugin, const struct planted *fault)
{
    g_autofree char *arguments =
        g_strdup_printf("--pool %s:%s --only %s --seed 7", plugin, fault->keys, fault->property);
    g_autofree char *output = run_check(arguments, 1);
    g_autofree char *line = g_strdup_printf("%s\\S+ +%s +FAILED .*%s.* \\(seed 7\\)", plugin,
                                            fault->property, fault->seen);
    expect_line(output, line);
}

static void test_planted_fault(const void *fault)
{
    expect_fault("faulty.so", fault);
}

static void test_faulty_forks(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(planted_in_forks); i++)
        expect_fault("forking.so", &planted_in_forks[i]);
}

static void test_sound_forks(void)
{
    g_autofree char *output = run_check("--pool forking.so:workers=1", 0);
    g_assert_cmpint(count_of(output, " ok "), ==, 2);
    g_assert_cmpint(count_of(output, "it runs only joins and loops"), ==, 9);
    g_autofree char *own = run_check("--pool steal --only join --only for", 0);
    g_assert_cmpint(count_of(own, " ok "), ==, 2);
}

static void test_stop_flag_without_the_lock(void)
{
    if (g_get_num_processors() < 2) {
        g_test_skip("the race needs two CPUs");
        return;
    }
    /* The check stops at the first hang, usually in its first round. The long time limit is for a
     * busy machine. */
    g_autofree char *output = run_check("--pool racy.so --only destroy --time 2m", 1);
    expect_line(output, "racy.so +destroy +FAILED .*destroy did not return.*");
}

static void test_single_without_restart(void)
{
    g_autofree char *output = run_check("--pool single:restart=no --only idle", 1);
    expect_line(output, "single:restart=no +idle +FAILED .*never ran.*\\(seed \\d+\\)");
}

static void test_sound_pool(void)
{
    g_autofree char *output = run_check("--pool jdk8", 0);
    g_assert_cmpint(count_of(output, "\n"), ==, 11);
    expect_line(output, "jdk8 +join +skipped +it has no join of its own");
    g_assert_cmpint(count_of(output, " ok "), ==, 9);
    expect_line(output, "jdk8 +concurrency +ok +workers=1,2,3,4,8: .*");
    expect_line(output, "jdk8 +idle +ok .*burnt .* of CPU.*");
}

static void test_sound_oddities(void)
{
    g_autofree char *output =
        run_check("--pool faulty.so:style=block-when-full --pool faulty.so:style=run-when-full "
                  "--pool faulty.so:style=spin,workers=2 --pool faulty.so:style=poll,workers=2 "
                  "--pool jdk6:core=1,max=3,capacity=1,reject=discard" BUT_IDLE_AND_FLOODS,
                  0);
    g_assert_cmpint(count_of(output, " ok "), ==, 25);
    expect_line(output, "jdk6\\S+ +concurrency +ok +workers=3: .*core.*");
}

static void test_skipped(void)
{
    g_autofree char *output = run_check("--pool inline --pool single --only concurrency", 0);
    expect_line(output, "inline +concurrency +skipped +it has no threads");
    expect_line(output, "single +concurrency +skipped +it has no size");

    g_autofree char *alone =
        run_check("--pool described.so --only nesting --only many-producers", 0);
    g_assert_cmpint(count_of(alone, "skipped  only the thread that created it"), ==, 2);
    g_assert_null(strstr(alone, "noise"));

    g_autofree char *full = run_check("--pool jdk8:queue=handoff,workers=1 --only nesting", 0);
    expect_line(full, ".* skipped +it had no room.*");

    g_autofree char *here = run_check("--pool inline.so --only concurrency --only destroy", 1);
    expect_line(here, "inline.so +concurrency +FAILED .*on the submitter.*");
    expect_line(here, "inline.so +destroy +skipped .*on the submitter.*");
}

static void test_failures_take_nothing_else_down(void)
{
    g_autofree char *output = run_check("--pool missing.so --pool described.so:fault=crash "
                                        "--pool jdk6:label=good --only thread-leak",
                                        1);
    expect_line(output, "missing.so +load +FAILED .*No such file.*");
    expect_line(output, "described\\S+ +thread-leak +FAILED .*SIGUSR1.*");
    expect_line(output, "good +thread-leak +ok .*");
}

static void test_json(void)
{
    g_autofree char *output = run_check("--pool missing.so --pool faulty.so:workers=2 "
                                        "--pool single:label=a\\\\b --only thread-leak --only "
                                        "concurrency --seed 7 --format json",
                                        1);
    g_autoptr(json_object) root = json_tokener_parse(output);
    g_assert_cmpfloat(field_number(root, "seed"), ==, 7);
    g_assert_cmpstr(json_object_get_string(json_object_object_get(root, "passed")), ==, "false");
    g_assert_cmpuint(length_of(root, "results"), ==, 5);
    g_assert_cmpstr(field_text(element_of(root, "results", 0), "property"), ==, "load");
    g_assert_cmpstr(field_text(element_of(root, "results", 0), "outcome"), ==, "failed");
    g_assert_cmpstr(field_text(element_of(root, "results", 3), "outcome"), ==, "skipped");
    g_assert_cmpstr(field_text(element_of(root, "results", 4), "outcome"), ==, "ok");
    g_assert_cmpstr(field_text(element_of(root, "results", 4), "pool"), ==, "a\\b");
}

static void test_time(void)
{
    int64_t start = g_get_monotonic_time();
    g_autofree char *output = run_check("--pool jdk8 --only thread-leak --time 500ms", 0);
    g_assert_cmpint(g_get_monotonic_time() - start, >=, 500000);
    expect_line(output, "jdk8 +thread-leak +ok +workers=4: .*");
}

static void test_stacks(void)
{
    g_autofree char *debugger = g_find_program_in_path("gdb");
    if (!debugger) {
        test_skip_for_want_of("gdb");
        return;
    }
    g_autofree char *output =
        run_wrapped("", "--pool faulty.so:fault=hang-destroy --only thread-leak --format json", 1);
    g_autoptr(json_object) root = json_tokener_parse(output);
    const char *stacks = field_text(element_of(root, "results", 0), "stacks");
    if (stacks && strstr(stacks, "ptrace: "))
        g_test_skip("gdb may not attach here");
    else
        assert_contains(stacks, " poolbench_destroy (");
}

static void test_sanitized_plugin(void)
{
    g_autofree char *message = run_check("--pool sanitized.so", 2);
    expect_line(message, ".*LD_PRELOAD=\\$\\(gcc -print-file-name=lib[at]san.so\\).*");
    g_autofree char *of_run = program_run("", "run --pool sanitized.so --dry-run", 2);
    assert_contains(of_run, "LD_PRELOAD=");
}

static void test_bad_input(void)
{
    static const char *const cases[][2] = {
        {"", "add --pool"},
        {"jdk8", "put --pool before it"},
        {"--pool jdk9", "did you mean"},
        {"--pool jdk8 --pool jdk8:core=3,max=2", "core is above max"},
        {"--pool jdk8:handicap=5%", "no effect"},
        {"--pool jdk8 --seed -1", "whole number"},
        {"--pool jdk8 --time 5", "a number and a unit"},
        {"--pool jdk8 --format jsno", "did you mean 'json'"},
        {"--pool jdk8 --only idel", "did you mean 'idle'"},
        {"--pool faulty.so:workers=17", "at most 16 workers"},
        {"--pool faulty.so:fault=some", "no such value"},
        {"--pool missing.so", "No such file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = run_check(cases[i][0], 2);
        assert_contains(message, cases[i][1]);
    }
}

static void test_interrupt(void)
{
    char program[] = PROGRAM;
    GPid pid = program_start((char *[]){program, "check", "--pool", "spawn", NULL});
    while (!program_child_of(pid))
        g_usleep(1000);
    kill(pid, SIGINT);
    int status = 0;
    waitpid(pid, &status, 0);
    g_assert_true(WIFEXITED(status));
    g_assert_cmpint(WEXITSTATUS(status), ==, 130);
}

static void test_dealing_pool(void)
{
    static const struct planted faults[] = {
        {"workers=2", "concurrency", "waited behind a blocked worker"},
        {"workers=2", "destroy", "submits during destroy, destroy returned with"},
        {"workers=2", "for", "with two callers at once, a loop did not return"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        expect_fault("dealing.so", &faults[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(planted); i++) {
        g_autofree char *path = g_strconcat("/planted/", planted[i].keys, NULL);
        g_test_add_data_func(path, &planted[i], test_planted_fault);
    }
    g_test_add_func("/dealing", test_dealing_pool);
    g_test_add_func("/forks/faulty", test_faulty_forks);
    g_test_add_func("/forks/sound", test_sound_forks);
    g_test_add_func("/single-without-restart", test_single_without_restart);
    g_test_add_func("/sound/whole", test_sound_pool);
    g_test_add_func("/sound/oddities", test_sound_oddities);
    g_test_add_func("/skipped", test_skipped);
    g_test_add_func("/contained", test_failures_take_nothing_else_down);
    g_test_add_func("/stop-flag", test_stop_flag_without_the_lock);
    g_test_add_func("/json", test_json);
    g_test_add_func("/time", test_time);
    g_test_add_func("/stacks", test_stacks);
    g_test_add_func("/sanitized", test_sanitized_plugin);
    g_test_add_func("/bad-input", test_bad_input);
    g_test_add_func("/interrupt", test_interrupt);
    return program_run_tests();
}
