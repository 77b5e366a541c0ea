/* Runs that go on, stop early, die and resume. */
#include "harness/tests/program.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLAN                                                                                  \
    "--pool jdk6 --pool spawn --workload pingpong --workload saturate --rounds 4 --time 2ms " \
    "--explain -o out.json"
enum { PLANNED_ROWS = 3 * 4 };

static void assert_whole_run(void)
{
    g_autoptr(json_object) results = json_object_from_file("out.json");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, PLANNED_ROWS);
    for (size_t i = 0; i < PLANNED_ROWS; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        int round = (int)field_number(row, "repetition_index");
        g_assert_cmpint(round, <, 4);
        g_assert_true(
            g_hash_table_add(seen, g_strdup_printf("%s %d", field_text(row, "name"), round)));
    }
    g_assert_cmpuint(length_of(results, "failures"), ==, 1);
    g_assert_cmpuint(length_of(results, "explanations"), ==, 3);
    g_assert_false(g_file_test("out.json.journal", G_FILE_TEST_EXISTS));
}

/* Leaves a journal that ends, mid-line, at that many bytes. */
static void run_out_of_room(int bytes)
{
    g_remove("out.json");
    g_autofree char *limit = g_strdup_printf("prlimit --fsize=%d", bytes);
    g_autofree char *message = program_run(limit, "run --force " PLAN, 2);
    assert_contains(message, "--resume");
}

/* Each whole row of the journal is in the result, not measured again. Returns how many. A row's
 * length depends on its histograms, so the torn last line may be any row, even the first. */
