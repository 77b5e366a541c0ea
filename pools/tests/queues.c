#include "pools/queues/free_list.h"
#include "pools/queues/queue.h"
#include "pools/tests/support.h"

enum { CAPACITY = 5, TASKS = 3000 };

static struct pool_task numbered(int number)
{
    return (struct pool_task){count_task, GINT_TO_POINTER(number)};
}

static void expect_oldest(void *model, pool_task_fn task, void *arg)
{
    g_assert_true(task == count_task && arg == g_queue_pop_head(model));
}

/* No task waits long enough to be shed, so a queue that sheds must act like the one inside it. */
static struct queue *make_queue(const struct pool_config *config, enum queue_allocation allocation)
{
    struct queue *queue = queue_create(config, allocation);
    return config->max_wait_ns ? queue_shedding_create(queue, config, NULL, NULL) : queue;
}

static void test_against_model(const void *data)
{
    const struct pool_config *config = data;
    struct queue *queue = make_queue(config, QUEUE_ALLOCATE_LOCKED);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GQueue model = G_QUEUE_INIT;
    for (int step = 0; step < 5000; step++) {
        struct pool_task task = numbered(g_rand_int_range(random, 1, 6));
        int choice = g_rand_int_range(random, 0, 20), size = (int)model.length;
        if (choice < 11) {
            g_assert_cmpint(queue_offer(queue, task), ==, size < CAPACITY ? 0 : -EAGAIN);
            if (size < CAPACITY)
                g_queue_push_tail(&model, task.arg);
        } else if (choice < 15) {
            g_assert_cmpint(queue_remove(queue, task), ==, g_queue_remove(&model, task.arg));
        } else if (choice < 19) {
            bool evicts = choice == 18;
            g_assert_cmpint((evicts ? queue_evict : queue_poll)(queue, &task), ==, size > 0);
            if (size > 0 && config->queue == POOL_QUEUE_LIFO && !evicts)
                g_assert_true(task.arg == g_queue_pop_tail(&model));
            else if (size > 0)
                expect_oldest(&model, task.fn, task.arg);
        } else {
            g_assert_cmpint(queue_drain(queue, expect_oldest, &model), ==, size);
        }
        g_assert_cmpint(queue_size(queue), ==, model.length);
        g_assert_cmpint(queue_remaining_capacity(queue), ==, CAPACITY - model.length);
    }
    g_queue_clear(&model);
    queue_destroy(queue);
}

static void test_timeout_and_interrupt(const void *config)
{
    struct queue *queue = make_queue(config, QUEUE_ALLOCATE_FIRST);
    struct pool_task task;
    int64_t start = platform_now();
    g_assert_cmpint(queue_take(queue, &task, MILLISECOND), ==, WAIT_TIMED_OUT);
    g_assert_cmpint(platform_now() - start, >=, MILLISECOND);
    queue_offer(queue, numbered(1));
    parker_interrupt(parker_self());
    g_assert_cmpint(queue_take(queue, &task, FOREVER), ==, WAIT_INTERRUPTED);
    g_assert_false(executor_task_interrupted());
    queue_destroy(queue);
}

static void *offer_first_task(void *queue)
{
    g_assert_cmpint(queue_offer(queue, numbered(1)), ==, 0);
    return NULL;
}

/* The first removal shifts the other thread's task into a place that this thread had filled. */
static void test_takes_back_only_its_own(const void *config)
{
    struct queue *queue = make_queue(config, QUEUE_ALLOCATE_FIRST);
    offer_first_task(queue);
    run_threads(1, offer_first_task, queue);
    offer_first_task(queue);
    g_assert_true(queue_take_back(queue, numbered(1)));
    g_assert_true(queue_take_back(queue, numbered(1)));
    g_assert_false(queue_take_back(queue, numbered(1)));
    g_assert_true(queue_remove(queue, numbered(1)));
    queue_destroy(queue);
}

struct traffic {
    struct queue *queue;
    atomic_int roles, offered, taken;
    atomic_int counters[TASKS];
};

/* Two threads offer; the rest take, with timeouts so short that they race with the offers. */
static void *offer_or_take(void *arg)
{
    struct traffic *traffic = arg;
    if (traffic->roles++ < 2) {
        for (int i; (i = traffic->offered++) < TASKS;)
            while (
                queue_offer(traffic->queue, (struct pool_task){count_task, &traffic->counters[i]}))
                g_usleep(1);
        return NULL;
    }
    for (int64_t round = 0; traffic->taken < TASKS; round++) {
        struct pool_task task;
        if (queue_take(traffic->queue, &task, round % 20 * 500) == WAIT_DONE) {
            task.fn(task.arg);
            traffic->taken++;
        }
    }
    return NULL;
}

