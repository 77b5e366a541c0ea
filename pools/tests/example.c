/* Checks that docs/library.md quotes the example's source and its output exactly. */
#include <glib.h>
#include <string.h>

static char *read_file(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void expect_block_in_manual(const char *language, const char *text)
{
    g_autofree char *manual = read_file(SOURCE_DIR "/docs/library.md");
    g_autofree char *block = g_strdup_printf("```%s\n%s```\n", language, text);
    if (!strstr(manual, block))
        g_test_fail_printf("docs/library.md should have this block:\n%s", block);
}

static void test_source(void)
{
    g_autofree char *source = read_file(SOURCE_DIR "/pools/examples/squares.c");
    expect_block_in_manual("c", source);
}

static void test_output(void)
{
    char *command[] = {BUILD_DIR "/pools/example-squares", NULL};
    g_autofree char *output = NULL;
    int status;
    g_assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL,
                               &status, NULL));
    g_assert_cmpint(status, ==, 0);
    expect_block_in_manual("text", output);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/example/source", test_source);
    g_test_add_func("/example/output", test_output);
    return g_test_run();
}
