/* What steal promises beyond pool.h, on real threads and with the real sizes. */
#include "pools/designs/steal/steal.h"
#include "pools/designs/designs.h"
#include "pools/future.h"
#include "pools/hooks.h"
#include "pools/tests/support.h"

#include <string.h>
#include <unistd.h>

enum { MANY_WORKERS = 130, /* Three words of the map. */ BACKLOG = 20000 };

static struct pool *prestarted(int workers)
{
    struct pool_config config = pool_config_default(workers);
    config.prestart = true;
    return create(&pool_steal, config);
}

/* Returns the number of context switches of each other thread, by thread id. Returns NULL unless
 * all those threads are asleep. */
static GHashTable *switches_at_rest(void)
{
    g_autoptr(GHashTable) switches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *id; (id = g_dir_read_name(threads));) {
        g_autofree char *path = g_strdup_printf("/proc/self/task/%s/status", id), *status = NULL;
        if (g_ascii_strtoll(id, NULL, 10) == getpid())
            continue;
        if (!g_file_get_contents(path, &status, NULL, NULL) || !strstr(status, "State:\tS"))
            return NULL;
        g_hash_table_insert(switches, g_strdup(id), g_strdup(strstr(status, "voluntary_ctxt")));
    }
    return g_steal_pointer(&switches);
}

static int threads_that_ran(GHashTable *before, GHashTable *after)
{
    int count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, after);
    for (void *id, *switches; g_hash_table_iter_next(&each, &id, &switches);)
        count += g_strcmp0(switches, g_hash_table_lookup(before, id)) != 0;
    return count;
}

/* A sanitizer or an emulator may have a thread of its own, with a timer. */
enum { FOREIGN_THREADS = 1 };

/* Never returns if the workers spin or keep timers. */
static GHashTable *await_rest(void)
{
    for (;;) {
        g_autoptr(GHashTable) before = switches_at_rest();
        g_usleep(30000);
        g_autoptr(GHashTable) after = switches_at_rest();
        if (before && after && threads_that_ran(before, after) <= FOREIGN_THREADS)
            return g_steal_pointer(&after);
    }
}

static void test_one_task_wakes_few(void)
{
    struct pool *pool = prestarted(MANY_WORKERS);
    g_autoptr(GHashTable) before = await_rest();
    g_assert_cmpuint(g_hash_table_size(before), >=, MANY_WORKERS);
    atomic_int counter = 0;
    submit(pool, count_task, &counter);
    WAIT_UNTIL(counter);
    g_autoptr(GHashTable) after = await_rest();
    g_assert_cmpint(threads_that_ran(before, after), >=, 1);
    g_assert_cmpint(threads_that_ran(before, after), <=, 2 + FOREIGN_THREADS);
    pool_destroy(pool);
}

struct family {
    struct pool *pool;
    struct gate gate;
};

static void beget_blockers(void *arg)
{
    struct family *family = arg;
    for (int i = 1; i < MANY_WORKERS; i++)
        submit(family->pool, gate_task, &family->gate);
    gate_task(&family->gate);
}

/* All the tasks are in the deque of one blocked worker, and each task blocks its thief too. */
static void test_every_worker_steals(void)
{
    struct family family = {.pool = create(&pool_steal, pool_config_default(MANY_WORKERS))};
    for (int round = 0; round < 2; round++) {
        family.gate.entered = 0;
        family.gate.open = false;
        submit(family.pool, beget_blockers, &family);
        WAIT_UNTIL(family.gate.entered == MANY_WORKERS);
        g_assert_cmpint(executor_read_counters(executor_of(family.pool)).active, ==, MANY_WORKERS);
        family.gate.open = true;
        WAIT_UNTIL(executor_read_counters(executor_of(family.pool)).active == 0);
    }
    pool_destroy(family.pool);
}

