/* pool-soak: puts the JDK ports and steal through random use, and accounts for every single task.
 *
 * A round is the life of one pool. Each task has a record, which whoever runs or releases it marks.
 * The seed fixes every choice but not the threads' timing. See docs/architecture.md. */
#include "pools/designs/designs.h"
#include "pools/future.h"
#include "pools/hooks.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ROUND_BITS = 16,
    MAX_SUBMITTERS = 4,
    MAX_WORKERS = 6,
    POLICIES = POOL_BLOCK + 1,
    PAIRS = 4 * POLICIES - 1, /* The pairs of queue and policy, except the one that pools refuse. */
    HANG_SECONDS = 60,
};

static const struct pool_design *const designs[] = {&pool_jdk6, &pool_jdk8, &pool_steal};
enum { DESIGNS = G_N_ELEMENTS(designs) };

enum outcome {
    RAN,
    FAILED,
    RAN_IN_CALLER,
    REJECTED,
    DISCARDED,
    REMOVED,
    PURGED,
    DRAINED,
    SKIPPED,
    OUTCOMES
};

static const char *const outcome_names[OUTCOMES] = {
    "ran on a worker",        "ran on a worker and failed", "ran in its submitter",
    "rejected with an error", "discarded by the policy",    "removed",
    "cancelled, then purged", "drained by shutdown-now",    "cancelled, then skipped",
};

struct record {
    struct round *round;
    uint32_t dice; /* Plain, so that ThreadSanitizer checks that the pool publishes a task. */
    /* Relaxed, to add no ordering that the pool lacks. Judged once all threads are joined. */
    atomic_int marks;
    atomic_int outcome;
    struct future *future; /* Only the submitter uses this field, until the submitter is joined. */
};

/* Only the records and `terminations` change while the round's threads run. */
struct round {
    const struct pool_design *design;
    struct pool_config config;
    struct executor *executor;
    struct record *records;
    int count;
    int stop_at; /* The pool is shut down before this task, or never if this is `count` or more. */
    bool stop_now;
    int patience_us; /* The time that a submitter may spend yielding, for each of its tasks. */
    atomic_int terminations;
};

struct submitter {
    struct round *round;
    int first, step;
    GRand *random;
    int64_t spare_us;
    pthread_t thread;
};

/* The outcome to record if the pool releases a task on this thread. */
static _Thread_local enum outcome release_means = SKIPPED;
static _Thread_local bool is_submitter, overflowed;
/* Names the round in a report. Written between rounds, while no alarm is set. */
static char whereabouts[256];

static _Noreturn void fault(const char *what)
{
    const char *parts[] = {"pool-soak: ", what, whereabouts};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(1);
}

static void report_hang(int signal_number)
{
    (void)signal_number;
    fault("a round hangs: a task is stranded, or the pool does not terminate");
}

static void require(bool holds, const struct record *record, const char *what)
{
    if (!holds)
        fault(g_strdup_printf("task %td %s", record - record->round->records, what));
}

/* Tasks */

static void mark(struct record *record, enum outcome outcome)
{
    atomic_store_explicit(&record->outcome, outcome, memory_order_relaxed);
    atomic_fetch_add_explicit(&record->marks, 1, memory_order_relaxed);
    overflowed |= outcome != RAN;
}

static int64_t any_keepalive(uint32_t dice)
{
    static const int64_t choices[] = {0, 1000, 100000, 10000000, INT64_C(60000000000)};
    return choices[dice % G_N_ELEMENTS(choices)];
}

/* The pool may refuse a value, which is part of the exercise. */
static void retune(struct executor *executor, uint32_t dice)
{
    uint32_t value = dice / 5;
    switch (dice % 5) {
    case 0:
        executor_set_core(executor, (int)(value % MAX_WORKERS));
        break;
    case 1:
        executor_set_max(executor, (int)(value % MAX_WORKERS) + 1);
        break;
    case 2:
        executor_set_keepalive(executor, any_keepalive(value));
        break;
    case 3:
        executor_set_core_timeout(executor, value % 2);
        break;
    default:
        executor_prestart(executor);
    }
}

