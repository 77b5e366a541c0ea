/* The man page has every command and option that the program's help has. */
#include "harness/tests/program.h"

static char *write_manual(void)
{
    char *command[] = {CMAKE,
                       "-DPROGRAM=" PROGRAM,
                       "-DOUTPUT=poolbench.1",
                       "-P",
                       SOURCE_DIR "/harness/package/manual.cmake",
                       NULL};
    int status = 0;
    g_assert_true(
        g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_autofree char *roff = NULL;
    g_assert_true(g_file_get_contents("poolbench.1", &roff, NULL, NULL));
    GString *page = g_string_new(roff);
    g_string_replace(page, "\\-", "-", 0);
    return g_string_free(page, FALSE);
}

/* Every other string of the result, from the second, is what the pattern's group matched. */
static GStrv split_help(const char *arguments, const char *pattern)
{
    g_autofree char *help = program_run("", arguments, 0);
    return g_regex_split_simple(pattern, help, G_REGEX_MULTILINE, 0);
}

static void test_commands_and_options(void)
{
    g_autofree char *page = write_manual();
    g_auto(GStrv) commands = split_help("--help", "^  (?!poolbench )(\\w+) ");
    size_t options_seen = 0;
    for (guint i = 1; i < g_strv_length(commands); i += 2) {
        g_autofree char *heading = g_strdup_printf("\n.SS poolbench %s ", commands[i]);
        assert_contains(page, heading);
        g_auto(GStrv) sections = g_strsplit(strstr(page, heading) + 1, "\n.SS ", 2);
        g_autofree char *arguments = g_strconcat(commands[i], " --help", NULL);
        g_auto(GStrv) options = split_help(arguments, "^  ((?:-[^h], )?--\\S+)");
        for (guint j = 1; j < g_strv_length(options); j += 2, options_seen++) {
            g_autofree char *term = g_strconcat("\n.B ", options[j], NULL);
            assert_contains(sections[0], term);
        }
    }
    g_assert_cmpuint(options_seen, >, 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/manual/commands-and-options", test_commands_and_options);
    return program_run_tests();
}
