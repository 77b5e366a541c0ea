#include "harness/machine/control.h"

#include "harness/machine/core_latency.h"
#include "results/model/metrics.h"
#include "results/model/round_values.h"
#include "workloads/runtime/timing.h"

#include <pthread.h>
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

/* Measures the kernel's costs: system calls, and waking an idle CPU. */
static bool start_threads(int steps)
{
    pthread_t thread;
    for (int i = 0; i < steps; i++)
        if (pthread_create(&thread, NULL, do_nothing, NULL) != 0 || pthread_join(thread, NULL) != 0)
            return false;
    return true;
}

void control_measure(const struct topology *topology, struct facts *figures)
{
    enum { BATCHES = 5 };
    static const struct {
        const char *metric;
        bool (*run)(int steps);
        int steps;
    } controls[] = {{METRIC_CONTROL_COMPUTE_NS, compute, CONTROL_COMPUTE_STEPS},
                    {METRIC_CONTROL_LOCK_NS, allocate_and_lock, 500},
                    {METRIC_CONTROL_THREAD_NS, start_threads, 1}};
    facts_put_number(figures, METRIC_CORE_LATENCY_NS, core_latency_measure(topology));
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(struct round_value));
        for (int batch = 0; batch < BATCHES; batch++) {
            int64_t start = timing_now();
            if (controls[i].run(controls[i].steps))
                g_array_append_vals(
                    times, &(struct round_value){.value = (double)(timing_now() - start)}, 1);
        }
        if (times->len > 0)
            facts_put_number(figures, controls[i].metric, quartiles_of(times).median);
    }
}
