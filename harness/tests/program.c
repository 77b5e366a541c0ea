#include "harness/tests/program.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

int program_run_tests(void)
{
    g_autofree char *folder = g_dir_make_tmp("poolbench-test-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    int status = g_test_run();
    g_spawn_sync("/", (char *[]){"rm", "-rf", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    return status;
}

char *program_run(const char *wrapper, const char *arguments, int status)
{
    g_autofree char *program = g_shell_quote(PROGRAM);
    g_autofree char *line = g_strdup_printf("%s %s %s", wrapper, program, arguments);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int waited = 0;
    g_assert_true(g_spawn_command_line_sync(line, &out, &err, &waited, NULL));
    if (!WIFEXITED(waited) || WEXITSTATUS(waited) != status)
        g_error("'%s' ended with wait status %#x, not exit %d:\n%s%s", line, waited, status, out,
                err);
    return g_strdup(status <= 1 ? out : err);
}

GPid program_start(char **argv)
{
    GPid pid;
    g_assert_true(g_spawn_async(NULL, argv, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                NULL, NULL, &pid, NULL));
    return pid;
}

GPid program_child_of(GPid pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid);
    g_autofree char *children = NULL;
    g_assert_true(g_file_get_contents(path, &children, NULL, NULL));
    return (GPid)g_ascii_strtoll(children, NULL, 10);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        g_error("'%s' is not in: %s", part, text ? text : "(nothing)");
}

void program_expect(const char *arguments, int status, const char *part)
{
    g_autofree char *text = program_run("", arguments, status);
    assert_contains(text, part);
}

json_object *program_results(const char *wrapper, const char *arguments, int status)
{
    g_autofree char *line = g_strconcat("run --force -o out.json ", arguments, NULL);
    g_free(program_run(wrapper, line, status));
    json_object *results = json_object_from_file("out.json");
    g_assert_nonnull(results);
    return results;
}

size_t length_of(json_object *root, const char *list)
{
    return json_object_array_length(json_object_object_get(root, list));
}

json_object *element_of(json_object *root, const char *list, size_t index)
{
    g_assert_cmpuint(index, <, length_of(root, list));
    return json_object_array_get_idx(json_object_object_get(root, list), index);
}
