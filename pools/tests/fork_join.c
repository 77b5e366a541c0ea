/* pool_join and pool_for on every design, and what the stand-in and steal each promise. */
#include "pools/designs/designs.h"
#include "pools/future.h"
#include "pools/queues/task.h"
#include "pools/tests/support.h"

struct fib {
    struct pool *pool;
    int n, result;
};

static void fib(void *arg)
{
    struct fib *self = arg;
    struct fib a = {self->pool, self->n - 1, 0}, b = {self->pool, self->n - 2, 0};
    if (self->n >= 2)
        pool_join(self->pool, fib, &a, fib, &b);
    self->result += self->n < 2 ? self->n : a.result + b.result;
}

static void check_fib(void *pool)
{
    struct fib root = {pool, 14, 0};
    fib(&root);
    g_assert_cmpint(root.result, ==, 377);
}

struct call {
    struct pool_task task;
    atomic_bool returned;
};

static void run_call(void *arg)
{
    struct call *call = arg;
    call->task.fn(call->task.arg);
    call->returned = true;
}

static void run_as_task(struct pool *pool, pool_task_fn task, void *arg)
{
    struct call call = {{task, arg}, false};
    submit(pool, run_call, &call);
    WAIT_UNTIL(call.returned);
}

enum { ITEMS = 1000 };

struct coverage {
    uint64_t grain;
    int runs[ITEMS];
};

static void cover(void *arg, uint64_t begin, uint64_t end)
{
    struct coverage *coverage = arg;
    g_assert_true(begin < end && end <= ITEMS && end - begin <= MAX(coverage->grain, 1));
    while (begin < end)
        coverage->runs[begin++]++;
}

static void check_loops(void *pool)
{
    static const uint64_t counts[] = {0, 1, 2, 63, ITEMS}, grains[] = {0, 1, 7, 63, UINT64_MAX};
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        for (size_t g = 0; g < G_N_ELEMENTS(grains); g++) {
            struct coverage coverage = {grains[g], {0}};
            pool_for(pool, counts[c], grains[g], cover, &coverage);
            for (uint64_t i = 0; i < ITEMS; i++)
                g_assert_cmpint(coverage.runs[i], ==, i < counts[c]);
        }
    }
}

static void add_length(void *total, uint64_t begin, uint64_t end)
{
    atomic_fetch_add((_Atomic(uint64_t) *)total, end - begin);
}

static void *check_answers(void *pool)
{
    check_fib(pool);
    check_loops(pool);
    _Atomic(uint64_t) total = 0;
    pool_for(pool, UINT64_MAX, UINT64_MAX / 3 + 1, add_length, &total);
    g_assert_cmpuint(total, ==, UINT64_MAX);
    return NULL;
}

static void test_answers(const void *design)
{
    for (int workers = 1; workers <= 3; workers++) {
        struct pool *pool = create(design, pool_config_default(workers));
        run_as_task(pool, check_fib, pool);
        run_as_task(pool, check_loops, pool);
        run_threads(design == &pool_steal ? 8 : 1, check_answers, pool);
        if (executor_of(pool)) {
            executor_shutdown_now(executor_of(pool), NULL, NULL);
            check_answers(pool);
        }
        pool_destroy(pool);
    }
}

/* count_release fails the test if it is given one of the stand-in's tasks. */
static void test_rejection(const void *design)
{
    for (int reject = POOL_ABORT; reject <= POOL_BLOCK; reject++) {
        struct pool_config config = pool_config_default(2);
        config.capacity = 1;
        config.reject = reject;
        if (design == &pool_steal && reject == POOL_DISCARD_OLDEST)
            continue;
        struct pool *pool = create(design, config);
        run_as_task(pool, check_fib, pool);
        check_answers(pool);
        pool_destroy(pool);
    }
}

static void run_drained(void *context, pool_task_fn task, void *arg)
{
    (void)context;
    g_assert_true(task == count_task);
    task(arg);
}

/* With the only worker held, joins and loops take nothing from the user's tasks, whether the queue
 * is empty or full, and under every policy. */
static void test_joins_leave_the_queue_alone(const void *design)
{
    enum { CAPACITY = 4 };
    for (int reject = POOL_ABORT; reject <= POOL_BLOCK; reject++) {
        struct pool_config config = pool_config_default(1);
        config.capacity = CAPACITY;
        config.reject = reject;
        if (pool_design_problem(design, &config))
            continue;
        struct pool *pool = create(design, config);
        struct executor *executor = executor_of(pool);
        struct gate gate = {0};
        atomic_int ran = 0;
        submit(pool, gate_task, &gate);
        WAIT_UNTIL(gate.entered);
        for (int queued = 0; queued <= CAPACITY; queued++) {
            check_answers(pool);
            if (executor)
                g_assert_cmpint(executor_queue_size(executor), ==, queued);
            if (queued < CAPACITY)
                submit(pool, count_task, &ran);
        }
        g_assert_cmpint(ran, ==, 0);
        if (executor && reject == POOL_ABORT)
            g_assert_cmpint(executor_shutdown_now(executor, run_drained, NULL), ==, CAPACITY);
        gate.open = true;
        pool_destroy(pool);
        g_assert_cmpint(ran, ==, CAPACITY * RAN);
    }
}

