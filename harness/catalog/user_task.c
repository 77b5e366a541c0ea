#include "harness/catalog/user_task.h"

#include "harness/process/child.h"
#include "workloads/runtime/ledger.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WATCH_INTERVAL_NS = 250000000, SIGNAL_STACK_BYTES = 1 << 16 };

/* Tracks one thread's calls into the task's library. Only that thread writes the fields. Relaxed
 * order is enough, since the watchdog acts only on values that have not changed for seconds. */
struct calls {
    /* The number of entries plus returns, which is odd during a call. */
    alignas(APART) _Atomic uint64_t edges;
    /* The name of the function being called, or NULL for poolbench_task_run. */
    _Atomic(const char *) function;
    _Atomic uint64_t index;
    void *signal_stack;
};

/* Entry 0 is for loading, creating and destroying. Entry 1 + i belongs to the thread whose
 * ledger_own_index is i. */
static struct calls all_calls[1 + MAX_TALLIES];
static _Thread_local struct calls *current;
static _Thread_local bool has_signal_stack;

/* These fields are written before the first call of `run`. */
static struct {
    const struct task_address *address;
    struct library library;
    void *(*create)(const char *argument);
    void (*run)(void *state, uint64_t index);
    int (*destroy)(void *state);
    void *state;
    int64_t limit_ns;
    pthread_t watchdog;
    struct sigaction earlier_actions[NSIG];
} task;
static struct wakeup ended;

/* Reports the task's failure and ends the process. A signal handler calls this, so it takes no lock
 * and allocates nothing. */
G_GNUC_PRINTF(1, 2) static _Noreturn void fail(const char *format, ...)
{
    static atomic_flag failing = ATOMIC_FLAG_INIT;
    static char reason[2 * PATH_MAX];
    while (atomic_flag_test_and_set(&failing))
        pause();
    int used = snprintf(reason, NAME_MAX, "the task %.200s ", strrchr(task.address->path, '/') + 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + used, sizeof reason - used, format, arguments);
    va_end(arguments);
    _exit(child_reply(&(struct failure){STATUS_TASK, reason, false}, NULL, 0));
}

static _Noreturn void fail_in(const struct calls *calls, const char *what, const char *detail)
{
    const char *function = calls->function;
    if (function)
        fail("%s%s in %s", what, detail, function);
    fail("%s%s in poolbench_task_run, with index %" PRIu64, what, detail, (uint64_t)calls->index);
}

/* Recognises a thread that the task itself started. Such a thread has no `current` call, so only
 * its stack shows that it is running the task's code. */
static bool library_is_on_stack(void)
{
    void *frames[64], *run;
    memcpy(&run, &task.run, sizeof run);
    Dl_info own, caller;
    for (int i = dladdr(run, &own) ? backtrace(frames, G_N_ELEMENTS(frames)) : 0; i-- > 0;)
        if (dladdr(frames[i], &caller) && caller.dli_fbase == own.dli_fbase)
            return true;
    return false;
}

/* Blames the task for a signal raised in its code. Any other signal goes to the previous handler,
 * and counts as the pool's failure. */
static void on_fatal_signal(int signal, siginfo_t *info, void *context)
{
    (void)context;
    if (current)
        fail_in(current, "died of SIG", sigabbrev_np(signal));
    if (library_is_on_stack())
        fail("died of SIG%s on a thread of its own", sigabbrev_np(signal));
    sigaction(signal, &task.earlier_actions[signal], NULL);
    /* A signal from kill or raise does not recur when the handler returns. */
    if (info->si_code <= 0)
        raise(signal);
}

static void on_exit_call(void)
{
    if (current)
        fail_in(current, "called exit", "");
}

/* Without its own stack, the signal handler could not run after a stack overflow. */
static void give_signal_stack(struct calls *calls)
{
    has_signal_stack = true;
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    if (!calls->signal_stack)
        calls->signal_stack = g_malloc(SIGNAL_STACK_BYTES);
    sigaltstack(&(stack_t){.ss_sp = calls->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

static void count_edge(struct calls *calls)
{
    uint64_t edges = atomic_load_explicit(&calls->edges, memory_order_relaxed);
    atomic_store_explicit(&calls->edges, edges + 1, memory_order_relaxed);
}

static void enter(struct calls *calls)
{
    if (!has_signal_stack)
        give_signal_stack(calls);
    count_edge(calls);
    current = calls;
}

static void enter_function(const char *function)
{
    all_calls[0].function = function;
    enter(&all_calls[0]);
}

static void leave(void)
{
    count_edge(current);
    current = NULL;
}

/* The watchdog counts its own waits instead of reading the clock, so that time for which the
 * process was stopped does not look like a hang. */
static void *watch(void *unused)
{
    uint64_t last_edges = 0;
    for (int64_t still_ns = 0; !wakeup_wait(&ended, 0, WATCH_INTERVAL_NS);) {
        uint64_t edges = 0;
        const struct calls *in_progress = NULL;
        for (int i = 0, count = ledger_tallies_used(); i <= count; i++) {
            uint64_t own = atomic_load_explicit(&all_calls[i].edges, memory_order_relaxed);
            edges += own;
            in_progress = own % 2 ? &all_calls[i] : in_progress;
        }
        still_ns = edges == last_edges ? still_ns + WATCH_INTERVAL_NS : 0;
        last_edges = edges;
        if (in_progress && still_ns >= task.limit_ns) {
            char time[32];
            snprintf(time, sizeof time, "%.0f s", (double)still_ns / 1e9);
            fail_in(in_progress, "hung for ", time);
        }
    }
    return unused;
}

static void start_guards(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &action, &task.earlier_actions[signals[i]]);
    atexit(on_exit_call);
    /* Call backtrace once now: its first call allocates, which a signal handler must not do. */
    backtrace(&(void *){NULL}, 1);
    wakeup_init(&ended);
    if (pthread_create(&task.watchdog, NULL, watch, NULL) != 0)
        g_error("cannot start a thread");
}

static void load(void)
{
    g_autoptr(GError) error = NULL;
    enter_function("its initialisers");
    if (!library_open(&task.library, task.address->path, &task.address->copy, &error) ||
        !library_find(task.library.handle, "poolbench_task_create", &task.create, &error) ||
        !library_find(task.library.handle, "poolbench_task_run", &task.run, &error) ||
        !library_find(task.library.handle, "poolbench_task_destroy", &task.destroy, &error))
        fail("does not load: %s", error->message);
    leave();
    library_leave_snapshot(&task.library);
}

const struct library *user_task_begin(const struct task_address *address, int64_t limit_ns)
{
    task.address = address;
    task.limit_ns = limit_ns;
    start_guards();
    load();
    enter_function("poolbench_task_create");
    task.state = task.create(address->argument);
    leave();
    if (!task.state)
        fail("could not be created: poolbench_task_create(\"%s\") returned NULL; check task-arg, "
             "and return any other pointer if there is no state",
             address->argument);
    return &task.library;
}

void user_task_run(uint64_t index)
{
    struct calls *calls = &all_calls[1 + ledger_own_index()];
    atomic_store_explicit(&calls->index, index, memory_order_relaxed);
    enter(calls);
    task.run(task.state, index);
    leave();
}

void user_task_end(void)
{
    enter_function("poolbench_task_destroy");
    int status = task.destroy(task.state);
    leave();
    if (status != 0)
        fail("found its work wrong: poolbench_task_destroy returned %d", status);
    wakeup_post(&ended);
    pthread_join(task.watchdog, NULL);
}