static void test_traffic(const void *config)
{
    struct traffic traffic = {.queue = make_queue(config, QUEUE_ALLOCATE_FIRST)};
    run_threads(7, offer_or_take, &traffic);
    for (int i = 0; i < TASKS; i++)
        g_assert_cmpint(traffic.counters[i], ==, RAN);
    queue_destroy(traffic.queue);
}

struct taker {
    struct queue *queue;
    struct parker parker;
    struct pool_task task;
    pthread_t thread;
};

static void *take_one(void *arg)
{
    struct taker *taker = arg;
    parker_adopt(&taker->parker);
    queue_take(taker->queue, &taker->task, FOREVER);
    return NULL;
}

/* Of three waiters the middle one is interrupted, and the others are served in order. */
static void test_waiter_order(const void *data)
{
    const struct pool_config *config = data;
    struct queue *queue = make_queue(config, QUEUE_ALLOCATE_FIRST);
    struct taker takers[3] = {0};
    for (int i = 0; i < 3; i++) {
        takers[i].queue = queue;
        takers[i].thread = start_thread(take_one, &takers[i]);
        WAIT_UNTIL(takers[i].parker.word & PARKER_ASLEEP);
    }
    parker_interrupt(&takers[1].parker);
    pthread_join(takers[1].thread, NULL);
    g_assert_null(takers[1].task.arg);
    bool newest_first = config->queue == POOL_QUEUE_HANDOFF && !config->fair;
    for (int turn = 0; turn < 2; turn++) {
        struct taker *next = &takers[newest_first ? 2 - 2 * turn : 2 * turn];
        g_assert_cmpint(queue_offer(queue, numbered(turn + 1)), ==, 0);
        pthread_join(next->thread, NULL);
        g_assert_cmpint(GPOINTER_TO_INT(next->task.arg), ==, turn + 1);
    }
    queue_destroy(queue);
}

static void test_free_list_is_bounded(void)
{
    struct free_list free_list = {.batch = NULL};
    struct node *head = calloc(1, sizeof *head);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3 * MOST_FREE_NODES; i++) {
            struct node *spent = head;
            head = spent->next = calloc(1, sizeof *head);
            free_list_retire(&free_list, spent);
        }
        int kept = 0;
        for (struct node *node; (node = free_list_take(&free_list)); kept++)
            free(node);
        g_assert_cmpint(kept, ==, MOST_FREE_NODES);
    }
    free_list_destroy(&free_list, head);
}

static void test_lifo_grows_and_shrinks(void)
{
    enum { MANY = 50000 };
    struct queue *queue = queue_lifo_create(POOL_UNBOUNDED);
    struct pool_task task;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i <= MANY; i++) {
            g_assert_cmpint(queue_offer(queue, numbered(i)), ==, 0);
            /* This moves the ring's start, so that the tasks wrap round when it grows. */
            if (i == 1)
                g_assert_true(queue_evict(queue, &task) && task.arg == numbered(0).arg);
        }
        for (int i = MANY; i > 0; i--)
            g_assert_true(queue_poll(queue, &task) && task.arg == numbered(i).arg);
        g_assert_false(queue_poll(queue, &task));
    }
    queue_destroy(queue);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        struct pool_config config;
    } kinds[] = {
        {"linked", {.queue = POOL_QUEUE_LINKED, .capacity = CAPACITY}},
        {"array", {.queue = POOL_QUEUE_ARRAY, .capacity = CAPACITY}},
        {"fair-array", {.queue = POOL_QUEUE_ARRAY, .capacity = CAPACITY, .fair = true}},
        {"lifo", {.queue = POOL_QUEUE_LIFO, .capacity = CAPACITY}},
        {"shedding", {.capacity = CAPACITY, .max_wait_ns = POOL_MAX_WAIT_NS}},
        {"shedding-lifo",
         {.queue = POOL_QUEUE_LIFO, .capacity = CAPACITY, .max_wait_ns = POOL_MAX_WAIT_NS}},
        {"handoff", {.queue = POOL_QUEUE_HANDOFF}},
        {"fair-handoff", {.queue = POOL_QUEUE_HANDOFF, .fair = true}},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const struct pool_config *config = &kinds[i].config;
        if (config->queue != POOL_QUEUE_HANDOFF) {
            add_case(kinds[i].name, "model", config, test_against_model);
            add_case(kinds[i].name, "takes-back-only-its-own", config,
                     test_takes_back_only_its_own);
        }
        add_case(kinds[i].name, "timeout-and-interrupt", config, test_timeout_and_interrupt);
        add_case(kinds[i].name, "traffic", config, test_traffic);
        add_case(kinds[i].name, "waiter-order", config, test_waiter_order);
    }
    g_test_add_func("/linked/free-list-is-bounded", test_free_list_is_bounded);
    g_test_add_func("/lifo/grows-and-shrinks", test_lifo_grows_and_shrinks);
    return g_test_run();
}
