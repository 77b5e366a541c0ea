#include "harness/cli/command.h"
#include "harness/process/child.h"
#include "harness/selftest/known_answers.h"
#include "results/base/suggest.h"
#include "results/file/reader.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>

static char *describe_checks(void)
{
    GString *text = g_string_new(
        "It takes about two minutes, and wants an otherwise idle machine. The checks:\n");
    for (const struct known_answer *answer = known_answers; answer->name; answer++)
        g_string_append_printf(text, "  %-9s  %s\n", answer->name, answer->summary);
    return g_string_free(text, FALSE);
}

static void die_with_parent(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Runs `poolbench run` with the check's arguments, as a user would. If the run fails, prints the
 * run's standard error and returns false. */
static bool run_quietly(const struct known_answer *answer, const char *path, GString *saw)
{
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *line =
        g_strdup_printf("/proc/self/exe run %s --force -o %s", answer->arguments, quoted);
    g_auto(GStrv) argv = NULL;
    g_autofree char *said = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_shell_parse_argv(line, NULL, &argv, &error) &&
        g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, die_with_parent, NULL, NULL,
                     &said, &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return true;
    g_string_printf(saw, "the run failed (%s)", error->message);
    if (said && !child_interrupted())
        fputs(said, stderr);
    return false;
}

static bool check(const struct known_answer *answer, const char *path)
{
    g_autoptr(GString) saw = g_string_new("the run measured nothing");
    g_autoptr(GError) error = NULL;
    struct result_set *set = run_quietly(answer, path, saw) ? result_set_load(path, &error) : NULL;
    struct analysis *analysis = set ? analysis_new(set, NULL, NULL) : NULL;
    bool passed = analysis && analysis->case_count && answer->judge(analysis, saw);
    if (!child_interrupted())
        printf("%-4s  %-9s  %s\n", passed ? "ok" : "FAIL", answer->name,
               error ? error->message : saw->str);
    fflush(stdout);
    if (!passed && !child_interrupted()) {
        for (size_t i = 0; set && i < set->run->warnings.count; i++)
            fprintf(stderr, "poolbench: warning: %s\n", set->run->warnings.items[i].text);
    }
    g_clear_pointer(&analysis, analysis_free);
    result_set_free(set);
    return passed;
}

static const struct known_answer *choose_answer(const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct known_answer *answer = known_answers; answer->name; answer++)
        g_ptr_array_add(names, (char *)answer->name);
    g_ptr_array_add(names, NULL);
    int index = suggest_choice("check", word, (const char *const *)names->pdata, error);
    return index < 0 ? NULL : &known_answers[index];
}

static enum exit_status check_all(const GArray *chosen, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "selftest.json", NULL);
    g_autofree char *journal = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    bool passed = true;
    child_catch_interrupts();
    for (guint i = 0; i < chosen->len && !child_interrupted(); i++)
        passed &= check(&g_array_index(chosen, struct known_answer, i), path);
    g_remove(path);
    g_remove(journal);
    g_rmdir(folder);
    return child_interrupted() ? EXIT_INTERRUPTED : passed ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status selftest_main(int argc, char **argv, GError **error)
{
    g_autofree char *details = describe_checks();
    if (!command_parse(&command_selftest, (const GOptionEntry[]){{0}}, details, &argc, &argv,
                       error))
        return EXIT_USAGE;
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(struct known_answer));
    for (const struct known_answer *answer = known_answers; argc == 1 && answer->name; answer++)
        g_array_append_vals(chosen, answer, 1);
    for (int i = 1; i < argc; i++) {
        const struct known_answer *answer = choose_answer(argv[i], error);
        if (!answer)
            return EXIT_USAGE;
        g_array_append_vals(chosen, answer, 1);
    }
    g_autofree char *folder = g_dir_make_tmp("poolbench-XXXXXX", error);
    if (!folder) {
        g_prefix_error(error, "selftest needs a writable TMPDIR: ");
        return EXIT_USAGE;
    }
    return check_all(chosen, folder);
}

const struct command command_selftest = {
    .name = "selftest",
    .arguments = "[CHECK...]",
    .summary = "Check the instrument on this machine against known answers",
    .main = selftest_main,
};
