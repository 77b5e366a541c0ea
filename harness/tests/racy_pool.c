/* A plug-in with the usual fault of a destructor: it sets the stop flag without the lock, so a
 * worker that has just read the flag misses the wake-up. Nothing widens that window. The flag is
 * atomic, so there is no data race for a sanitizer to see. */
#include "pools/plugin.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

struct job {
    void (*task)(void *);
    void *arg;
    struct job *next;
};

struct pool {
    pthread_mutex_t lock; /* Guards jobs, and ought to guard stop. */
    pthread_cond_t changed;
    struct job *jobs;
    atomic_bool stop;
    int workers;
    pthread_t threads[];
};

static struct job *next_job(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->jobs && !pool->stop)
        pthread_cond_wait(&pool->changed, &pool->lock);
    struct job *job = pool->jobs;
    pool->jobs = job ? job->next : NULL;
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
    struct pool *pool = malloc(sizeof *pool + workers * sizeof(pthread_t));
    if (!pool)
        abort();
    *pool = (struct pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .workers = workers};
    for (int i = 0; i < workers; i++)
        if (pthread_create(&pool->threads[i], NULL, work, pool) != 0)
            abort();
    return pool;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct pool *self = handle;
    struct job *job = malloc(sizeof *job);
    if (!job)
        abort();
    pthread_mutex_lock(&self->lock);
    *job = (struct job){task, arg, self->jobs};
    self->jobs = job;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&self->changed);
    return 0;
}

void poolbench_destroy(void *handle)
{
    struct pool *self = handle;
    self->stop = true;
    pthread_cond_broadcast(&self->changed);
    for (int i = 0; i < self->workers; i++)
        pthread_join(self->threads[i], NULL);
    free(self);
}
