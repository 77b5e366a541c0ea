/* A sleeper counts as moving from the moment that it is woken, and a new thread from before it
 * exists. Both are counted by a thread that is moving itself, so the count is never 0 too early. */
#define REST_KEEP_PLATFORM
#include "pools/tests/scenario/rest.h"

#include <glib.h>

#define HORIZON_NS NS_PER_SECOND

/* This struct lives on the stack of the sleeping thread. */
struct sleeper {
    atomic_uint *word;
    int64_t deadline;
    pthread_cond_t wake_up;
    bool woken;
    GList link;
};

struct start {
    void *(*run)(void *);
    void *arg;
};

/* Guards the next three variables and every sleeper. ThreadSanitizer cannot see a GMutex. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int moving = 1; /* The count starts at 1, for the main thread. */
static GQueue sleepers = G_QUEUE_INIT;
static struct sleeper *observer;
/* Relaxed: it changes only while nothing moves, and the mutex orders that. */
static _Atomic(int64_t) now;

int64_t rest_now(void)
{
    return atomic_load_explicit(&now, memory_order_relaxed);
}

static void wake(struct sleeper *sleeper)
{
    g_queue_unlink(&sleepers, &sleeper->link);
    sleeper->woken = true;
    moving++;
    pthread_cond_signal(&sleeper->wake_up);
}

static struct sleeper *first_due(void)
{
    struct sleeper *first = NULL;
    for (GList *link = sleepers.head; link; link = link->next) {
        struct sleeper *sleeper = link->data;
        if (sleeper->deadline < (first ? first->deadline : rest_now() + HORIZON_NS))
            first = sleeper;
    }
    return first;
}

static void stop_moving(void)
{
    if (--moving > 0)
        return;
    struct sleeper *due = first_due();
    if (due)
        atomic_store_explicit(&now, MAX(due->deadline, rest_now()), memory_order_relaxed);
    else if (!observer)
        g_error("deadlock: all %u threads sleep, and none is due to wake", sleepers.length);
    wake(due ? due : observer);
}

static void fall_asleep(struct sleeper *self)
{
    pthread_cond_init(&self->wake_up, NULL);
    self->link.data = self;
    g_queue_push_tail_link(&sleepers, &self->link);
    stop_moving();
    while (!self->woken)
        pthread_cond_wait(&self->wake_up, &mutex);
    pthread_cond_destroy(&self->wake_up);
}

void rest_await(void)
{
    struct sleeper self = {.deadline = FOREVER};
    pthread_mutex_lock(&mutex);
    observer = &self;
    fall_asleep(&self);
    observer = NULL;
    pthread_mutex_unlock(&mutex);
}

void rest_futex_wait(atomic_uint *word, unsigned expected, int64_t deadline)
{
    struct sleeper self = {.word = word, .deadline = deadline};
    pthread_mutex_lock(&mutex);
    /* Relaxed: a waker changes the word and then takes the mutex. */
    if (atomic_load_explicit(word, memory_order_relaxed) == expected)
        fall_asleep(&self);
    pthread_mutex_unlock(&mutex);
}

void rest_futex_wake(atomic_uint *word)
{
    pthread_mutex_lock(&mutex);
    GList *link = sleepers.head;
    while (link && ((struct sleeper *)link->data)->word != word)
        link = link->next;
    if (link)
        wake(link->data);
    pthread_mutex_unlock(&mutex);
}

static void count_out(void)
{
    pthread_mutex_lock(&mutex);
    stop_moving();
    pthread_mutex_unlock(&mutex);
}

static void *run_counted(void *arg)
{
    struct start start = *(struct start *)arg;
    g_free(arg);
    void *result = start.run(start.arg);
    count_out();
    return result;
}

bool rest_thread_create(size_t stack, void *(*run)(void *), void *arg)
{
    struct start *start = g_new(struct start, 1);
    *start = (struct start){run, arg};
    pthread_mutex_lock(&mutex);
    moving++;
    pthread_mutex_unlock(&mutex);
    if (platform_thread_create(stack, run_counted, start))
        return true;
    g_free(start);
    count_out();
    return false;
}
