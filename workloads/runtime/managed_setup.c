#include "workloads/runtime/managed_setup.h"

#include "pools/managed.h"
#include "workloads/runtime/ledger.h"

/* Set before any task exists. */
static const task_finish_fn *finisher;

static void *own_tally(void)
{
    return ledger_tally();
}

static void ring_for(void *tally)
{
    ledger_ring(tally);
}

static void finish_task(uint64_t id, uint64_t size_id, int64_t start, int64_t finish)
{
    (*finisher)(id, (struct task_times){start, finish, task_class_of(size_id)});
}

void managed_setup(const struct workload_setting *setting, double steps_per_us, uint64_t seed,
                   const task_finish_fn *on_finish)
{
    finisher = on_finish;
    static const struct managed_ledger ledger = {
        .own_tally = own_tally,
        .ring = ring_for,
        .finish = finish_task,
        .fingerprint_offset = FINGERPRINT_OFFSET,
        .tally_size = sizeof(struct tally),
        .settled = offsetof(struct tally, settled),
        .ring_at = offsetof(struct tally, ring_at),
        .settled_sum = offsetof(struct tally, settled_sum),
        .submitted = offsetof(struct tally, submitted),
        .submitted_sum = offsetof(struct tally, submitted_sum),
        .rejected = offsetof(struct tally, rejected),
        .forfeited = offsetof(struct tally, forfeited),
    };
    const struct workload_params *params = &setting->params;
    struct managed_tasks tasks = {
        .work = params->work,
        .sleep = params->sleep,
        .steps_per_ns = steps_per_us / 1e3,
        .seed = seed,
        /* This seed must match the one in task_configure. */
        .class_seed = random_at(seed, UINT64_MAX),
        .depth = params->profile.tree_depth,
    };
    managed_pool_of(setting->design)->configure(&ledger, &tasks);
}
