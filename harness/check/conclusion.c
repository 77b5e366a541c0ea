#include "harness/check/conclusion.h"

#include "harness/process/child.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* This mutex guards current_stage, symptom and remark. The thread that ends the process never
 * unlocks it. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static const char *current_stage;
static char symptom[CONCLUSION_TEXT_BYTES];
static char remark[CONCLUSION_TEXT_BYTES];

void conclusion_set_stage(const char *stage)
{
    pthread_mutex_lock(&mutex);
    current_stage = stage;
    pthread_mutex_unlock(&mutex);
}

G_GNUC_PRINTF(2, 0) static void set_text(char *text, const char *format, va_list arguments)
{
    pthread_mutex_lock(&mutex);
    g_vsnprintf(text, CONCLUSION_TEXT_BYTES, format, arguments);
    pthread_mutex_unlock(&mutex);
}

void conclusion_set_symptom(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_text(symptom, format, arguments);
    va_end(arguments);
}

void conclusion_clear_symptom(void)
{
    conclusion_set_symptom("%s", "");
}

void conclusion_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_text(remark, format, arguments);
    va_end(arguments);
}

void conclusion_pass(int64_t count)
{
    pthread_mutex_lock(&mutex);
    struct conclusion reply = {.count = count};
    g_strlcpy(reply.remark, remark, sizeof reply.remark);
    /* Avoid exit: a plug-in's destructors could hang, and the watchdog is no longer running. */
    _exit(child_reply(NULL, &reply, sizeof reply));
}

G_NORETURN static void abandon(struct failure failure, const char *stacks)
{
    /* Exit with a raw system call. In _exit, ThreadSanitizer would report the threads that were
     * never joined. */
    syscall(SYS_exit_group, child_reply(&failure, stacks, stacks ? strnlen(stacks, 1 << 16) : 0));
    abort();
}

void conclusion_skip(const char *reason)
{
    pthread_mutex_lock(&mutex);
    abandon((struct failure){STATUS_UNSUPPORTED, (char *)reason, false}, NULL);
}

/* Prefixes `seen` with the current stage. The caller holds the mutex. */
static struct failure failure_at_stage(enum trial_status status, const char *seen)
{
    return (struct failure){
        status, current_stage ? g_strconcat(current_stage, ", ", seen, NULL) : g_strdup(seen),
        false};
}

void conclusion_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *seen = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&mutex);
    abandon(failure_at_stage(STATUS_WRONG, seen), NULL);
}

/* With debuginfod off, gdb asks no server for symbols. */
#define GDB                                                                      \
    "gdb -nx -batch -iex 'set debuginfod enabled off' -iex 'set auto-load off' " \
    "-ex 'set print frame-arguments none' -ex 'thread apply all -ascending -c bt 32' -p %d"

static void run_gdb(int output)
{
    g_autofree char *line = g_strdup_printf(GDB, getpid());
    g_auto(GStrv) argv = NULL;
    g_shell_parse_argv(line, NULL, &argv, NULL);
    /* A sanitizer's runtime that was preloaded for a plug-in must not be loaded into gdb. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LD_PRELOAD");
    /* The Yama security module lets a child attach to its parent only if the parent allows it. */
    prctl(PR_SET_PTRACER, getpid());
    GPid pid = 0;
    if (g_spawn_async_with_fds(NULL, argv, environment,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                               -1, output, output, NULL))
        waitpid(pid, NULL, 0);
}

/* Returns each thread's stack, or gdb's error message. Returns NULL if gdb is not installed. */
static char *stacks_of_this_process(void)
{
    /* Collect gdb's output in a memory file. A pipe could fill up and block gdb, because gdb stops
     * this process, which would be the pipe's reader. */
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
    /* Leave out the first thread: it is the watchdog, which is running this function. */
    const char *others = strstr(text, "\nThread 2 ");
    char *end = others ? strstr(others, "\n[Inferior ") : NULL;
    if (end)
        *end = '\0';
    return g_strstrip(g_strdup(others ? others : text));
}

void conclusion_stall(const char *fallback_symptom, const char *evidence)
{
    pthread_mutex_lock(&mutex);
    struct failure failure = failure_at_stage(
        STATUS_HANG, g_strconcat(*symptom ? symptom : fallback_symptom, "; ", evidence, NULL));
    abandon(failure, stacks_of_this_process());
}