static bool is_to_fail(const struct record *record)
{
    return record->dice % 1024 == 0;
}

static void run_record(void *arg)
{
    struct record *record = arg;
    uint32_t rest = record->dice / 1024;
    if (is_to_fail(record))
        executor_task_fail(rest % 2 ? EXECUTOR_EXCEPTION : EXECUTOR_ERROR, 0);
    else if (record->dice % 1024 == 1)
        retune(record->round->executor, rest);
    else if (record->dice % 1024 == 2)
        executor_task_sleep(rest % 20000);
    mark(record, is_submitter ? RAN_IN_CALLER : is_to_fail(record) ? FAILED : RAN);
}

static void release_record(void *round, pool_task_fn task, void *record)
{
    (void)round, (void)task;
    mark(record, release_means);
}

static void count_termination(void *round, struct executor *executor)
{
    (void)executor;
    ((struct round *)round)->terminations++;
}

/* Submitters */

static void submit_record(struct round *round, struct record *record, bool with_future)
{
    release_means = DISCARDED;
    int status = with_future ? executor_submit_with_value(round->executor, run_record, record,
                                                          record, &record->future)
                             : pool_execute(executor_pool(round->executor), run_record, record);
    if (status == -EAGAIN)
        mark(record, REJECTED);
    else
        require(status == 0 || (status == EXECUTOR_TASK_FAILED && is_to_fail(record)), record,
                "got an unexpected status from execute");
}

/* Acts on the pool, or on one of the submitter's recent tasks. */
static void meddle(struct round *round, struct record *recent, uint32_t dice)
{
    struct executor *executor = round->executor;
    if (dice % 16 == 0) {
        release_means = PURGED;
        executor_purge(executor);
    } else if (dice % 16 == 1) {
        release_means = REMOVED;
        bool removed = recent->future ? executor_remove_future(executor, recent->future)
                                      : executor_remove(executor, run_record, recent);
        require(!removed || recent->outcome == REMOVED, recent, "was removed, but not released");
    } else if (dice % 16 < 4) {
        retune(executor, dice / 16);
    } else if (recent->future) {
        future_cancel(recent->future, dice / 16 % 2);
    }
}

static void stop_pool(struct round *round)
{
    release_means = DRAINED;
    if (round->stop_now)
        executor_shutdown_now(round->executor, NULL, NULL);
    else
        executor_shutdown(round->executor);
}

/* Yields to the workers. Otherwise nearly every task of a bounded pool would be rejected. The time
 * is limited by patience_us, because a yield can take long on a busy machine. */
static void let_workers_catch_up(struct submitter *self)
{
    self->spare_us += self->round->patience_us;
    if (!overflowed || self->spare_us <= 0)
        return;
    int64_t before = g_get_monotonic_time();
    sched_yield();
    self->spare_us -= g_get_monotonic_time() - before;
}

static void *submit_share(void *arg)
{
    struct submitter *self = arg;
    struct round *round = self->round;
    is_submitter = true;
    for (int id = self->first; id < round->count; id += self->step) {
        uint32_t dice = g_rand_int(self->random);
        if (id == round->stop_at)
            stop_pool(round);
        round->records[id].dice = g_rand_int(self->random);
        overflowed = false;
        submit_record(round, &round->records[id], dice % 4 == 0);
        let_workers_catch_up(self);
        int recent = id - self->step * (int)(dice >> 2 & 3);
        if ((dice >> 4) % 32 == 0 && recent >= 0)
            meddle(round, &round->records[recent], g_rand_int(self->random));
    }
    return NULL;
}

static void run_submitters(struct round *round, GRand *random)
{
    struct submitter submitters[MAX_SUBMITTERS];
    int count = g_rand_int_range(random, 1, MAX_SUBMITTERS + 1);
    for (int i = 0; i < count; i++) {
        submitters[i] =
            (struct submitter){round, i, count, .random = g_rand_new_with_seed(g_rand_int(random))};
        if (pthread_create(&submitters[i].thread, NULL, submit_share, &submitters[i]) != 0)
            fault("the system refused a submitter's thread");
    }
    for (int i = 0; i < count; i++) {
        pthread_join(submitters[i].thread, NULL);
        g_rand_free(submitters[i].random);
    }
}

