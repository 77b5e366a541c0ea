#include "harness/machine/control.h"

#include "results/model/metrics.h"
#include "results/model/round_values.h"
#include "workloads/runtime/timing.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Each step depends on the one before, as in a task's work, so the time depends only on the clock
 * rate. */
static bool compute(int steps)
{
    uint64_t value = 1;
    for (int i = 0; i < steps; i++) {
        value = value * value + 3;
        __asm__ volatile("" : "+r"(value));
    }
    return true;
}

/* Imitates what a queue does for each task. Unlike compute, this also slows down when another
 * hardware thread shares the core. */
static bool allocate_and_lock(int steps)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (int i = 0; i < steps; i++) {
        void *volatile node = malloc(32);
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
        free(node);
    }
    return true;
}

static void *do_nothing(void *unused)
{
    return unused;
}

/* Starts and joins threads. The time shows the cost of system calls and of waking an idle CPU. */
static bool start_threads(int steps)
{
    pthread_t thread;
    for (int i = 0; i < steps; i++)
        if (pthread_create(&thread, NULL, do_nothing, NULL) != 0 || pthread_join(thread, NULL) != 0)
            return false;
    return true;
}

enum { BATCHES = 15, TRIPS = 100, PATIENCE_NS = 20000000, SPINS_PER_CLOCK = 1 << 14 };

/* Two threads on different cores pass a counter, the ball, back and forth. */
struct rally {
    /* `serve` makes the ball odd, and `send_back` makes it even. Relaxed order is enough, because
     * the ball publishes no other data. */
    alignas(APART) _Atomic int ball;
    alignas(APART) int64_t deadline; /* deadline and cpus are set before the threads start. */
    int cpus[2];
    /* Each element is a struct round_value. Only `serve` uses the array until its thread is
     * joined. */
    GArray *batches;
};

static bool move_to(int cpu)
{
    size_t size = CPU_ALLOC_SIZE(cpu + 1);
    g_autofree cpu_set_t *mask = g_malloc0(MAX(size, sizeof *mask));
    CPU_SET_S(cpu, size, mask);
    return sched_setaffinity(0, size, mask) == 0;
}

static bool await_ball(struct rally *rally, int wanted)
{
    for (unsigned spins = 1; atomic_load_explicit(&rally->ball, memory_order_relaxed) != wanted;
         spins++)
        if (spins % SPINS_PER_CLOCK == 0 && timing_now() > rally->deadline)
            return false;
    return true;
}

static void *serve(void *data)
{
    struct rally *rally = data;
    if (!move_to(rally->cpus[0]))
        return NULL;
    for (int batch = 0, ball = 0; batch < BATCHES; batch++) {
        int64_t start = timing_now();
        for (int trip = 0; trip < TRIPS; trip++, ball += 2) {
            atomic_store_explicit(&rally->ball, ball + 1, memory_order_relaxed);
            if (!await_ball(rally, ball + 2))
                return NULL;
        }
        struct round_value one_way = {.round = batch,
                                      .value = (double)(timing_now() - start) / (2 * TRIPS)};
        g_array_append_val(rally->batches, one_way);
    }
    return NULL;
}

static void *send_back(void *data)
{
    struct rally *rally = data;
    if (move_to(rally->cpus[1]))
        for (int ball = 1; ball < 2 * BATCHES * TRIPS && await_ball(rally, ball); ball += 2)
            atomic_store_explicit(&rally->ball, ball + 1, memory_order_relaxed);
    return NULL;
}

double core_latency_measure(const struct topology *topology)
{
    if (topology->cores < 2)
        return NAN;
    const struct cpu *first = topology->cpus, *second = first;
    while (second->core == first->core)
        second++;
    g_autoptr(GArray) batches = round_values_new();
    struct rally rally = {.deadline = timing_now() + PATIENCE_NS,
                          .cpus = {first->os_index, second->os_index},
                          .batches = batches};
    /* Pin two new threads rather than this one, because trials inherit this thread's CPU mask. */
    GThread *threads[] = {g_thread_try_new(NULL, send_back, &rally, NULL),
                          g_thread_try_new(NULL, serve, &rally, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        if (threads[i])
            g_thread_join(threads[i]);
    /* The median ignores the batches that waited for a thread to be scheduled. */
    return batches->len == BATCHES ? quartiles_of(batches).median : NAN;
}

void control_measure(const struct topology *topology, struct facts *figures)
{
    enum { REPEATS = 5 };
    static const struct {
        const char *metric;
        bool (*run)(int steps);
        int steps;
    } controls[] = {{METRIC_CONTROL_COMPUTE_NS, compute, CONTROL_COMPUTE_STEPS},
                    {METRIC_CONTROL_LOCK_NS, allocate_and_lock, 500},
                    {METRIC_CONTROL_THREAD_NS, start_threads, 1}};
    facts_put_number(figures, METRIC_CORE_LATENCY_NS, core_latency_measure(topology));
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        g_autoptr(GArray) times = round_values_new();
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            int64_t start = timing_now();
            if (controls[i].run(controls[i].steps))
                g_array_append_vals(
                    times, &(struct round_value){.value = (double)(timing_now() - start)}, 1);
        }
        facts_put_number(figures, controls[i].metric, quartiles_median(quartiles_of(times)));
    }
}
