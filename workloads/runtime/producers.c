#include "workloads/runtime/producers.h"

#include "workloads/runtime/ledger.h"

#include <sched.h>

struct member {
    struct bell go;
    /* The member writes it during a round, and producer 0 reads it between rounds. */
    int64_t waited_ns;
    struct producers *team;
    int index;
    pthread_t thread;
};

struct producers {
    struct bell finished; /* Rung once by each member. */
    /* Producer 0 writes these before it rings `go`. A NULL body ends the members. */
    producers_body_fn body;
    void *context;
    int size;
    int64_t spin_ns;
    atomic_int ready;
    _Atomic int64_t start; /* 0 until the last producer is ready. */
    struct member members[];
};

/* Waking a thread takes tens of microseconds, which must pass before the clock starts. */
static void take_part(struct producers *team, int index)
{
    int64_t cpu = team->size > 1 ? timing_thread_cpu() : 0;
    if (atomic_fetch_add(&team->ready, 1) + 1 == team->size)
        atomic_store(&team->start, timing_now());
    int64_t start;
    while ((start = atomic_load(&team->start)) == 0)
        sched_yield();
    if (team->size > 1)
        timing_add_wait(timing_thread_cpu() - cpu);
    team->body(team->context, index, start);
}

static void *serve(void *arg)
{
    struct member *member = arg;
    ledger_enter_producer(member->index);
    int64_t waited_ns = 0;
    timing_count_waits(&waited_ns);
    while (bell_wait(&member->go, 0, BELL_FOREVER) && member->team->body) {
        take_part(member->team, member->index);
        member->waited_ns = waited_ns;
        bell_ring(&member->team->finished);
    }
    timing_count_waits(NULL);
    return NULL;
}

struct producers *producers_new(int producers, producers_start_fn start_thread, int64_t spin_ns)
{
    struct producers *team =
        g_aligned_alloc0(1, sizeof *team + producers * sizeof(struct member), APART);
    team->spin_ns = spin_ns;
    bell_init(&team->finished);
    ledger_enter_producer(0);
    timing_count_waits(&team->members[0].waited_ns);
    for (team->size = 1; team->size < producers; team->size++) {
        struct member *member = &team->members[team->size];
        member->team = team;
        member->index = team->size;
        bell_init(&member->go);
        if (start_thread(member->index, &member->thread, serve, member) != 0) {
            producers_free(team);
            return NULL;
        }
    }
    return team;
}

void producers_free(struct producers *team)
{
    team->body = NULL;
    for (int i = 1; i < team->size; i++) {
        bell_ring(&team->members[i].go);
        pthread_join(team->members[i].thread, NULL);
    }
    timing_count_waits(NULL);
    g_aligned_free(team);
}

int64_t producers_run(struct producers *team, producers_body_fn body, void *context)
{
    team->body = body;
    team->context = context;
    atomic_store(&team->ready, 0);
    atomic_store(&team->start, 0);
    for (int i = 1; i < team->size; i++) {
        int64_t cpu = timing_thread_cpu();
        bell_ring(&team->members[i].go);
        timing_add_wait(timing_thread_cpu() - cpu);
    }
    take_part(team, 0);
    for (int i = 1; i < team->size; i++)
        bell_wait(&team->finished, team->spin_ns, BELL_FOREVER);
    return atomic_load(&team->start);
}

int64_t producers_waited_ns(const struct producers *team)
{
    int64_t total_ns = 0;
    for (int i = 0; i < team->size; i++)
        total_ns += team->members[i].waited_ns;
    return total_ns;
}

int64_t producers_share(int64_t total, int producers, int producer)
{
    return total / producers + (producer < total % producers);
}
