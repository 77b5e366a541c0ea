/* A plug-in that is sound until its `fault` key plants one. The rare faults come by count, and none
 * is a data race. `style` picks among sound designs that a check could mistake for faulty. */
#include "pools/plugin.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum fault {
    NONE,
    LOSE,
    DOUBLE,
    RUN_REJECTED,
    REJECT_ALL,
    LOSE_WAKE_UP,
    MASK_WAKE_UP,
    WAKE_FIRST_ONLY,
    FEWER_WORKERS,
    MORE_WORKERS,
    LOCK_OVER_TASK,
    DIE_IDLE,
    DROP_QUEUE,
    HANG_DESTROY,
    LEAK_THREAD,
    SHARE_CLOSING,
    CRASH,
    FAIL_CREATE,
};

static const char *const fault_names[] = {
    [NONE] = "none",
    [LOSE] = "lose",
    [DOUBLE] = "double",
    [RUN_REJECTED] = "run-rejected",
    [REJECT_ALL] = "reject-all",
    [LOSE_WAKE_UP] = "lose-wake-up",
    [MASK_WAKE_UP] = "mask-wake-up",
    [WAKE_FIRST_ONLY] = "wake-first-only",
    [FEWER_WORKERS] = "fewer-workers",
    [MORE_WORKERS] = "more-workers",
    [LOCK_OVER_TASK] = "lock-over-task",
    [DIE_IDLE] = "die-idle",
    [DROP_QUEUE] = "drop-queue",
    [HANG_DESTROY] = "hang-destroy",
    [LEAK_THREAD] = "leak-thread",
    [SHARE_CLOSING] = "share-closing",
    [CRASH] = "crash",
    [FAIL_CREATE] = "fail-create",
    NULL,
};

enum style { SLEEP, SPIN, POLL, BLOCK_WHEN_FULL, RUN_WHEN_FULL };

static const char *const style_names[] = {"sleep",           "spin",          "poll",
                                          "block-when-full", "run-when-full", NULL};

enum {
    /* The first comes early, so that a slow build meets it before the check's time cap. */
    RARE_TASKS = 100000,
    FIRST_RARE_TASK = 10000,
    RARE_WAKE_UPS = 1000,
    FIRST_RARE_WAKE_UP = 100,
    MASKED_WAKE_UPS = 50,
    CAPACITY = 32,
    POLL_MS = 1,
    MASKING_MS = 200,
    IDLE_LIFE_MS = 1000,
};

/* Both set before any pool exists. */
static enum fault fault;
static enum style style;
static atomic_bool any_closing;

struct job {
    void (*task)(void *);
    void *arg;
    struct job *next;
};

struct pool {
    pthread_mutex_t lock; /* Guards all up to workers. */
    pthread_cond_t has_work, has_room;
    struct job *first, *last;
    atomic_int queued; /* Spinners also read it, and closing, without the lock. */
    atomic_bool closing;
    int sleepers;
    long submissions, wake_ups;
    int workers;
    pthread_t threads[];
};

static const char *configure(const char *key, const char *value)
{
    bool is_fault = strcmp(key, "fault") == 0;
    const char *const *names = is_fault ? fault_names : style_names;
    int index = 0;
    while (names[index] && strcmp(names[index], value) != 0)
        index++;
    if (!names[index])
        return "no such value";
    if (is_fault)
        fault = (enum fault)index;
    else
        style = (enum style)index;
    return NULL;
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static const struct poolbench_key keys[] = {
        {"fault", "none", "What goes wrong"}, {"style", "sleep", "How it waits"}, {0}};
    static const struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .max_workers = 16,
        .keys = keys,
        .configure = configure,
    };
    return &description;
}

/* With the lock held. False if the time ran out. */
static bool sleep_at_most(struct pool *pool, long ms)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long ns = until.tv_nsec + ms * 1000000;
    until = (struct timespec){until.tv_sec + ns / 1000000000, ns % 1000000000};
    return pthread_cond_timedwait(&pool->has_work, &pool->lock, &until) == 0;
}