static void test_backlog_and_shutdowns(const void *now)
{
    struct pool *pool = create(&pool_steal, pool_config_default(2));
    struct executor *executor = executor_of(pool);
    struct gate gate = {0};
    submit(pool, gate_task, &gate);
    submit(pool, gate_task, &gate);
    WAIT_UNTIL(gate.entered == 2);
    g_autofree atomic_int *counters = g_new0(atomic_int, BACKLOG);
    for (int i = 0; i < BACKLOG; i++)
        submit(pool, count_task, &counters[i]);
    g_assert_cmpint(executor_queue_size(executor), ==, BACKLOG);

    if (now)
        g_assert_cmpint(executor_shutdown_now(executor, NULL, NULL), ==, BACKLOG);
    else
        executor_shutdown(executor);
    g_assert_cmpint(pool_execute(pool, count_task, counters), ==, -EAGAIN);
    g_assert_cmpint(executor_await_termination(executor, MILLISECOND), ==, -ETIMEDOUT);
    gate.open = true;
    g_assert_cmpint(executor_await_termination(executor, EXECUTOR_FOREVER), ==, 0);
    g_assert_cmpint(gate.interrupted, ==, now ? 2 : 0);
    for (int i = 0; i < BACKLOG; i++)
        g_assert_cmpint(counters[i], ==, now ? RELEASED : RAN);
    pool_destroy(pool);
}

static void fail_task(void *unused)
{
    (void)unused;
    executor_task_fail(EXECUTOR_EXCEPTION, 7);
}

static void test_futures_and_failures(void)
{
    struct pool *pool = prestarted(1);
    struct executor *executor = executor_of(pool);
    struct gate gate = {0};
    atomic_int counter = 0;
    struct future *cancelled, *failed, *valued;
    submit(pool, gate_task, &gate);
    WAIT_UNTIL(gate.entered);
    submit(pool, fail_task, NULL);
    g_assert_cmpint(executor_submit_task(executor, count_task, &counter, &cancelled), ==, 0);
    g_assert_cmpint(executor_submit_task(executor, fail_task, NULL, &failed), ==, 0);
    g_assert_cmpint(executor_submit_with_value(executor, count_task, &counter, &gate, &valued), ==,
                    0);
    g_assert_true(future_cancel(cancelled, false));
    gate.open = true;

    void *value = NULL;
    g_assert_cmpint(future_get(cancelled, &value), ==, -ECANCELED);
    g_assert_cmpint(future_get(failed, &value), ==, EXECUTOR_TASK_FAILED);
    g_assert_cmpint(executor_last_failure().code, ==, 7);
    g_assert_cmpint(future_get(valued, &value), ==, 0);
    g_assert_true(value == &gate);
    g_assert_cmpint(executor_set_max(executor, 2), ==, -ENOTSUP);
    future_unref(cancelled);
    future_unref(failed);
    future_unref(valued);
    pool_destroy(pool);
    g_assert_cmpint(counter, ==, RAN + RELEASED);
}

struct meddler {
    const char *deed;
    struct pool *pool;
    atomic_int counter;
};

static bool meddle(void *context, struct executor_thread *thread)
{
    (void)thread;
    struct meddler *meddler = context;
    if (g_str_equal(meddler->deed, "execute"))
        pool_execute(meddler->pool, count_task, &meddler->counter);
    else if (g_str_equal(meddler->deed, "shutdown"))
        executor_shutdown(executor_of(meddler->pool));
    else
        executor_shutdown_now(executor_of(meddler->pool), NULL, NULL);
    return true;
}

static void test_factory_calls_back(const void *deed)
{
    struct meddler meddler = {.deed = deed};
    struct pool_config config = pool_config_default(1);
    config.hooks = &(struct executor_hooks){.factory = meddle};
    config.context = &meddler;
    meddler.pool = create(&pool_steal, config);
    atomic_int counter = 0;
    int status = pool_execute(meddler.pool, count_task, &counter);
    g_assert_cmpint(status, ==, g_str_equal(deed, "execute") ? 0 : -EAGAIN);
    g_assert_false(executor_prestart(executor_of(meddler.pool)));
    g_assert_cmpint(executor_pool_size(executor_of(meddler.pool)), ==, status == 0);
    pool_destroy(meddler.pool);
    g_assert_cmpint(counter, ==, status == 0);
}

struct chain {
    struct pool *pool;
    atomic_int outside;
    atomic_bool released;
    int links;
};

static void extend_chain(void *arg)
{
    struct chain *chain = arg;
    WAIT_UNTIL(chain->released);
    chain->links++;
    if (chain->outside < BACKLOG)
        pool_execute(chain->pool, extend_chain, chain);
}

