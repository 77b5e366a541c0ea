#include "harness/process/child.h"

#include "results/base/error.h"
#include "results/base/units.h"
#include "workloads/runtime/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child has three pipes. REQUEST_FD brings the parent's pid and the request. REPLY_FD carries the
 * reply, and REFUSAL_FD carries reports of threads that could not be started. Each pipe is large
 * enough for all that is sent, so the parent need not wake while the child measures. */
enum { REQUEST_FD = STDIN_FILENO, REPLY_FD = 3, REFUSAL_FD = 4, REPLY_ROOM = 1 << 20 };

enum child_state { CHILD_EXITED, CHILD_LATE, CHILD_PAUSED };

struct child {
    pid_t pid;
    int reply_fd, refusal_fd; /* The parent's ends of the pipes. */
    enum child_state state;
    int wait_status;
};

/* In the pipe, the reason and then the body follow this header. */
struct reply_header {
    size_t status, reason_size, body_size;
};

static sigset_t interrupts;
static bool interrupted;

void child_catch_interrupts(void)
{
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    struct sigaction on_hangup;
    sigaction(SIGHUP, NULL, &on_hangup);
    if (on_hangup.sa_handler != SIG_IGN) /* Under nohup, SIGHUP must stay ignored. */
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
    /* Remove the BENCHMARK_* variables, which Google Benchmark would read as flags. */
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

/* Uses posix_spawn because GLib would fork to set the process group, and the cost of a fork grows
 * with the parent's memory. */
static int spawn(const struct child_call *call, int request_fd, int reply_fd, int refusal_fd,
                 pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, request_fd, REQUEST_FD);
    posix_spawn_file_actions_adddup2(&files, reply_fd, REPLY_FD);
    posix_spawn_file_actions_adddup2(&files, refusal_fd, REFUSAL_FD);
    /* Send the child's standard output to standard error, so that a pool's prints do not mix with
     * the results. */
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);

    /* Give the child its own process group. Ctrl-C then cannot kill it and look like a crash, and
     * one kill ends the child and its descendants. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    g_auto(GStrv) environment = child_environment(call->no_stack_cache);
    char *argv[] = {program_invocation_name, (char *)call->command, NULL};
    /* /proc/self/exe is the running program, even if a rebuild has replaced its file. */
    int error = posix_spawn(pid, "/proc/self/exe", &files, &attributes, argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Waits until the child exits, but does not reap it, so that its pid still names its group. Returns
 * CHILD_PAUSED if a signal or a frozen container paused either process, because the child's timings
 * and its deadline are then meaningless. */
static enum child_state await_child(pid_t pid, double deadline_ns, const sigset_t *signals)
{
    for (int64_t start = timing_now();;) {
        siginfo_t state = {0}, info = {0};
        waitid(P_PID, pid, &state, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
        bool changed = state.si_pid == pid;
        double left = changed ? 0 : fmax(deadline_ns - (double)(timing_now() - start), 0) / 1e9;
        struct timespec timeout = {(time_t)left, (long)(fmod(left, 1) * 1e9)};
        int signal = sigtimedwait(signals, &info, &timeout);
        interrupted |= signal > 0 && sigismember(&interrupts, signal);
        bool continued = signal == SIGCHLD && info.si_pid == pid && info.si_code == CLD_CONTINUED;
        if (interrupted || signal == SIGCONT || (signal < 0 && errno == EINTR) || continued ||
            (changed && state.si_code == CLD_STOPPED))
            return CHILD_PAUSED;
        if (signal < 0 && left == 0)
            return changed ? CHILD_EXITED : CHILD_LATE;
    }
}

/* Returns the pids of this process's children, as text. */
static GStrv list_children(void)
{
    g_autofree char *list = NULL;
    if (waitpid(-1, NULL, WNOHANG) < 0 ||
        !g_file_get_contents("/proc/thread-self/children", &list, NULL, NULL))
        return g_new0(char *, 1);
    return g_strsplit(g_strstrip(list), " ", -1);
}

/* A child marks itself and its descendants by setting this resource limit to its parent's pid.
 * Linux does not enforce the limit. Unlike a process group or an environment variable, the mark
 * survives both setsid and exec. */
#define MARK RLIMIT_LOCKS

/* Kills descendants that left the child's process group, as a daemon does. This process is a
 * subreaper, so they are now its own children. Children that did not set the MARK limit, such as a
 * shell's process substitution, are spared. Returns whether any process was killed. */
static bool end_orphans(void)
{
    bool any = false;
    g_auto(GStrv) pids = list_children();
    for (char **text = pids; *text; text++) {
        pid_t pid = (pid_t)g_ascii_strtoll(*text, NULL, 10);
        struct rlimit mark;
        any |= prlimit(pid, MARK, NULL, &mark) == 0 && mark.rlim_cur == (rlim_t)getpid() &&
               kill(pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) > 0;
    }
    return any;
}

/* Kills the child and its process group, and returns the child's wait status. */
static int end_child(pid_t pid)
{
    int status = 0;
    kill(-pid, SIGKILL);
    waitpid(pid, &status, 0);
    /* Reap the rest of the process group too, since any member may hold the reply's pipe open. */
    while (waitpid(-pid, NULL, 0) > 0)
        continue;
    return status;
}

static bool collect_refusals(const struct child *child, struct failure *failure)
{
    struct thread_refusal first, next;
    if (read(child->refusal_fd, &first, sizeof first) != sizeof first)
        return false;
    int refusals = 1;
    while (read(child->refusal_fd, &next, sizeof next) == sizeof next)
        refusals++;
    g_autofree char *reason = thread_limit_explain(first, refusals);
    failure_set(failure, STATUS_LIMIT, "%s", reason);
    return true;
}

static void describe_crash(int status, struct failure *failure)
{
    g_autofree char *limit = thread_limit_on_memory();
    g_autofree char *hint = limit ? g_strdup_printf("; %s may be too low", limit) : g_strdup("");
    if (WIFSIGNALED(status))
        failure_set(failure, STATUS_CRASH, "the process died of signal %d, SIG%s (%s)%s",
                    WTERMSIG(status), sigabbrev_np(WTERMSIG(status)), g_strsignal(WTERMSIG(status)),
                    hint);
    else
        failure_set(failure, STATUS_CRASH, "the process exited with status %d and no result%s",
                    WEXITSTATUS(status), hint);
}

/* Returns NULL unless the pipe holds a whole reply. The header is validated because a faulty pool
 * may have written to the pipe too. */
static GBytes *read_reply(int fd, struct failure *failure)
{
    struct reply_header header;
    if (read(fd, &header, sizeof header) != sizeof header || header.status > STATUS_LIMIT ||
        header.reason_size > REPLY_ROOM || header.body_size > REPLY_ROOM)
        return NULL;
    g_autofree char *reason = g_malloc0(header.reason_size + 1);
    g_autofree char *body = g_malloc(header.body_size);
    struct iovec parts[] = {{reason, header.reason_size}, {body, header.body_size}};
    if (readv(fd, parts, G_N_ELEMENTS(parts)) != (ssize_t)(header.reason_size + header.body_size))
        return NULL;
    if (header.status != STATUS_OK)
        *failure = (struct failure){(enum trial_status)header.status, g_utf8_make_valid(reason, -1),
                                    false};
    return g_bytes_new_take(g_steal_pointer(&body), header.body_size);
}

static GBytes *collect(const struct child_call *call, const struct child *child,
                       struct failure *failure)
{
    int status = child->wait_status;
    if (collect_refusals(child, failure))
        return g_bytes_new(NULL, 0);
    if (child->state == CHILD_LATE) {
        g_autofree char *deadline = units_duration(call->deadline_ns);
        failure_set(failure, STATUS_HANG, "it did not finish within its deadline of %s", deadline);
        return g_bytes_new(NULL, 0);
    }
    GBytes *body = status == 0 ? read_reply(child->reply_fd, failure) : NULL;
    if (!body)
        describe_crash(status, failure);
    return body ? body : g_bytes_new(NULL, 0);
}

static void close_ends(const struct child *child)
{
    close(child->reply_fd);
    close(child->refusal_fd);
}

static bool start(const struct child_call *call, struct child *child, GError **error)
{
    const int flags = O_CLOEXEC | O_NONBLOCK;
    int down[2] = {-1, -1}, up[2] = {-1, -1}, refusals[2] = {-1, -1};
    pid_t parent = getpid();
    bool posted = pipe2(down, flags) == 0 && pipe2(up, flags) == 0 && pipe2(refusals, flags) == 0 &&
                  fcntl(up[1], F_SETPIPE_SZ, REPLY_ROOM) > 0 &&
                  fcntl(down[1], F_SETPIPE_SZ, (int)(call->request_size + sizeof(pid_t))) > 0 &&
                  write(down[1], &parent, sizeof parent) > 0 &&
                  write(down[1], call->request, call->request_size) == (ssize_t)call->request_size;
    *child = (struct child){.reply_fd = up[0], .refusal_fd = refusals[0]};
    int cause = posted ? spawn(call, down[0], up[1], refusals[1], &child->pid) : errno;
    close(down[0]);
    close(down[1]);
    close(up[1]);
    close(refusals[1]);
    if (posted && !cause)
        return true;
    close_ends(child);
    return input_error(error, "cannot start a process: %s; raise ulimit -u, -n or -v",
                       g_strerror(cause));
}

GBytes *child_run(const struct child_call *call, struct failure *failure, GError **error)
{
    enum { MOST_PAUSES = 10 };
    sigset_t news, signals;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    sigaddset(&news, SIGCONT);
    sigorset(&signals, &news, &interrupts);
    signal(SIGCHLD, SIG_DFL); /* If SIGCHLD were left ignored, children could not be waited for. */
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    for (int pauses = 0; pauses < MOST_PAUSES; pauses++) {
        while (sigtimedwait(&news, NULL, &(struct timespec){0}) > 0)
            continue;
        struct child child;
        if (child_interrupted() || !start(call, &child, error))
            return NULL;
        child.state = await_child(child.pid, call->deadline_ns, &signals);
        child.wait_status = end_child(child.pid);
        while (end_orphans())
            continue;
        GBytes *body = NULL;
        if (child.state != CHILD_PAUSED && !child_interrupted()) {
            *failure = (struct failure){0};
            body = collect(call, &child, failure);
        }
        close_ends(&child);
        if (body || child_interrupted())
            return body;
    }
    g_set_error(error, INPUT_ERROR, 0,
                "a trial was stopped by a signal %d times in a row; end whatever stops it",
                MOST_PAUSES);
    return NULL;
}

static void end_group(int signal)
{
    (void)signal;
    kill(0, SIGKILL);
}

bool child_receive(void *request, size_t size, GError **error)
{
    /* When the parent dies, kill the whole group from a handler. SIGKILL as the death signal would
     * spare the processes that a pool has forked. */
    signal(SIGRTMIN + 7, end_group);
    prctl(PR_SET_PDEATHSIG, SIGRTMIN + 7);
    prctl(PR_SET_NAME, "poolbench"); /* Otherwise ps would call this process "exe". */
    pid_t parent = 0;
    /* Compare the pids, because the parent may have died before PR_SET_PDEATHSIG took effect. */
    if (fcntl(REPLY_FD, F_SETFD, FD_CLOEXEC) < 0 || fcntl(REFUSAL_FD, F_SETFD, FD_CLOEXEC) < 0 ||
        read(REQUEST_FD, &parent, sizeof parent) < 0 || parent != getppid() ||
        read(REQUEST_FD, request, size) != (ssize_t)size)
        return input_error(error, "this command is internal; see 'poolbench --help'");
    setrlimit(MARK, &(struct rlimit){parent, parent});
    return true;
}

void child_report_refusal(struct thread_refusal refusal)
{
    /* Ignore a failed write: a full pipe already holds thousands of refusals, so only the count
     * suffers. */
    G_GNUC_UNUSED ssize_t written = write(REFUSAL_FD, &refusal, sizeof refusal);
}

int child_reply(const struct failure *failure, const void *body, size_t size)
{
    char *reason = failure ? failure->reason : NULL;
    struct reply_header header = {failure ? failure->status : STATUS_OK,
                                  reason ? strlen(reason) : 0, size};
    struct iovec parts[] = {
        {&header, sizeof header}, {reason, header.reason_size}, {(void *)body, size}};
    ssize_t written = writev(REPLY_FD, parts, G_N_ELEMENTS(parts));
    return written == (ssize_t)(sizeof header + header.reason_size + size) ? EXIT_SUCCESS
                                                                           : EXIT_FAILURE;
}
