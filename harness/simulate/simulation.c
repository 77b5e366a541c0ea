#include "harness/simulate/simulation.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct event {
    double due;
    struct task_outcome *running;
};

/* A binary heap, earliest first. The slot after the last is always due at INFINITY. */
struct agenda {
    struct event *events;
    int count;
};

struct queued_task {
    struct simulated_task task;
    double offered_at; /* This is later than the arrival if the submitter was held up. */
};

struct simulation {
    struct simulated_pool pool;
    struct simulation_counts counts;
    simulation_observer *observer;
    void *data;
    double now;

    /* A running task computes, and then sleeps. All computing tasks advance at the same speed,
     * which falls when they outnumber the CPUs. `progress` is a clock that runs at that speed. A
     * computation ends at a fixed value of `progress`, so its event stays valid when the speed
     * changes. */
    struct agenda computing, sleeping;
    double progress;
    struct task_outcome *places, **free_places;
    int free_count;
    bool caller_is_running;

    struct queued_task *queue; /* The queue is a ring whose size is a power of two. */
    size_t queue_size, queue_head;
    /* These hold codel's state, as the fields of the same names do in pools/queues/shedding.c. */
    bool is_behind;
    double calm_at;

    /* A ring of the idle threads' timeouts, longest idle first. A pool grows only while no thread
     * is idle, so the longest idle thread is also the first to time out. */
    double idle[POOL_MAX_THREADS];
    unsigned idle_head, idle_count;
};

static void agenda_add(struct agenda *agenda, struct event event)
{
    struct event *events = agenda->events;
    int at = agenda->count++;
    events[agenda->count].due = INFINITY;
    for (; at > 0 && event.due < events[(at - 1) / 2].due; at = (at - 1) / 2)
        events[at] = events[(at - 1) / 2];
    events[at] = event;
}

static struct task_outcome *agenda_take(struct agenda *agenda)
{
    struct event *events = agenda->events;
    struct task_outcome *first = events[0].running;
    struct event last = events[--agenda->count];
    events[agenda->count].due = INFINITY;
    int at = 0;
    for (int child = 1; child < agenda->count; at = child, child = 2 * at + 1) {
        child += events[child + 1].due < events[child].due;
        if (last.due <= events[child].due)
            break;
        events[at] = events[child];
    }
    if (agenda->count > 0)
        events[at] = last;
    return first;
}

static struct queued_task *queued_at(const struct simulation *self, size_t place)
{
    return &self->queue[(self->queue_head + place) & (self->queue_size - 1)];
}

static void enqueue(struct simulation *self, const struct simulated_task *task)
{
    if (self->counts.queued == self->queue_size) {
        self->queue = g_renew(struct queued_task, self->queue, 2 * self->queue_size);
        memcpy(self->queue + self->queue_size, self->queue, self->queue_head * sizeof *self->queue);
        self->queue_size *= 2;
    }
    *queued_at(self, self->counts.queued++) = (struct queued_task){*task, self->now};
}

/* take_oldest and take_newest return a pointer that is valid until the next enqueue. */
static const struct queued_task *take_oldest(struct simulation *self)
{
    const struct queued_task *oldest = queued_at(self, 0);
    self->queue_head = (self->queue_head + 1) & (self->queue_size - 1);
    self->counts.queued--;
    return oldest;
}

static const struct queued_task *take_newest(struct simulation *self)
{
    return queued_at(self, --self->counts.queued);
}

static void begin(struct simulation *self, const struct simulated_task *task, enum task_fate fate)
{
    struct task_outcome *running = self->free_places[--self->free_count];
    *running = (struct task_outcome){.task = *task, .start = self->now, .fate = fate};
    if (task->work > 0)
        agenda_add(&self->computing, (struct event){self->progress + task->work, running});
    else
        agenda_add(&self->sleeping, (struct event){self->now + task->sleep, running});
}

static void reject(struct simulation *self, const struct simulated_task *task)
{
    self->observer(self->data, &(struct task_outcome){*task, self->now, self->now, FATE_REJECTED});
}

/* Tells codel that a worker has taken a task from the queue. Returns whether codel drops it. */
static bool codel_drops(struct simulation *self, double offered_at)
{
    enum { DROP_TARGETS = 2, INTERVAL_TARGETS = 20 };
    double target = (double)self->pool.config.codel_ns, wait = self->now - offered_at;
    bool is_slow = wait >= target;
    if (!(is_slow && self->is_behind))
        self->calm_at = MAX(self->calm_at, is_slow ? offered_at : self->now);
    self->is_behind = is_slow && self->counts.queued > 0;
    return target > 0 && self->now - self->calm_at >= INTERVAL_TARGETS * target &&
           wait > DROP_TARGETS * target;
}

/* A free worker drops stale tasks until it finds one to run. Returns false if it finds none. */
static bool begin_queued_task(struct simulation *self)
{
    const struct pool_config *config = &self->pool.config;
    while (self->counts.queued > 0) {
        const struct queued_task *next =
            config->queue == POOL_QUEUE_LIFO ? take_newest(self) : take_oldest(self);
        bool is_stale =
            codel_drops(self, next->offered_at) ||
            (config->max_wait_ns && self->now - next->offered_at > (double)config->max_wait_ns);
        if (!is_stale) {
            begin(self, &next->task, FATE_RAN);
            return true;
        }
        reject(self, &next->task);
    }
    return false;
}

static bool has_spare_threads(const struct simulation *self)
{
    return self->pool.config.core_timeout || self->counts.threads > self->pool.config.core;
}

