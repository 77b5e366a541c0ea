/* Tests the queues and locks alone, with timeouts and interrupts that race with signals. */
#include "pools/queues/free_list.h"
#include "pools/queues/queue.h"
#include "pools/tests/explore/cases/rig.h"

enum { CONSUMERS = 3, ITEMS = 4 };

/* Queues */

struct exchange {
    struct queue *queue;
    int offered[ITEMS], taken[ITEMS];
    int items;
    /* The parkers outlive the threads, so a late interrupt is safe. */
    struct parker parkers[CONSUMERS];
    int consumers;
    bool closing;
};

static void take_item(void *unused, pool_task_fn task, void *taken)
{
    (void)unused;
    CHECK(task == job_run);
    ++*(int *)taken;
}

static void take_within(struct exchange *exchange, int64_t timeout_ns)
{
    struct pool_task task;
    int64_t start = sim_now();
    enum wait_result result = queue_take(exchange->queue, &task, timeout_ns);
    if (result == WAIT_DONE)
        take_item(NULL, task.fn, task.arg);
    CHECK(result != WAIT_TIMED_OUT || sim_now() - start >= timeout_ns);
}

/* The first consumer stays until the end, so an item that is left in the queue means a lost
 * signal. */
static void *consume(void *arg)
{
    struct exchange *exchange = arg;
    int number = exchange->consumers++;
    parker_adopt(&exchange->parkers[number]);
    take_within(exchange, SIM_TICK);
    take_within(exchange, SIM_TICK);
    while (number == 0 && !exchange->closing)
        take_within(exchange, FOREVER);
    return NULL;
}

static void *produce(void *arg)
{
    struct exchange *exchange = arg;
    for (int i = 0; i < ITEMS / 2; i++) {
        sim_sleep(sim_choose(2) * SIM_TICK);
        int item = exchange->items++;
        struct pool_task task = {job_run, &exchange->taken[item]};
        exchange->offered[item] = queue_offer(exchange->queue, task) == 0;
        if (sim_choose(4) == 0)
            parker_interrupt(&exchange->parkers[sim_choose(CONSUMERS)]);
    }
    return NULL;
}

static void offer_timeout(const struct explore_case *test)
{
    struct pool_config config = {
        .queue = test->flavour.queue, .fair = test->flavour.fair, .capacity = 2};
    struct exchange exchange = {.queue = queue_create(&config, sim_choose(2))};
    int threads[CONSUMERS + 1];
    for (int i = 0; i <= CONSUMERS; i++)
        threads[i] = sim_thread_start(i < CONSUMERS ? consume : produce, &exchange);
    produce(&exchange);
    sim_await_rest();
    for (int i = 0; i < ITEMS; i++)
        CHECK(exchange.taken[i] == exchange.offered[i]);

    /* The consumer that stayed must still be reachable past the nodes of those that left. */
    int last = 0;
    CHECK(queue_offer(exchange.queue, (struct pool_task){job_run, &last}) == 0);
    sim_await_rest();
    CHECK(last == 1);

    exchange.closing = true;
    parker_interrupt(&exchange.parkers[0]);
    for (int i = 0; i <= CONSUMERS; i++)
        sim_thread_join(threads[i]);
    queue_destroy(exchange.queue);
}

static void pass_through(struct queue *queue, int count)
{
    int taken = 0;
    for (int i = 0; i < count; i++)
        CHECK(queue_offer(queue, (struct pool_task){job_run, &taken}) == 0);
    CHECK(queue_drain(queue, take_item, NULL) == count && taken == count);
}

static void *offer_then_take(void *arg)
{
    struct exchange *exchange = arg;
    struct pool_task task = {job_run, &exchange->taken[exchange->items++]};
    CHECK(queue_offer(exchange->queue, task) == 0);
    bool removed = sim_choose(4) == 0 && queue_remove(exchange->queue, task);
    if (removed || queue_poll(exchange->queue, &task))
        take_item(NULL, task.fn, task.arg);
    return NULL;
}