/* Judging */

static void judge_future(const struct record *record, enum outcome outcome)
{
    void *value = NULL;
    int status = future_get_within(record->future, 0, &value);
    if (future_is_cancelled(record->future))
        return;
    if (outcome > RAN_IN_CALLER)
        require(status == -ECANCELED, record, "never ran, but its future is not given up");
    else if (is_to_fail(record))
        require(status == EXECUTOR_TASK_FAILED, record, "failed, but not its future");
    else
        require(status == 0 && value == record, record, "ran, but its future lacks the value");
}

/* Returns whether the pool should have counted the task as completed. */
static bool judge_record(const struct round *round, const struct record *record)
{
    enum outcome outcome = record->outcome;
    enum pool_reject policy = round->config.reject;
    bool was_stopped = round->stop_at < round->count;
    require(record->marks > 0, record, "was lost");
    require(record->marks == 1, record, "ran or was given up more than once");
    if (outcome == REJECTED)
        require(policy == POOL_ABORT || (policy == POOL_BLOCK && was_stopped), record,
                "was rejected against the policy");
    if (outcome == RAN_IN_CALLER)
        require(policy == POOL_CALLER_RUNS, record, "ran in its submitter against the policy");
    if (outcome == DISCARDED)
        require(policy != POOL_ABORT && policy != POOL_BLOCK &&
                    (policy != POOL_CALLER_RUNS || was_stopped),
                record, "was discarded against the policy");
    if (outcome == PURGED || outcome == SKIPPED)
        require(record->future && future_is_cancelled(record->future), record,
                "was given up for no reason");
    if (record->future)
        judge_future(record, outcome);
    return outcome == RAN || outcome == SKIPPED ||
           (outcome == FAILED && (record->future || round->design != &pool_jdk6));
}

static void judge_round(struct round *round, int64_t completed, int64_t *totals)
{
    for (struct record *record = round->records; record < round->records + round->count; record++) {
        completed -= judge_record(round, record);
        totals[record->outcome]++;
        future_unref(record->future);
    }
    if (completed != 0)
        fault("the count of completed tasks is wrong");
    if (round->terminations != 1)
        fault("the terminated hook did not run exactly once");
}

/* Rounds */

/* Successive rounds take each port through every pair of queue and policy. */
static void plan_round(struct round *round, int64_t number, int64_t tasks_left, GRand *random)
{
    static const struct executor_hooks hooks = {.terminated = count_termination};
    static const enum pool_queue queues[] = {POOL_QUEUE_LINKED, POOL_QUEUE_LINKED, POOL_QUEUE_ARRAY,
                                             POOL_QUEUE_HANDOFF};
    static const enum pool_reject policies[POLICIES] = {POOL_ABORT, POOL_BLOCK, POOL_CALLER_RUNS,
                                                        POOL_DISCARD, POOL_DISCARD_OLDEST};
    int pair = (int)(number / DESIGNS % PAIRS);
    const struct pool_design *design = designs[number % DESIGNS];
    struct pool_config config = pool_config_default(g_rand_int_range(random, 1, MAX_WORKERS + 1));
    config.core = g_rand_int_range(random, 0, config.max + 1);
    config.keepalive_ns = any_keepalive(g_rand_int(random));
    config.queue = queues[pair % 4];
    config.reject = policies[pair / 4];
    config.grow = g_rand_boolean(random) ? POOL_THREADS_FIRST : POOL_QUEUE_FIRST;
    if (pair % 4 != 0 && config.queue != POOL_QUEUE_HANDOFF)
        config.capacity = 1 << g_rand_int_range(random, 0, 11);
    config.fair = config.queue != POOL_QUEUE_LINKED && g_rand_int_range(random, 0, 8) == 0;
    if (design == &pool_steal) {
        config.core = config.max;
        config.queue = POOL_QUEUE_LINKED;
        config.fair = false;
        config.grow = POOL_QUEUE_FIRST;
        config.reject = config.reject == POOL_DISCARD_OLDEST ? POOL_DISCARD : config.reject;
    }
    config.release = release_record;
    config.context = round;
    config.hooks = &hooks;

    int count = 1 << g_rand_int_range(random, 3, MAX_ROUND_BITS);
    count = (int)MIN(count, tasks_left);
    *round = (struct round){design, config, .count = count};
    round->stop_at = count + g_rand_int_range(random, -count / 8 - 1, count / 16 + 1);
    round->stop_now = g_rand_boolean(random);
    round->patience_us = g_rand_int_range(random, 1, 5);
}

