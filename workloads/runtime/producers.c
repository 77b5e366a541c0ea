#include "workloads/runtime/producers.h"

#include "workloads/runtime/ledger.h"

#include <sched.h>

struct member {
    struct wakeup go;
    /* The member's thread writes this during producers_run, and producer 0 reads it afterwards. */
    int64_t waited_ns;
    struct producers *producers;
    int index;
    pthread_t thread;
};

struct producers {
    struct wakeup finished; /* Each member posts this when its body has returned. */
    /* Producer 0 writes these before it posts `go`. A NULL body tells the other producers to
     * exit. */
    producers_body_fn body;
    void *context;
    int size;
    int64_t spin_ns;
    atomic_int ready;
    _Atomic int64_t start; /* The start time is 0 until the last producer is ready. */
    struct member members[];
};

/* Starts the clock only once every producer is awake, since waking takes tens of microseconds. */
static void take_part(struct producers *producers, int index)
{
    int64_t cpu = producers->size > 1 ? timing_thread_cpu() : 0;
    if (atomic_fetch_add(&producers->ready, 1) + 1 == producers->size)
        atomic_store(&producers->start, timing_now());
    int64_t start;
    while ((start = atomic_load(&producers->start)) == 0)
        sched_yield();
    if (producers->size > 1)
        timing_add_wait(timing_thread_cpu() - cpu);
    producers->body(producers->context, index, start);
}

static void *serve(void *arg)
{
    struct member *member = arg;
    ledger_enter_producer(member->index);
    int64_t waited_ns = 0;
    timing_count_waits(&waited_ns);
    while (wakeup_wait(&member->go, 0, WAKEUP_FOREVER) && member->producers->body) {
        take_part(member->producers, member->index);
        member->waited_ns = waited_ns;
        wakeup_post(&member->producers->finished);
    }
    timing_count_waits(NULL);
    return NULL;
}

struct producers *producers_new(int count, producers_start_fn start_thread, int64_t spin_ns)
{
    struct producers *producers =
        g_aligned_alloc0(1, sizeof *producers + count * sizeof(struct member), APART);
    producers->spin_ns = spin_ns;
    wakeup_init(&producers->finished);
    ledger_enter_producer(0);
    timing_count_waits(&producers->members[0].waited_ns);
    for (producers->size = 1; producers->size < count; producers->size++) {
        struct member *member = &producers->members[producers->size];
        member->producers = producers;
        member->index = producers->size;
        wakeup_init(&member->go);
        if (start_thread(member->index, &member->thread, serve, member) != 0) {
            producers_free(producers);
            return NULL;
        }
    }
    return producers;
}

void producers_free(struct producers *producers)
{
    producers->body = NULL;
    for (int i = 1; i < producers->size; i++) {
        wakeup_post(&producers->members[i].go);
        pthread_join(producers->members[i].thread, NULL);
    }
    timing_count_waits(NULL);
    g_aligned_free(producers);
}

int64_t producers_run(struct producers *producers, producers_body_fn body, void *context)
{
    producers->body = body;
    producers->context = context;
    atomic_store(&producers->ready, 0);
    atomic_store(&producers->start, 0);
    for (int i = 1; i < producers->size; i++) {
        int64_t cpu = timing_thread_cpu();
        wakeup_post(&producers->members[i].go);
        timing_add_wait(timing_thread_cpu() - cpu);
    }
    take_part(producers, 0);
    for (int i = 1; i < producers->size; i++)
        wakeup_wait(&producers->finished, producers->spin_ns, WAKEUP_FOREVER);
    return atomic_load(&producers->start);
}

int64_t producers_waited_ns(const struct producers *producers)
{
    int64_t total_ns = 0;
    for (int i = 0; i < producers->size; i++)
        total_ns += producers->members[i].waited_ns;
    return total_ns;
}

int64_t producers_share(int64_t total, int producers, int producer)
{
    return total / producers + (producer < total % producers);
}