/* Starts a few nodes before the free list runs out, and before the next batch returns to it. */
static void recycle_nodes(const struct explore_case *test)
{
    (void)test;
    struct exchange exchange = {.queue = queue_linked_create(POOL_UNBOUNDED, sim_choose(2))};
    pass_through(exchange.queue, FREE_BATCH);
    pass_through(exchange.queue, FREE_BATCH - 1 - sim_choose(ITEMS - 1));
    int threads[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        threads[i] = sim_thread_start(offer_then_take, &exchange);
    for (int i = 0; i < ITEMS; i++)
        sim_thread_join(threads[i]);
    queue_drain(exchange.queue, take_item, NULL);
    for (int i = 0; i < ITEMS; i++)
        CHECK(exchange.taken[i] == 1);
    queue_destroy(exchange.queue);
}

/* Locks */

struct monitor {
    struct reentrant_lock lock;
    struct condition has_token;
    int inside, tokens;
    struct parker parkers[CONSUMERS];
    int consumers;
};

static void check_alone(struct monitor *monitor)
{
    CHECK(monitor->inside++ == 0 && reentrant_is_mine(&monitor->lock));
    sim_step();
    monitor->inside--;
}

/* Waits two levels deep in the lock, and may give up on a timeout or an interrupt. */
static void *take_token(void *arg)
{
    struct monitor *monitor = arg;
    parker_adopt(&monitor->parkers[monitor->consumers++]);
    if (!reentrant_try(&monitor->lock))
        reentrant_acquire(&monitor->lock);
    reentrant_acquire(&monitor->lock);
    int64_t deadline = sim_choose(2) ? sim_now() + SIM_TICK : FOREVER;
    enum wait_result result = WAIT_DONE;
    while (result == WAIT_DONE && monitor->tokens == 0)
        result = reentrant_await(&monitor->has_token, &monitor->lock, deadline);
    if (result == WAIT_DONE)
        monitor->tokens--;
    reentrant_release(&monitor->lock);
    check_alone(monitor);
    reentrant_release(&monitor->lock);
    return NULL;
}

static void give_token(struct monitor *monitor)
{
    reentrant_acquire(&monitor->lock);
    check_alone(monitor);
    monitor->tokens++;
    if (sim_choose(4))
        condition_signal(&monitor->has_token, &monitor->lock.lock);
    else
        condition_signal_all(&monitor->has_token, &monitor->lock.lock);
    reentrant_release(&monitor->lock);
}

/* A waiter that gives up takes no token. If it also swallowed a signal, another waiter would sleep
 * for ever. */
static void locks(const struct explore_case *test)
{
    struct monitor monitor = {.lock.lock.fair = test->flavour.fair};
    int threads[CONSUMERS];
    for (int i = 0; i < CONSUMERS; i++)
        threads[i] = sim_thread_start(take_token, &monitor);
    sim_sleep(sim_choose(2) * SIM_TICK);
    if (sim_choose(2))
        parker_interrupt(&monitor.parkers[sim_choose(CONSUMERS)]);
    give_token(&monitor);
    sim_await_rest();
    CHECK(monitor.tokens == 0 || !monitor.has_token.waiters.first);

    for (int i = 1; i < CONSUMERS; i++)
        give_token(&monitor);
    for (int i = 0; i < CONSUMERS; i++) {
        sim_thread_join(threads[i]);
    }
    CHECK(atomic_load(&monitor.lock.lock.word) == 0 && !monitor.lock.lock.waiters.first);
    for (int i = 0; i < CONSUMERS; i++)
        CHECK(!(atomic_load(&monitor.parkers[i].word) & PARKER_PERMIT));
}

static const struct flavour lock_flavours[] = {
    {.name = "barging"}, {.name = "fair", .fair = true}, {0}};

const struct script sync_scripts[] = {
    {"offer-timeout", offer_timeout, NULL, every_queue, false},
    {"recycle-nodes", recycle_nodes, NULL, NULL, false},
    {"locks", locks, NULL, lock_flavours, false},
    {0},
};
