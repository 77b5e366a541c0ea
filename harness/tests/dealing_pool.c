/* A pool with three faults that public pools have had. It deals tasks to its workers in turn and
 * never moves one. Destroy stops the workers one after another, so a late task can reach one that
 * has left. And the end of a loop wakes only one of the threads that wait for it. */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef void range_fn(void *arg, uint64_t begin, uint64_t end);

void *poolbench_create(int workers);
int poolbench_execute(void *handle, void (*task)(void *), void *arg);
void poolbench_for(void *handle, uint64_t count, uint64_t grain, range_fn *body, void *arg);
void poolbench_destroy(void *handle);

/* A task, or else a piece of a loop. */
struct job {
    void (*task)(void *);
    range_fn *body;
    void *arg;
    uint64_t begin, end;
    struct job *next;
};

struct worker {
    struct pool *pool;
    pthread_t thread;
    struct job *jobs;
    bool leaving;
};

struct pool {
    pthread_mutex_t lock; /* Guards all that changes, in the workers too. */
    pthread_cond_t changed, drained;
    int size, turn, unfinished;
    struct worker workers[];
};

static void *work(void *arg)
{
    struct worker *worker = arg;
    struct pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    while (worker->jobs || !worker->leaving) {
        struct job *job = worker->jobs;
        if (!job) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        worker->jobs = job->next;
        pthread_mutex_unlock(&pool->lock);
        if (job->task)
            job->task(job->arg);
        else
            job->body(job->arg, job->begin, job->end);
        free(job);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0)
            pthread_cond_signal(&pool->drained);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void *poolbench_create(int workers)
{
    struct pool *pool = calloc(1, sizeof *pool + workers * sizeof(struct worker));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pthread_cond_init(&pool->drained, NULL);
    pool->size = workers;
    for (int i = 0; i < workers; i++) {
        pool->workers[i].pool = pool;
        pthread_create(&pool->workers[i].thread, NULL, work, &pool->workers[i]);
    }
    return pool;
}

/* With the lock held. */
static void deal(struct pool *pool, struct job contents)
{
    struct worker *worker = &pool->workers[pool->turn];
    pool->turn = (pool->turn + 1) % pool->size;
    struct job *job = malloc(sizeof *job);
    *job = contents;
    job->next = worker->jobs;
    worker->jobs = job;
    pool->unfinished++;
    pthread_cond_broadcast(&pool->changed);
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct pool *pool = handle;
    pthread_mutex_lock(&pool->lock);
    deal(pool, (struct job){.task = task, .arg = arg});
    pthread_mutex_unlock(&pool->lock);
    return 0;
}

void poolbench_for(void *handle, uint64_t count, uint64_t grain, range_fn *body, void *arg)
{
    struct pool *pool = handle;
    pthread_mutex_lock(&pool->lock);
    for (uint64_t begin = 0; begin < count; begin += grain)
        deal(pool, (struct job){.body = body,
                                .arg = arg,
                                .begin = begin,
                                .end = count - begin < grain ? count : begin + grain});
    while (pool->unfinished > 0)
        pthread_cond_wait(&pool->drained, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void poolbench_destroy(void *handle)
{
    struct pool *pool = handle;
    for (int i = 0; i < pool->size; i++) {
        pthread_mutex_lock(&pool->lock);
        pool->workers[i].leaving = true;
        pthread_cond_broadcast(&pool->changed);
        pthread_mutex_unlock(&pool->lock);
        pthread_join(pool->workers[i].thread, NULL);
    }
    free(pool);
}
