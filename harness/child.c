#include "harness/child.h"

#include "results/error.h"
#include "results/json_fields.h"
#include "results/units.h"
#include "workloads/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Two pipes: the parent's pid and the request go down one, and the reply comes up the other. Both
 * hold their whole message, so the parent need not wake while the child measures. */
enum { REQUEST_FD = STDIN_FILENO, REPLY_FD = 3, REPLY_ROOM = 1 << 20 };

static sigset_t interrupts;
static bool interrupted;

void child_catch_interrupts(void)
{
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    struct sigaction on_hangup;
    sigaction(SIGHUP, NULL, &on_hangup);
    if (on_hangup.sa_handler != SIG_IGN) /* As under nohup. */
        sigaddset(&interrupts, SIGHUP);
    sigprocmask(SIG_BLOCK, &interrupts, NULL);
}

bool child_interrupted(void)
{
    interrupted |= sigtimedwait(&interrupts, NULL, &(struct timespec){0}) > 0;
    return interrupted;
}

static GStrv child_environment(bool no_stack_cache)
{
    GStrv environment = g_get_environ();
    /* Google Benchmark would take these for flags. */
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "BENCHMARK_"))
            environment = g_environ_unsetenv(environment, *name);
    if (no_stack_cache) {
        const char *others = g_getenv("GLIBC_TUNABLES");
        g_autofree char *tunables = g_strconcat(others ? others : "", others ? ":" : "",
                                                "glibc.pthread.stack_cache_size=0", NULL);
        environment = g_environ_setenv(environment, "GLIBC_TUNABLES", tunables, true);
    }
    return environment;
}

/* Not GLib's spawn, which forks to set a process group, at a cost that grows with the parent. */
static int spawn(const struct child_call *call, int request_fd, int reply_fd, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, request_fd, REQUEST_FD);
    posix_spawn_file_actions_adddup2(&files, reply_fd, REPLY_FD);
    /* Whatever a pool prints must not land among the results. */
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);

    /* In a group of its own, Ctrl-C does not look like a crash, and one kill ends all of it. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    g_auto(GStrv) environment = child_environment(call->no_stack_cache);
    char *argv[] = {program_invocation_name, (char *)call->command->name, NULL};
    /* This very file, even if a rebuild has replaced it since. */
    int error = posix_spawn(pid, "/proc/self/exe", &files, &attributes, argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Leaves the child unreaped, so that its pid still names its group. */
static bool await_exit(pid_t pid, double deadline_ns, const sigset_t *signals)
{
    int64_t start = timing_now();
    for (;;) {
        siginfo_t info = {0};
        waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT);
        double left = (deadline_ns - (double)(timing_now() - start)) / 1e9;
        if (info.si_pid == pid || interrupted || left <= 0)
            return info.si_pid == pid;
        struct timespec timeout = {(time_t)left, (long)(fmod(left, 1) * 1e9)};
        int signal = sigtimedwait(signals, NULL, &timeout);
        interrupted |= signal > 0 && signal != SIGCHLD;
    }
}

json_object *child_failure(const char *status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_object *reply = json_object_new_object();
    field_put_text(reply, "status", status);
    field_put_text(reply, "reason", reason);
    return reply;
}

static json_object *collect(const struct child_call *call, int reply_fd, bool exited, int status)
{
    if (!exited) {
        g_autofree char *deadline = units_duration(call->deadline_ns);
        return child_failure("hang", "it did not finish within its deadline of %s", deadline);
    }
    if (WIFSIGNALED(status))
        return child_failure("crash", "the process died of signal %d, SIG%s (%s)", WTERMSIG(status),
                             sigabbrev_np(WTERMSIG(status)), g_strsignal(WTERMSIG(status)));
    json_object *reply = WEXITSTATUS(status) == 0 ? json_object_from_fd(reply_fd) : NULL;
    return reply ? reply
                 : child_failure("crash", "the process exited with status %d and no result",
                                 WEXITSTATUS(status));
}

/* Returns the end of the pipe on which the reply will be, or -1 with errno set. */
static int start(const struct child_call *call, pid_t *pid)
{
    int down[2] = {-1, -1}, up[2] = {-1, -1};
    pid_t parent = getpid();
    bool posted =
        pipe2(down, O_CLOEXEC | O_NONBLOCK) == 0 && pipe2(up, O_CLOEXEC | O_NONBLOCK) == 0 &&
        fcntl(up[1], F_SETPIPE_SZ, REPLY_ROOM) > 0 && write(down[1], &parent, sizeof parent) > 0 &&
        write(down[1], call->request, call->request_size) == (ssize_t)call->request_size;
    int error = posted ? spawn(call, down[0], up[1], pid) : errno;
    close(down[0]);
    close(down[1]);
    close(up[1]);
    if (posted && !error)
        return up[0];
    close(up[0]);
    errno = error;
    return -1;
}

json_object *child_run(const struct child_call *call, GError **error)
{
    if (child_interrupted())
        return NULL;
    sigset_t signals = interrupts;
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* If it was inherited as ignored, children would reap themselves. */
    sigprocmask(SIG_BLOCK, &signals, NULL);

    pid_t pid = 0;
    int reply_fd = start(call, &pid);
    if (reply_fd < 0) {
        g_set_error(error, INPUT_ERROR, 0,
                    "cannot start a process: %s; check the limits on processes, files and memory",
                    g_strerror(errno));
        return NULL;
    }
    bool exited = await_exit(pid, call->deadline_ns, &signals);
    int status = 0;
    kill(-pid, SIGKILL);
    waitpid(pid, &status, 0);
    json_object *reply = child_interrupted() ? NULL : collect(call, reply_fd, exited, status);
    close(reply_fd);
    return reply;
}

bool child_receive(void *request, size_t size, GError **error)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "poolbench"); /* Or ps would call it "exe". */
    pid_t parent = 0;
    /* The parent may have died before the signal was asked for. */
    if (fcntl(REPLY_FD, F_SETFD, FD_CLOEXEC) < 0 || read(REQUEST_FD, &parent, sizeof parent) < 0 ||
        parent != getppid() || read(REQUEST_FD, request, size) != (ssize_t)size)
        return input_error(error, "this command is internal; see 'poolbench --help'");
    return true;
}

enum exit_status child_reply(json_object *reply)
{
    int error = json_object_to_fd(REPLY_FD, reply, JSON_C_TO_STRING_PLAIN);
    json_object_put(reply);
    return error ? EXIT_FAILED : EXIT_DONE;
}