/* The one worker always has a task of its own, and must still give the lane its share. */
static void test_lanes_get_a_share(void)
{
    struct chain chain = {.pool = prestarted(1)};
    submit(chain.pool, extend_chain, &chain);
    for (int i = 0; i < BACKLOG; i++)
        submit(chain.pool, count_task, &chain.outside);
    chain.released = true;
    WAIT_UNTIL(chain.outside == BACKLOG);
    pool_destroy(chain.pool);
    g_assert_cmpint(chain.links, <, 20 * BACKLOG);
}

struct filler {
    struct pool *pool;
    struct gate gate;
    atomic_int counter;
};

static void fill_half(void *arg)
{
    struct filler *filler = arg;
    for (int i = 0; i < BACKLOG / 2; i++)
        submit(filler->pool, count_task, &filler->counter);
    gate_task(&filler->gate);
}

/* The capacity covers all rings together. A task fills half of it, and this thread fills the
 * rest. */
static void test_capacity(void)
{
    const struct {
        enum pool_reject policy;
        int status, fate;
    } rejections[] = {
        {POOL_ABORT, -EAGAIN, 0}, {POOL_CALLER_RUNS, 0, RAN}, {POOL_DISCARD, 0, RELEASED}};
    struct pool_config config = pool_config_default(1);
    config.capacity = BACKLOG;
    struct pool *pool = create(&pool_steal, config);
    for (size_t i = 0; i < G_N_ELEMENTS(rejections); i++) {
        struct filler filler = {.pool = pool};
        g_assert_cmpint(executor_set_policy(executor_of(pool), rejections[i].policy), ==, 0);
        submit(pool, fill_half, &filler);
        WAIT_UNTIL(filler.gate.entered);
        g_assert_cmpint(executor_queue_room(executor_of(pool)), ==, BACKLOG / 2);
        for (int left = BACKLOG / 2; left > 0; left--)
            submit(pool, count_task, &filler.counter);
        atomic_int fate = 0;
        g_assert_cmpint(pool_execute(pool, count_task, &fate), ==, rejections[i].status);
        g_assert_cmpint(fate, ==, rejections[i].fate);
        g_assert_cmpint(filler.counter, ==, 0);
        filler.gate.open = true;
        WAIT_UNTIL(filler.counter == BACKLOG);
    }
    pool_destroy(pool);
}

/* Counts the resident pages of the arrays that a ring has grown into. */
static int resident_pages(struct ring *ring)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int count = 0;
    for (struct ring_array *array = ring->smallest; array && (array = array->larger);) {
        char *at = (char *)array->slots + -(uintptr_t)array->slots % page;
        for (unsigned char state; at + page <= (char *)&array->slots[array->mask + 1]; at += page)
            count += mincore(at, page, &state) == 0 && (state & 1);
    }
    return count;
}

/* Sends two bursts, because the second reuses arrays whose pages have been returned. */
static void test_memory_returns(void)
{
    struct pool *pool = prestarted(1);
    struct steal *steal = (struct steal *)pool;
    for (int burst = 0; burst < 2; burst++) {
        struct filler filler = {.pool = pool};
        submit(pool, fill_half, &filler);
        WAIT_UNTIL(filler.gate.entered);
        for (int left = BACKLOG / 2; left > 0; left--)
            submit(pool, count_task, &filler.counter);
        struct ring *deque = &steal->deques[0]->ring, *lane = steal->lanes;
        while (ring_size(lane) == 0)
            lane++;
        g_assert_true(resident_pages(deque) > 0 && resident_pages(lane) > 0);
        filler.gate.open = true;
        WAIT_UNTIL(!ring_has_grown(deque) && !ring_has_grown(lane));
        g_assert_cmpint(filler.counter, ==, BACKLOG);
        g_assert_cmpint(resident_pages(deque) + resident_pages(lane), ==, 0);
    }
    g_hash_table_unref(await_rest());
    pool_destroy(pool);
}

static struct {
    struct pool *pool;
    atomic_int runs[1 << 16];
} swarm;

static void run_node(void *arg)
{
    uintptr_t node = (uintptr_t)arg;
    for (uintptr_t child = 2 * node; child <= 2 * node + 1 && child < G_N_ELEMENTS(swarm.runs);
         child++)
        submit(swarm.pool, run_node, (void *)child);
    swarm.runs[node]++;
}