static void go_idle(struct simulation *self)
{
    self->idle[(self->idle_head + self->idle_count++) % POOL_MAX_THREADS] =
        has_spare_threads(self) ? self->now + (double)self->pool.config.keepalive_ns : INFINITY;
}

static void take_longest_idle(struct simulation *self)
{
    self->idle_head = (self->idle_head + 1) % POOL_MAX_THREADS;
    self->idle_count--;
}

static void time_out(struct simulation *self)
{
    take_longest_idle(self);
    if (has_spare_threads(self) || self->pool.shrinks_below_core)
        self->counts.threads--;
    else
        go_idle(self);
}

static void finish(struct simulation *self, struct task_outcome *running)
{
    running->finish = self->now;
    self->observer(self->data, running);
    self->free_places[self->free_count++] = running;
    if (running->fate == FATE_CALLER_RAN)
        self->caller_is_running = false;
    else if (!begin_queued_task(self))
        go_idle(self);
}

static double earlier(double a, double b)
{
    return a < b ? a : b;
}

/* Handles the next event. If none is due by `until`, advances to `until` and returns false. */
static bool step(struct simulation *self, double until)
{
    int computing = self->computing.count;
    double slowdown = computing > self->pool.cpus ? (double)computing / self->pool.cpus : 1;
    double computed = self->now + (self->computing.events[0].due - self->progress) * slowdown;
    double slept = self->sleeping.events[0].due;
    double timed_out = self->idle_count ? self->idle[self->idle_head] : INFINITY;
    double next = earlier(earlier(computed, slept), earlier(timed_out, until));
    if (next > self->now) {
        self->progress += computing ? (next - self->now) / slowdown : 0;
        self->now = next;
    }
    if (next == slept) {
        finish(self, agenda_take(&self->sleeping));
    } else if (next == computed) {
        struct task_outcome *running = agenda_take(&self->computing);
        agenda_add(&self->sleeping, (struct event){self->now + running->task.sleep, running});
    } else if (next == timed_out) {
        time_out(self);
    } else {
        return false;
    }
    return true;
}

static bool admit(struct simulation *self, const struct simulated_task *task)
{
    const struct pool_config *config = &self->pool.config;
    struct simulation_counts *counts = &self->counts;
    bool hands_off = config->queue == POOL_QUEUE_HANDOFF;
    bool has_room = !hands_off && counts->queued < (size_t)config->capacity;
    bool may_grow = counts->threads < config->max && self->idle_count == 0 &&
                    (!has_room || config->grow == POOL_THREADS_FIRST || counts->threads == 0);
    /* codel must see every task that passes through the queue, even with no wait. Only a task that
     * is handed directly to a new thread does not. With core=0, the first thread is started without
     * a task, so its first task does pass through the queue. */
    bool passes_queue = true;
    if (counts->threads < config->core || may_grow) {
        passes_queue =
            counts->threads >= config->core && has_room && config->grow == POOL_QUEUE_FIRST;
        counts->threads++;
        counts->created++;
    } else if (self->idle_count > 0 && hands_off && !config->fair) {
        self->idle_count--; /* An unfair hand-off wakes its newest waiter. */
    } else if (self->idle_count > 0) {
        take_longest_idle(self);
    } else {
        if (has_room)
            enqueue(self, task);
        return has_room;
    }
    if (passes_queue)
        codel_drops(self, self->now);
    begin(self, task, FATE_RAN);
    return true;
}

void simulation_advance(struct simulation *self, double until)
{
    while (step(self, until))
        continue;
}

void simulation_submit(struct simulation *self, const struct simulated_task *task)
{
    simulation_advance(self, task->arrival);
    while (!admit(self, task)) {
        switch (self->pool.config.reject) {
        case POOL_BLOCK:
            step(self, INFINITY);
            break;
        case POOL_DISCARD_OLDEST:
            reject(self, &take_oldest(self)->task);
            break;
        case POOL_CALLER_RUNS:
            begin(self, task, FATE_CALLER_RAN);
            for (self->caller_is_running = true; self->caller_is_running;)
                step(self, INFINITY);
            return;
        default:
            reject(self, task);
            return;
        }
    }
}

void simulation_drain(struct simulation *self)
{
    while (self->computing.count + self->sleeping.count > 0)
        step(self, INFINITY);
}

const struct simulation_counts *simulation_counts(const struct simulation *self)
{
    return &self->counts;
}

struct simulation *simulation_new(const struct simulated_pool *pool, simulation_observer *observer,
                                  void *data)
{
    int places = pool->config.max + 1; /* The extra place is for a task that the caller runs. */
    struct simulation *self = g_new0(struct simulation, 1);
    self->pool = *pool;
    self->observer = observer;
    self->data = data;
    self->computing.events = g_new(struct event, places + 1);
    self->sleeping.events = g_new(struct event, places + 1);
    self->computing.events[0].due = self->sleeping.events[0].due = INFINITY;
    self->places = g_new(struct task_outcome, places);
    self->free_places = g_new(struct task_outcome *, places);
    for (; self->free_count < places; self->free_count++)
        self->free_places[self->free_count] = &self->places[self->free_count];
    self->queue_size = 1;
    self->queue = g_new(struct queued_task, self->queue_size);
    self->counts.threads = self->counts.created = pool->config.prestart ? pool->config.core : 0;
    for (int i = 0; i < self->counts.threads; i++)
        go_idle(self);
    return self;
}

void simulation_free(struct simulation *self)
{
    g_free(self->computing.events);
    g_free(self->sleeping.events);
    g_free(self->places);
    g_free(self->free_places);
    g_free(self->queue);
    g_free(self);
}
