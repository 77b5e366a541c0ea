#include "harness/check/stacks.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* With debuginfod off, gdb asks no server for symbols. */
#define GDB                                                                      \
    "gdb -nx -batch -iex 'set debuginfod enabled off' -iex 'set auto-load off' " \
    "-ex 'set print frame-arguments none' -ex 'thread apply all -ascending -c bt 32' -p %d"

static void run_gdb(int output)
{
    g_autofree char *line = g_strdup_printf(GDB, getpid());
    g_auto(GStrv) argv = NULL;
    g_shell_parse_argv(line, NULL, &argv, NULL);
    /* A sanitizer's runtime is not for gdb. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LD_PRELOAD");
    /* Under Yama, a process's descendants may attach to it only by its leave. */
    prctl(PR_SET_PTRACER, getpid());
    GPid pid = 0;
    if (g_spawn_async_with_fds(NULL, argv, environment,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                               -1, output, output, NULL))
        waitpid(pid, NULL, 0);
}

char *stacks_of_this_process(void)
{
    /* Not a pipe, which could fill while gdb has stopped its reader. */
    int output = memfd_create("stacks", MFD_CLOEXEC);
    if (output < 0)
        return NULL;
    run_gdb(output);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(output, FALSE, NULL);
    close(output);
    if (!file || g_mapped_file_get_length(file) == 0)
        return NULL;
    g_autofree char *text =
        g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    /* The first thread is the watchdog, which is here. */
    const char *others = strstr(text, "\nThread 2 ");
    char *end = others ? strstr(others, "\n[Inferior ") : NULL;
    if (end)
        *end = '\0';
    return g_strstrip(g_strdup(others ? others : text));
}
