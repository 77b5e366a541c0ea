#include "workloads/tasks/task.h"

#include "workloads/tasks/clock.h"
#include "workloads/tasks/distribution.h"
#include "workloads/tasks/random.h"

#include <stdalign.h>
#include <stdlib.h>

/* These settings are written before any task exists, and are read-only afterwards. */
static struct {
    alignas(APART) double steps_per_ns;
    uint64_t seed, class_seed;
    void (*extra)(void *context, uint64_t id);
    void *context;
    /* Points to `work` or `sleep`, whichever is a mix; NULL if neither is. */
    const struct key_distribution *mix;
    struct key_distribution work, sleep;
} cost;

/* Each task's computation starts from the previous task's result, kept here, so that the CPU cannot
 * overlap their work. */
static _Thread_local uint64_t chain;

/* Each step depends on the previous step and touches no memory, so its time depends only on the
 * clock rate. The function is never inlined, because the calibration must time the same code that
 * tasks run. */
__attribute__((noinline, aligned(64))) static void compute(int64_t steps)
{
    uint64_t x = chain;
    for (int64_t i = 0; i < steps; i++) {
        x = x * RANDOM_STRIDE + 1;
        __asm__ volatile("" : "+r"(x));
    }
    chain = x;
}

static int compare_durations(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

double task_calibrate(void)
{
    /* Preemption and dips in the clock rate can only slow a batch down, and one dip can cover more
     * than half of the batches. So a low percentile of the durations gives the machine's
     * undisturbed speed. */
    enum { BATCHES = 500, STEPS = 100000 };
    int64_t durations[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        int64_t start = timing_now();
        compute(STEPS);
        durations[i] = timing_now() - start;
    }
    qsort(durations, BATCHES, sizeof *durations, compare_durations);
    int64_t undisturbed = durations[BATCHES / 20];
    return STEPS * 1e3 / (double)undisturbed;
}

void task_configure(const struct key_distribution *work, const struct key_distribution *sleep,
                    double steps_per_us, uint64_t seed)
{
    cost.work = *work;
    cost.sleep = *sleep;
    cost.steps_per_ns = steps_per_us / 1e3;
    cost.seed = seed;
    cost.class_seed = random_at(seed, UINT64_MAX);
    cost.mix = cost.work.class_count ? &cost.work : cost.sleep.class_count ? &cost.sleep : NULL;
}

void task_add(void (*extra)(void *context, uint64_t id), void *context)
{
    cost.extra = extra;
    cost.context = context;
}

int task_class_of(uint64_t id)
{
    return cost.mix ? distribution_pick_class(cost.mix, random_at(cost.class_seed, id))
                    : TASK_NO_CLASS;
}

static double draw_ns(const struct key_distribution *from, uint64_t seed, uint64_t id)
{
    if (from->shape == KEY_CONSTANT)
        return from->mean_ns;
    return distribution_draw_ns(from, task_class_of(id), random_at(seed, id));
}

struct task_size task_size_of(uint64_t id)
{
    return (struct task_size){draw_ns(&cost.work, cost.seed, id),
                              draw_ns(&cost.sleep, ~cost.seed, id)};
}

void task_compute(double work_ns)
{
    compute(llrint(work_ns * cost.steps_per_ns));
}

void task_spend(uint64_t id, struct task_size size)
{
    if (cost.extra)
        cost.extra(cost.context, id);
    if (size.work_ns > 0)
        task_compute(size.work_ns);
    if (size.sleep_ns > 0)
        timing_sleep_until(timing_now() + llrint(size.sleep_ns));
}

void task_perform(uint64_t id)
{
    task_spend(id, task_size_of(id));
}

bool task_is_empty(void)
{
    return cost.work.mean_ns == 0 && cost.sleep.mean_ns == 0 && !cost.extra;
}