/* Tasks this short make workers bias their deques. This tests the bias on the real CPU. */
static void test_short_tasks_run_once(void)
{
    enum { TREES = 4 };
    swarm.pool = prestarted(3);
    for (int tree = 0; tree < TREES; tree++)
        submit(swarm.pool, run_node, (void *)1);
    int64_t tasks = TREES * (G_N_ELEMENTS(swarm.runs) - 1);
    WAIT_UNTIL(executor_read_counters(executor_of(swarm.pool)).completed >= tasks);
    pool_destroy(swarm.pool);
    for (size_t node = 1; node < G_N_ELEMENTS(swarm.runs); node++)
        g_assert_cmpint(swarm.runs[node], ==, TREES);
}

enum { RACED_TASKS = 300000 };

static struct {
    struct ring ring;
    atomic_bool done;
    atomic_int runs[RACED_TASKS];
} race;

static void *steal_until_done(void *unused)
{
    (void)unused;
    for (struct pool_task task; !race.done;)
        if (ring_take(&race.ring, &task))
            task.fn(task.arg);
    return NULL;
}

/* The owner takes the bias again and again, and races a thief for the last task. */
static void test_biased_pops_race_a_thief(void)
{
    if (!platform_enable_fence()) {
        g_test_skip("the kernel refuses membarrier");
        return;
    }
    pthread_t thief = start_thread(steal_until_done, NULL);
    for (int next = 0; next < RACED_TASKS;) {
        for (int i = 0; i < 3; i++) {
            g_assert_true(ring_has_room(&race.ring) || ring_make_room(&race.ring));
            ring_push(&race.ring, (struct pool_task){count_task, &race.runs[next++]});
        }
        bias_take(&race.ring.bias);
        struct pool_task popped[3];
        int count = 0;
        while (count < 3 && ring_pop(&race.ring, &popped[count]))
            count++;
        while (count-- > 0)
            count_task(popped[count].arg);
    }
    race.done = true;
    pthread_join(thief, NULL);
    for (int i = 0; i < RACED_TASKS; i++)
        g_assert_cmpint(race.runs[i], ==, RAN);
    ring_free(&race.ring);
}

struct relay {
    struct pool *pool;
    atomic_int runs, runs_before_outside;
    atomic_bool is_submitted, is_over;
};

static void run_relay(void *arg)
{
    struct relay *relay = arg;
    if (++relay->runs == 3)
        WAIT_UNTIL(relay->is_submitted);
    g_usleep(100);
    if (!relay->is_over)
        submit(relay->pool, run_relay, relay);
}

static void end_relay(void *arg)
{
    struct relay *relay = arg;
    relay->runs_before_outside = relay->runs;
    relay->is_over = true;
}

/* After many short tasks, the worker rarely reads the clock. An outside task must still run
 * soon. */
static void test_outside_task_passes_a_chain(void)
{
    enum { SHORT_TASKS = 100000 };
    struct relay relay = {.pool = prestarted(1)};
    atomic_int counter = 0;
    for (int i = 0; i < SHORT_TASKS; i++)
        submit(relay.pool, count_task, &counter);
    WAIT_UNTIL(counter == SHORT_TASKS);
    submit(relay.pool, run_relay, &relay);
    WAIT_UNTIL(relay.runs == 3);
    submit(relay.pool, end_relay, &relay);
    relay.is_submitted = true;
    WAIT_UNTIL(relay.is_over);
    pool_destroy(relay.pool);
    g_assert_cmpint(relay.runs_before_outside, <=, 3 + 2);
}

static struct executor *recursing;
static atomic_int most_queued;

static void *fibonacci(void *n)
{
    struct future *futures[2];
    int sum = 0, queued = executor_queue_size(recursing);
    most_queued = MAX(most_queued, queued);
    if (GPOINTER_TO_INT(n) < 2)
        return n;
    for (int i = 0; i < 2; i++)
        g_assert_cmpint(executor_submit(recursing, fibonacci,
                                        GINT_TO_POINTER(GPOINTER_TO_INT(n) - 1 - i), &futures[i]),
                        ==, 0);
    for (int i = 0; i < 2; i++) {
        void *value;
        g_assert_cmpint(future_get(futures[i], &value), ==, 0);
        sum += GPOINTER_TO_INT(value);
        future_unref(futures[i]);
    }
    return GINT_TO_POINTER(sum);
}