static void end_pool(struct round *round)
{
    if (round->stop_at >= round->count) {
        /* Wait for every task first, because a shutdown could run a stranded task and hide the
         * bug. */
        for (int id = 0; id < round->count; id++)
            while (round->records[id].marks == 0)
                g_usleep(50);
        stop_pool(round);
    }
    release_means = SKIPPED;
    if (executor_await_termination(round->executor, EXECUTOR_FOREVER) != 0)
        fault("the wait for termination failed");
}

static void run_round(struct round *round, GRand *random, int64_t *totals)
{
    g_autofree struct record *records = round->records = g_new0(struct record, round->count);
    for (int id = 0; id < round->count; id++)
        records[id].round = round;
    struct pool *pool;
    if (pool_create(round->design, &round->config, &pool) != 0)
        fault("cannot create the pool");
    round->executor = executor_of(pool);

    alarm(HANG_SECONDS);
    run_submitters(round, random);
    end_pool(round);
    int64_t completed = executor_read_counters(round->executor).completed;
    pool_destroy(pool);
    alarm(0);
    judge_round(round, completed, totals);
}

static void soak(int64_t tasks, int64_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)seed);
    int64_t totals[DESIGNS][OUTCOMES] = {0}, rounds = 0, started = g_get_monotonic_time();
    for (int64_t left = tasks; left > 0; rounds++) {
        struct round round;
        plan_round(&round, rounds, left, random);
        snprintf(whereabouts, sizeof whereabouts,
                 " (%s, round %" PRId64 " of --seed %" PRId64 ")\n", round.design->name, rounds,
                 seed);
        run_round(&round, random, totals[rounds % DESIGNS]);
        left -= round.count;
    }

    int64_t settled = 0;
    printf("%-28s", "outcome");
    for (int design = 0; design < DESIGNS; design++)
        printf(" %12s", designs[design]->name);
    for (int i = 0; i < OUTCOMES; i++) {
        printf("\n%-28s", outcome_names[i]);
        for (int design = 0; design < DESIGNS; design++) {
            printf(" %12" PRId64, totals[design][i]);
            settled += totals[design][i];
        }
    }
    putchar('\n');
    printf("%" PRId64 " tasks in %" PRId64 " pools, each with exactly one outcome, in %.1f s\n",
           settled, rounds, (double)(g_get_monotonic_time() - started) / 1e6);
}

static bool parse_arguments(int argc, char **argv, gint64 *tasks, gint64 *seed)
{
    const GOptionEntry entries[] = {
        {"tasks", 0, 0, G_OPTION_ARG_INT64, tasks, "How many tasks (default 100000000)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, seed, "0 to 4294967295 (default: a new one)", "N"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("- account for every task");
    g_option_context_add_main_entries(context, entries, NULL);
    const char *problem = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        problem = error->message;
    else if (argc > 1)
        problem = "the only arguments are --tasks N and --seed N";
    else if (*tasks < 1)
        problem = "--tasks must be at least 1";
    else if (*seed < 0 || *seed > UINT32_MAX)
        problem = "--seed must be 0 to 4294967295";
    if (problem)
        fprintf(stderr, "pool-soak: %s; see --help\n", problem);
    return !problem;
}

int main(int argc, char **argv)
{
    gint64 tasks = 100000000, seed = g_random_int();
    setlocale(LC_CTYPE, "");
    if (!parse_arguments(argc, argv, &tasks, &seed))
        return 2;
    printf("seed %" PRId64 "\n", seed);
    fflush(stdout);
    signal(SIGALRM, report_hang);
    soak(tasks, seed);
    return 0;
}