static void await_opening(void *gate)
{
    WAIT_UNTIL(((struct gate *)gate)->open);
}

static void open_gate(void *gate)
{
    ((struct gate *)gate)->open = true;
}

static void open_and_fail(void *gate)
{
    open_gate(gate);
    executor_task_fail(EXECUTOR_EXCEPTION, 7);
}

static void join_blocked_half(void *pool)
{
    struct gate gate = {0};
    pool_join(pool, await_opening, &gate, open_and_fail, &gate);
}

/* a waits for b, so another worker must run b; its failure still belongs to the joining task. */
static void test_blocked_half(const void *design)
{
    struct pool *pool = create(design, pool_config_default(2));
    struct future *future;
    g_assert_cmpint(executor_submit_task(executor_of(pool), join_blocked_half, pool, &future), ==,
                    0);
    g_assert_cmpint(future_get(future, NULL), ==, EXECUTOR_TASK_FAILED);
    g_assert_cmpint(executor_last_failure().code, ==, 7);
    future_unref(future);
    pool_destroy(pool);
}

struct submitting_half {
    struct pool *pool;
    struct gate started;
};

static void submit_and_wait(void *arg)
{
    struct submitting_half *half = arg;
    half->started.open = true;
    struct gate gate = {0};
    submit(half->pool, open_gate, &gate);
    await_opening(&gate);
}

/* The only worker runs b, so b's task needs a new thread. */
static void test_grows_past_a_half(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.max = 4;
    config.grow = POOL_THREADS_FIRST;
    struct submitting_half half = {.pool = create(design, config)};
    pool_join(half.pool, await_opening, &half.started, submit_and_wait, &half);
    pool_destroy(half.pool);
}

/* With a hand-off queue, a task is accepted only by a new or a waiting worker. */
static void test_joins_leave_workers_alone(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.queue = POOL_QUEUE_HANDOFF;
    struct pool *pool = create(design, config);
    check_answers(pool);
    g_assert_cmpint(executor_pool_size(executor_of(pool)), ==, 0);
    pool_destroy(pool);
}

struct overlap {
    int workers;
    atomic_int running;
    atomic_bool reached;
};

static void overlap_fully(void *arg, uint64_t begin, uint64_t end)
{
    struct overlap *overlap = arg;
    (void)begin, (void)end;
    int running = ++overlap->running;
    g_assert_cmpint(running, <=, overlap->workers);
    if (running == overlap->workers)
        overlap->reached = true;
    WAIT_UNTIL(overlap->reached);
    g_usleep(200);
    overlap->running--;
}

/* The caller takes a worker's place, so a loop has neither more threads nor fewer. */
static void test_loop_width(const void *design)
{
    for (int workers = 1; workers <= 4; workers++) {
        struct pool_config config = pool_config_default(workers);
        config.prestart = workers % 2;
        struct pool *pool = create(design, config);
        pool_for(pool, 24, 1, overlap_fully, &(struct overlap){.workers = workers});
        pool_destroy(pool);
    }
}

struct chain {
    struct pool *pool;
    int left;
    atomic_int *leaves;
};

/* Recurses on alternate sides of the join, so that threads keep stealing the rest from each
 * other. */
static void descend(void *arg)
{
    struct chain next = *(struct chain *)arg;
    if (next.left-- == 0)
        return;
    if (next.left % 2)
        pool_join(next.pool, descend, &next, count_task, next.leaves);
    else
        pool_join(next.pool, count_task, next.leaves, descend, &next);
}

static void test_deep_tree(const void *design)
{
    enum { DEPTH = 5000 };
    struct pool *pool = create(design, pool_config_default(2));
    atomic_int leaves = 0;
    run_as_task(pool, descend, &(struct chain){pool, DEPTH, &leaves});
    g_assert_cmpint(leaves, ==, DEPTH);
    pool_destroy(pool);
}

static void test_who_has_its_own(void)
{
    g_assert_true(pool_design_has_join(&pool_inline) && pool_design_has_for(&pool_inline));
    g_assert_true(pool_design_has_join(&pool_steal) && pool_design_has_for(&pool_steal));
    g_assert_false(pool_design_has_join(&pool_jdk8) || pool_design_has_for(&pool_jdk8));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/who-has-its-own", test_who_has_its_own);
    for (size_t i = 0; pool_designs[i]; i++) {
        const struct pool_design *design = pool_designs[i];
        add_case(design->name, "answers", design, test_answers);
        if (design->abilities & POOL_BOUNDED)
            add_case(design->name, "queue-is-left-alone", design, test_joins_leave_the_queue_alone);
        if (!(design->abilities & POOL_SIZED))
            continue;
        add_case(design->name, "blocked-half", design, test_blocked_half);
        add_case(design->name, "loop-width", design, test_loop_width);
        add_case(design->name, "deep-tree", design, test_deep_tree);
        add_case(design->name, "rejection", design, test_rejection);
        if (pool_design_has_join(design))
            continue;
        add_case(design->name, "grows-past-a-half", design, test_grows_past_a_half);
        add_case(design->name, "hand-off", design, test_joins_leave_workers_alone);
    }
    return g_test_run();
}