static void test_tasks_wait_for_their_own_pool(void)
{
    enum { N = 18, CALLS = 8361 };
    for (int workers = 1; workers <= 4; workers *= 2) {
        recursing = executor_of(prestarted(workers));
        struct future *future;
        void *value;
        g_assert_cmpint(executor_submit(recursing, fibonacci, GINT_TO_POINTER(N), &future), ==, 0);
        g_assert_cmpint(future_get(future, &value), ==, 0);
        g_assert_cmpint(GPOINTER_TO_INT(value), ==, 2584);
        future_unref(future);
        WAIT_UNTIL(executor_read_counters(recursing).completed == CALLS);
        pool_destroy(executor_pool(recursing));
    }
    g_assert_cmpint(most_queued, <, CALLS / 10);
}

static void *return_argument(void *arg)
{
    return arg;
}

/* Keeps `window` calls queued, and always waits for the oldest. */
static void *run_pipeline(void *window)
{
    enum { ROUNDS = 1000 };
    struct future *futures[ROUNDS];
    for (int i = 0, lag = GPOINTER_TO_INT(window); i < ROUNDS + lag; i++) {
        if (i < ROUNDS)
            g_assert_cmpint(executor_submit(recursing, return_argument, NULL, &futures[i]), ==, 0);
        if (i >= lag) {
            g_assert_cmpint(future_get(futures[i - lag], NULL), ==, 0);
            future_unref(futures[i - lag]);
        }
    }
    return NULL;
}

static void test_pipeline_keeps_its_capacity(void)
{
    for (int window = 0; window < 6; window++) {
        struct pool_config config = pool_config_default(1);
        config.capacity = window + 1;
        recursing = executor_of(create(&pool_steal, config));
        struct future *future;
        g_assert_cmpint(executor_submit(recursing, run_pipeline, GINT_TO_POINTER(window), &future),
                        ==, 0);
        g_assert_cmpint(future_get(future, NULL), ==, 0);
        future_unref(future);
        pool_destroy(executor_pool(recursing));
    }
}

static void *await_previous(void *previous)
{
    if (previous)
        g_assert_cmpint(future_get(previous, NULL), ==, 0);
    else
        g_usleep(50000);
    future_unref(previous);
    return NULL;
}

static void *run_long_chain(void *unused)
{
    (void)unused;
    struct future *last = NULL;
    for (int i = 0; i < 20000; i++)
        g_assert_cmpint(executor_submit(recursing, await_previous, last, &last), ==, 0);
    return await_previous(last);
}

/* Without a limit, one worker would run the whole chain inside its own task and overflow its
 * stack. */
static void test_long_chain_of_futures(void)
{
    struct pool_config config = pool_config_default(2);
    config.stack = 1 << 20;
    recursing = executor_of(create(&pool_steal, config));
    struct future *future;
    g_assert_cmpint(executor_submit(recursing, run_long_chain, NULL, &future), ==, 0);
    g_assert_cmpint(future_get(future, NULL), ==, 0);
    future_unref(future);
    pool_destroy(executor_pool(recursing));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/steal/one-task-wakes-few", test_one_task_wakes_few);
    g_test_add_func("/steal/every-worker-steals", test_every_worker_steals);
    add_case("steal", "shutdown", NULL, test_backlog_and_shutdowns);
    add_case("steal", "shutdown-now", "now", test_backlog_and_shutdowns);
    g_test_add_func("/steal/futures-and-failures", test_futures_and_failures);
    add_case("steal", "factory-executes", "execute", test_factory_calls_back);
    add_case("steal", "factory-shuts-down", "shutdown", test_factory_calls_back);
    add_case("steal", "factory-stops", "now", test_factory_calls_back);
    g_test_add_func("/steal/lanes-get-a-share", test_lanes_get_a_share);
    g_test_add_func("/steal/outside-task-passes-a-chain", test_outside_task_passes_a_chain);
    g_test_add_func("/steal/tasks-wait-for-their-own-pool", test_tasks_wait_for_their_own_pool);
    g_test_add_func("/steal/pipeline-keeps-its-capacity", test_pipeline_keeps_its_capacity);
    g_test_add_func("/steal/long-chain-of-futures", test_long_chain_of_futures);
    g_test_add_func("/steal/capacity", test_capacity);
    g_test_add_func("/steal/memory-returns", test_memory_returns);
    g_test_add_func("/steal/short-tasks-run-once", test_short_tasks_run_once);
    g_test_add_func("/steal/biased-pops-race-a-thief", test_biased_pops_race_a_thief);
    return g_test_run();
}
