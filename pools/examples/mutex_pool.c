/* A whole plug-in: a list of tasks under one mutex. It needs no header from poolbench. */
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

void *poolbench_create(int workers);
int poolbench_execute(void *handle, void (*task)(void *), void *arg);
void poolbench_destroy(void *handle);

struct job {
    void (*task)(void *);
    void *arg;
    struct job *next;
};

struct pool {
    pthread_mutex_t lock; /* Guards first, last and closing. */
    pthread_cond_t changed;
    struct job *first, *last;
    bool closing;
    int workers;
    pthread_t threads[];
};

/* Waits for a job. Returns NULL once the pool is closing and nothing is queued. */
static struct job *next_job(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->first && !pool->closing)
        pthread_cond_wait(&pool->changed, &pool->lock);
    struct job *job = pool->first;
    if (job)
        pool->first = job->next;
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *work(void *pool)
{
    for (struct job *job; (job = next_job(pool)); free(job))
        job->task(job->arg);
    return NULL;
}

void *poolbench_create(int workers)
{
    struct pool *pool = calloc(1, sizeof *pool + workers * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    for (; pool->workers < workers; pool->workers++) {
        if (pthread_create(&pool->threads[pool->workers], NULL, work, pool) != 0) {
            poolbench_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct pool *pool = handle;
    struct job *job = malloc(sizeof *job);
    if (!job)
        return -1;
    *job = (struct job){task, arg, NULL};
    pthread_mutex_lock(&pool->lock);
    *(pool->first ? &pool->last->next : &pool->first) = job;
    pool->last = job;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->changed);
    return 0;
}

void poolbench_destroy(void *handle)
{
    struct pool *pool = handle;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    for (int i = 0; i < pool->workers; i++)
        pthread_join(pool->threads[i], NULL);
    free(pool);
}