static int assert_rows_kept(const char *journal)
{
    g_autofree char *result = NULL;
    g_assert_true(g_file_get_contents("out.json", &result, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(journal, "\n", -1);
    int rows = 0;
    for (char **line = lines; line[0] && line[1]; line++) {
        const char *time = strstr(*line, "\"real_time\":");
        if (!time)
            continue;
        g_autofree char *field = g_strndup(time, strcspn(time, ","));
        assert_contains(result, field);
        rows++;
    }
    return rows;
}

static void test_full_disk(void)
{
    int kept = 0;
    for (int bytes = 6000; bytes <= 18000; bytes += 6000) {
        run_out_of_room(bytes);
        g_autofree char *before = NULL;
        g_assert_true(g_file_get_contents("out.json.journal", &before, NULL, NULL));
        program_expect("compare out.json", 0, "pingpong");
        g_free(
            program_run("", bytes == 6000 ? "run --resume -o out.json" : "run --resume " PLAN, 0));
        assert_whole_run();
        kept += assert_rows_kept(before);
    }
    g_assert_cmpint(kept, >, 0);
    program_expect("run --resume -o out.json", 0, "round trips");
    assert_whole_run();
}

static void test_resume_with_nothing_saved(void)
{
    static const char *const journals[] = {"", "{\"date\":\"20"};
    for (size_t i = 0; i < G_N_ELEMENTS(journals); i++) {
        g_remove("out.json");
        g_assert_true(g_file_set_contents("out.json.journal", journals[i], -1, NULL));
        g_free(program_run("", "run --resume " PLAN, 0));
        assert_whole_run();
    }
}

static void test_refusals(void)
{
    run_out_of_room(9000);
    program_expect("run " PLAN, 2, "--resume");
    program_expect("run --resume " PLAN " --rounds 5", 2, "plan[0].rounds was 4 and is now 5");
    program_expect("run --resume " PLAN " --pool jdk8", 2, "different plan");
    program_expect("run --resume " PLAN " --seed 1", 2, "seed was");
    program_expect("run --resume " PLAN " --budget 1h", 2, "different plan");
    program_expect("run --resume -o other.json", 2, "no run in 'other.json'");
    program_expect("run --resume", 2, "-o FILE");

    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents("out.json.journal", &text, NULL, NULL));
    g_autoptr(GString) moved = g_string_new(text);
    g_assert_cmpuint(g_string_replace(moved, "\"cpu_model\":\"", "\"cpu_model\":\"Other ", 1), ==,
                     1);
    g_assert_true(g_file_set_contents("out.json.journal", moved->str, -1, NULL));
    program_expect("run --resume " PLAN, 2, "different machine: machine.cpu_model was");
}

/* A dead process that nobody has reaped yet is still listed, but has no executable. */
static bool is_alive(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", pid);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void test_kill_at_any_moment(void)
{
    g_remove("out.json");
    g_remove("out.json.journal");
    g_autofree char *program = g_shell_quote(PROGRAM);
    g_autofree char *line = g_strconcat(program, " run --resume " PLAN, NULL);
    g_auto(GStrv) argv = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    int status = SIGKILL;
    for (gulong delay_us = 5000; WIFSIGNALED(status); delay_us += delay_us / 4) {
        GPid pid = program_start(argv);
        g_usleep(delay_us);
        pid_t trial = program_child_of(pid);
        kill(pid, SIGKILL);
        g_assert_cmpint(waitpid(pid, &status, 0), ==, pid);
        while (trial && is_alive(trial))
            g_usleep(1000);
    }
    g_assert_cmpint(WEXITSTATUS(status), ==, 0);
    assert_whole_run();
}

#define SECOND_EXTENSION "run --resume --budget 1s -o busy.json"

static void test_one_extension_at_a_time(void)
{
    /* With a margin of 0, two equal pools never tie, so an extension goes on until it is stopped.
     */
    g_free(program_run("",
                       "run --pool inline --pool inline --workload flood --rounds 2 --time 2ms "
                       "--margin 0% -o busy.json",
                       0));
    g_autoptr(json_object) before = json_object_from_file("busy.json");

    /* The first extension holds the lock on an empty journal while it reads the file. */
    int fd = open("busy.json.journal", O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    g_assert_cmpint(flock(fd, LOCK_EX), ==, 0);
    program_expect(SECOND_EXTENSION, 2, "another run is writing 'busy.json.journal'");
    program_expect(SECOND_EXTENSION " --dry-run", 0, "estimated time");
    g_assert_true(g_file_test("busy.json.journal", G_FILE_TEST_EXISTS));
    close(fd);

    /* It still holds the lock once it has rewritten the journal and removed the result file. */
    GPid first = program_start(
        (char *[]){(PROGRAM), "run", "--resume", "--budget", "5min", "-o", "busy.json", NULL});
    while (g_file_test("busy.json", G_FILE_TEST_EXISTS)) {
        g_assert_cmpint(waitpid(first, NULL, WNOHANG), ==, 0);
        g_usleep(1000);
    }
    kill(first, SIGSTOP);
    program_expect(SECOND_EXTENSION, 2, "another run is writing 'busy.json.journal'");
    program_expect("run --resume -o busy.json", 2, "another run is writing");
    kill(first, SIGINT);
    kill(first, SIGCONT);
    g_assert_cmpint(waitpid(first, NULL, 0), ==, first);
    g_autoptr(json_object) after = json_object_from_file("busy.json");
    g_assert_cmpuint(length_of(after, "benchmarks"), >, length_of(before, "benchmarks"));
}

static void test_no_trial_outlives_its_parent(void)
{
    GPid pid = program_start((char *[]){(PROGRAM), "run", "--workload=open", "--time=1h", "--force",
                                        "-o", "orphan.json", NULL});
    pid_t trial;
    while ((trial = program_child_of(pid)) == 0)
        g_usleep(1000);
    g_usleep(100000);
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    for (int waited_ms = 0; is_alive(trial); waited_ms++) {
        g_assert_cmpint(waited_ms, <, 30000);
        g_usleep(1000);
    }
}

static void test_goals(void)
{
    /* Three rounds decide nothing, and a thousandfold difference needs few more. Any precision will
     * do, because the rounds that the default precision takes depend on the machine's noise. */
    g_autoptr(json_object) decided = program_results(
        "",
        "--pool inline --pool spawn --workload flood --rounds 3 --time 2ms --budget 200s "
        "--precision 100%",
        0);
    g_assert_cmpuint(length_of(decided, "benchmarks"), >, 6);
    g_assert_cmpuint(length_of(decided, "benchmarks"), <, 60);
    program_expect("compare out.json --format json", 0, "\"worse\"");

    /* The budget includes calibration and the start of each process, which take a second on a busy
     * machine. */
    g_autoptr(json_object) spent = program_results(
        "", "--pool jdk8 --pool jdk8 --workload flood --time 30ms --precision 0.01% --budget 6s",
        0);
    g_assert_cmpuint(length_of(spent, "benchmarks"), <, 6000 / 30);

    g_autoptr(json_object) alone = program_results(
        "", "--pool inline --workload flood --rounds 2 --time 1ms --precision 100%", 0);
    g_assert_cmpuint(length_of(alone, "benchmarks"), >, 2);
    program_expect("run --precision 2", 2, "such as 5%");
    program_expect("run --budget 5", 2, "has no unit");
}

static void test_explain(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk6 --pool jdk8 --workload saturate --rounds 1 --time 2ms --explain", 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    for (size_t i = 0; i < 2; i++) {
        json_object *explanation = element_of(results, "explanations", i);
        json_object *each = json_object_object_get(explanation, "per_operation");
        bool jdk6 = strcmp(field_text(explanation, "pool"), "jdk6") == 0;
        g_assert_cmpstr(field_text(explanation, "operation"), ==, "rejection");
        g_assert_cmpfloat(field_number(each, "main_lock_acquisitions"), ==, jdk6 ? 1 : 0);
        g_assert_cmpfloat(field_number(each, "allocations"), ==, 0);
        g_assert_true(field_text(explanation, "hardware_unavailable") ||
                      field_text(explanation, "hardware_scope"));
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat(field_number(row, "cpu_time_per_task_ns"), >, 0);
        g_assert_cmpfloat(field_number(row, "context_switches_voluntary"), >=, 0);
        g_assert_cmpfloat(field_number(row, "peak_rss_bytes"), >, 1e6);
    }
}

/* Evenly spaced tasks that each outlast the spacing queue up by a known amount. */
static void test_ideal_queue(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8:workers=1 --workload open:arrival=constant,rate=1000,sleep=3ms --rounds 1 "
        "--time 11ms",
        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "ideal_wait_mean_ns"), >=, 10e6);
    g_assert_cmpfloat(field_number(row, "ideal_wait_mean_ns"), <,
                      field_number(row, "wait_mean_ns"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/full-disk", test_full_disk);
    g_test_add_func("/nothing-saved", test_resume_with_nothing_saved);
    g_test_add_func("/refusals", test_refusals);
    g_test_add_func("/kill-at-any-moment", test_kill_at_any_moment);
    g_test_add_func("/no-orphans", test_no_trial_outlives_its_parent);
    g_test_add_func("/goals", test_goals);
    g_test_add_func("/explain", test_explain);
    g_test_add_func("/ideal-queue", test_ideal_queue);
    g_test_add_func("/one-extension-at-a-time", test_one_extension_at_a_time);
    return program_run_tests();
}
