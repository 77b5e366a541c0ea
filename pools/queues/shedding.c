/* Drops the tasks that have waited too long, for max-wait and codel. It wraps another queue, and
 * stores each task there inside a ticket that notes when the task was offered. The inner queue thus
 * keeps its own order and locking, and a pool that does not shed never reads the clock. */
#include "pools/queues/queue.h"

#include <errno.h>

/* codel considers the queue overloaded once no task has met the target wait for INTERVAL_TARGETS
 * times the target. It then drops each task that has waited longer than DROP_TARGETS times the
 * target. */
enum { DROP_TARGETS = 2, INTERVAL_TARGETS = 20 };

struct ticket {
    struct pool_task task;
    /* This pointer is only compared, because its thread may have exited. */
    const struct parker *offerer;
    int64_t offered_at;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct shedding {
    struct queue queue;
    struct queue *inner;
    int64_t max_wait_ns, codel_ns;
    queue_sink_fn shed;
    void *context;

    alignas(CACHE_LINE) struct lock lock; /* Guards the rest. No other lock is taken under it. */
    /* True if the last task to leave missed codel's target while other tasks were still waiting. */
    bool is_behind;
    /* Overload is measured from calm_at, which is the last time that a task met codel's target.
     * Time with an empty queue must not count as overload. So if a task misses the target while
     * is_behind is false, calm_at advances to the time at which that task was offered. */
    int64_t calm_at;
};

static struct queue *inner_of(struct queue *queue)
{
    return ((struct shedding *)queue)->inner;
}

/* Frees a ticket and returns its task. The inner queue stores each ticket as the argument of a task
 * with no function. */
static struct pool_task redeem(struct ticket *ticket)
{
    struct pool_task task = ticket->task;
    platform_free(ticket);
    return task;
}

static bool codel_drops(struct shedding *self, int64_t offered_at, int64_t now)
{
    bool is_slow = now - offered_at >= self->codel_ns;
    int64_t calm_at = !is_slow ? now : offered_at;
    bool leaves_others = is_slow && queue_size(self->inner) > 0;
    lock_acquire(&self->lock);
    if (!(is_slow && self->is_behind) && calm_at > self->calm_at)
        self->calm_at = calm_at;
    self->is_behind = leaves_others;
    bool is_overloaded = now - self->calm_at >= INTERVAL_TARGETS * self->codel_ns;
    lock_release(&self->lock);
    return is_overloaded && now - offered_at > DROP_TARGETS * self->codel_ns;
}

/* Replaces a ticket that has left the inner queue by its task. Returns false if the task had waited
 * too long, and was shed. */
static bool unwrap(struct shedding *self, struct pool_task *task)
{
    int64_t offered_at = ((struct ticket *)task->arg)->offered_at, now = platform_now();
    *task = redeem(task->arg);
    notifier_notify(&self->queue.room);
    bool is_stale = (self->codel_ns && codel_drops(self, offered_at, now)) ||
                    (self->max_wait_ns && now - offered_at > self->max_wait_ns);
    if (is_stale)
        self->shed(self->context, task->fn, task->arg);
    return !is_stale;
}

static int shedding_offer(struct queue *queue, struct pool_task task)
{
    struct ticket *ticket = platform_alloc(sizeof *ticket);
    if (!ticket)
        return -ENOMEM;
    *ticket = (struct ticket){task, parker_self(), platform_now()};
    int error = queue_offer(inner_of(queue), (struct pool_task){.arg = ticket});
    if (error)
        platform_free(ticket);
    return error;
}

static bool shedding_poll(struct queue *queue, struct pool_task *task)
{
    while (queue_poll(inner_of(queue), task))
        if (unwrap((struct shedding *)queue, task))
            return true;
    return false;
}

/* Returns WAIT_INTERRUPTED after dropping a task, so that the worker rechecks its pool's state.
 * After shutdown, a worker waits only because it saw a queued task, and that may be the task that
 * was dropped. */
static enum wait_result shedding_take(struct queue *queue, struct pool_task *task,
                                      int64_t timeout_ns)
{
    enum wait_result result = queue_take(inner_of(queue), task, timeout_ns);
    return result != WAIT_DONE || unwrap((struct shedding *)queue, task) ? result
                                                                         : WAIT_INTERRUPTED;
}

static bool shedding_evict(struct queue *queue, struct pool_task *task)
{
    if (!queue_evict(inner_of(queue), task))
        return false;
    *task = redeem(task->arg);
    notifier_notify(&queue->room);
    return true;
}

struct search {
    struct pool_task task;
    const struct parker *offerer;
    bool found;
};

static bool redeem_first_match(void *context, struct pool_task held)
{
    struct search *search = context;
    struct ticket *ticket = held.arg;
    if (search->found || ticket->task.fn != search->task.fn ||
        ticket->task.arg != search->task.arg ||
        (search->offerer && ticket->offerer != search->offerer))
        return false;
    redeem(ticket);
    return search->found = true;
}

static bool shedding_remove(struct queue *queue, struct pool_task task,
                            const struct parker *offerer)
{
    return queue_remove_if(inner_of(queue), redeem_first_match,
                           &(struct search){task, offerer, false});
}

/* The caller's own filter or sink, which expects tasks and not tickets. */
struct callback {
    queue_filter_fn wants;
    queue_sink_fn sink;
    void *context;
};

static bool redeem_if_wanted(void *context, struct pool_task held)
{
    const struct callback *callback = context;
    bool wanted = callback->wants(callback->context, ((struct ticket *)held.arg)->task);
    if (wanted)
        redeem(held.arg);
    return wanted;
}

static int shedding_remove_if(struct queue *queue, queue_filter_fn wants, void *context)
{
    return queue_remove_if(inner_of(queue), redeem_if_wanted,
                           &(struct callback){.wants = wants, .context = context});
}

static void redeem_into_sink(void *context, pool_task_fn none, void *ticket)
{
    (void)none;
    const struct callback *callback = context;
    struct pool_task task = redeem(ticket);
    callback->sink(callback->context, task.fn, task.arg);
}

static int shedding_drain(struct queue *queue, queue_sink_fn sink, void *context)
{
    return queue_drain(inner_of(queue), redeem_into_sink,
                       &(struct callback){.sink = sink, .context = context});
}

static int shedding_size(struct queue *queue)
{
    return queue_size(inner_of(queue));
}

static int shedding_remaining_capacity(struct queue *queue)
{
    return queue_remaining_capacity(inner_of(queue));
}

static void shedding_destroy(struct queue *queue)
{
    for (struct pool_task held; queue_evict(inner_of(queue), &held);)
        redeem(held.arg);
    queue_destroy(inner_of(queue));
    platform_free(queue);
}

static const struct queue_ops shedding_ops = {
    .offer = shedding_offer,
    .poll = shedding_poll,
    .take = shedding_take,
    .evict = shedding_evict,
    .remove = shedding_remove,
    .remove_if = shedding_remove_if,
    .drain = shedding_drain,
    .size = shedding_size,
    .remaining_capacity = shedding_remaining_capacity,
    .destroy = shedding_destroy,
};

struct queue *queue_shedding_create(struct queue *inner, const struct pool_config *config,
                                    queue_sink_fn shed, void *context)
{
    struct shedding *self = platform_alloc_lines(sizeof *self);
    if (!self) {
        queue_destroy(inner);
        return NULL;
    }
    *self = (struct shedding){.queue.ops = &shedding_ops,
                              .inner = inner,
                              .max_wait_ns = config->max_wait_ns,
                              .codel_ns = config->codel_ns,
                              .shed = shed,
                              .context = context,
                              .lock.role = LOCK_OF_QUEUE};
    return &self->queue;
}