/* With the lock held. False if the worker is to leave. */
static bool await_work(struct pool *pool)
{
    if (fault == DIE_IDLE)
        return sleep_at_most(pool, IDLE_LIFE_MS);
    if (fault == MASK_WAKE_UP || style == POLL) {
        sleep_at_most(pool, style == POLL ? POLL_MS : MASKING_MS);
    } else if (style == SPIN) {
        pthread_mutex_unlock(&pool->lock);
        while (pool->queued == 0 && !pool->closing)
            continue;
        pthread_mutex_lock(&pool->lock);
    } else {
        pthread_cond_wait(&pool->has_work, &pool->lock);
    }
    return fault != SHARE_CLOSING || !any_closing;
}

/* With the lock held. NULL if the worker is to leave. */
static struct job *next_job(struct pool *pool)
{
    while (!pool->first && !pool->closing) {
        pool->sleepers++;
        bool stays = await_work(pool);
        pool->sleepers--;
        if (!stays)
            return NULL;
    }
    struct job *job = pool->first;
    if (!job || (fault == DROP_QUEUE && pool->closing))
        return NULL;
    pool->first = job->next;
    pool->queued--;
    pthread_cond_signal(&pool->has_room);
    return job;
}

static void *work(void *arg)
{
    struct pool *pool = arg;
    pthread_mutex_lock(&pool->lock);
    for (struct job *job; (job = next_job(pool)); free(job)) {
        if (fault != LOCK_OVER_TASK)
            pthread_mutex_unlock(&pool->lock);
        job->task(job->arg);
        if (fault != LOCK_OVER_TASK)
            pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void *linger(void *unused)
{
    pause();
    return unused;
}

void *poolbench_create(int workers)
{
    if (fault == FAIL_CREATE)
        return NULL;
    workers += (fault == MORE_WORKERS) - (fault == FEWER_WORKERS && workers > 4);
    struct pool *pool = calloc(1, sizeof *pool + workers * sizeof(pthread_t));
    if (!pool)
        abort();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_room, NULL);
    pool->workers = workers;
    for (int i = 0; i < workers; i++)
        if (pthread_create(&pool->threads[i], NULL, work, pool) != 0)
            abort();
    pthread_t stray;
    if (fault == LEAK_THREAD && pthread_create(&stray, NULL, linger, NULL) == 0)
        pthread_detach(stray);
    return pool;
}

/* With the lock held, and before the job is queued. */
static bool wakes_a_worker(struct pool *pool)
{
    pool->wake_ups += pool->sleepers == pool->workers;
    if (fault == LOSE_WAKE_UP)
        return pool->wake_ups % RARE_WAKE_UPS != FIRST_RARE_WAKE_UP;
    if (fault == MASK_WAKE_UP)
        return pool->wake_ups % MASKED_WAKE_UPS != 0;
    if (fault == WAKE_FIRST_ONLY)
        return pool->sleepers == pool->workers && !pool->first;
    return style != POLL;
}

/* With the lock held. */
static void enqueue(struct pool *pool, void (*task)(void *), void *arg)
{
    struct job *job = malloc(sizeof *job);
    if (!job)
        abort();
    *job = (struct job){task, arg, NULL};
    if (wakes_a_worker(pool))
        pthread_cond_signal(&pool->has_work);
    *(pool->first ? &pool->last->next : &pool->first) = job;
    pool->last = job;
    pool->queued++;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct pool *self = handle;
    if (fault == REJECT_ALL)
        return 1;
    pthread_mutex_lock(&self->lock);
    bool rare = ++self->submissions % RARE_TASKS == FIRST_RARE_TASK;
    while (style == BLOCK_WHEN_FULL && self->queued >= CAPACITY)
        pthread_cond_wait(&self->has_room, &self->lock);
    bool runs_here = style == RUN_WHEN_FULL && self->queued >= 1;
    if (!runs_here && !(rare && fault == LOSE))
        enqueue(self, task, arg);
    if (rare && fault == DOUBLE)
        enqueue(self, task, arg);
    pthread_mutex_unlock(&self->lock);
    if (runs_here)
        task(arg);
    if (rare && fault == CRASH)
        raise(SIGUSR1);
    return rare && fault == RUN_REJECTED;
}

void poolbench_destroy(void *handle)
{
    struct pool *self = handle;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    any_closing = true;
    if (fault == HANG_DESTROY)
        pthread_cond_signal(&self->has_work);
    else
        pthread_cond_broadcast(&self->has_work);
    pthread_mutex_unlock(&self->lock);
    for (int i = 0; i < self->workers; i++)
        pthread_join(self->threads[i], NULL);
    free(self);
}
