#include "workloads/runtime/subtasks.h"

/* A subtask's id is its address plus this bit, which no stamp or address has. */
#define SUBTASK_BIT (UINT64_C(1) << 61)

/* A subtask lives on its parent's stack, so it must not be used after `done` has been posted. */
struct subtask {
    struct wakeup *done;
    uint64_t size_id;
};

/* Set before any task exists. */
static struct job *current;

/* Each tally has one entry here, which only the tally's thread writes. Accesses are relaxed, since
 * the deadlock detector reads nothing else. The entries are kept outside the tallies, which may be
 * cleared while the detector reads. */
static struct progress {
    alignas(APART) _Atomic int64_t steps;
    _Atomic int64_t waiting;
} progress[MAX_TALLIES];

/* This avoids a locked instruction, whose cost would be part of every pool's time. */
static void add_as_only_writer(_Atomic int64_t *count, int change)
{
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + change,
                          memory_order_relaxed);
}

void subtasks_note_step(int change_in_waiting)
{
    struct progress *own = &progress[ledger_own_index()];
    add_as_only_writer(&own->steps, 1);
    add_as_only_writer(&own->waiting, change_in_waiting);
}

static const struct subtask *subtask_of(uint64_t id)
{
    return (const struct subtask *)(uintptr_t)(id & ~SUBTASK_BIT);
}

static void run_subtask(void *arg)
{
    uint64_t id = (uintptr_t)arg;
    task_perform(subtask_of(id)->size_id);
    subtasks_note_step(0);
    wakeup_post(subtask_of(id)->done);
    ledger_complete(id);
}

static void fork_and_join(uint64_t parent, int count)
{
    struct subtask subtasks[MAX_SUBTASKS];
    struct wakeup done;
    wakeup_init(&done);
    subtasks_note_step(1);
    for (int i = 0; i < count; i++) {
        subtasks[i] = (struct subtask){&done, random_at(parent, i)};
        job_submit_from_task(current, run_subtask, (uintptr_t)&subtasks[i] | SUBTASK_BIT);
    }
    for (int i = 0; i < count; i++)
        wakeup_wait(&done, 0, WAKEUP_FOREVER);
    subtasks_note_step(-1);
}

void subtasks_configure(struct job *job)
{
    current = job;
}

struct task_times subtasks_perform_timed(uint64_t id)
{
    int count = current->setting.params.profile.subtasks;
    struct task_times times = task_perform_timed(id);
    if (count > 0) {
        fork_and_join(id, count);
        times.finish = timing_now();
    }
    return times;
}

bool subtasks_reject(uint64_t id)
{
    bool is_subtask = id & SUBTASK_BIT;
    if (is_subtask)
        wakeup_post(subtask_of(id)->done);
    ledger_reject(id, is_subtask ? 0 : current->setting.params.profile.subtasks);
    return !is_subtask;
}

int subtasks_deadlocked(struct deadlock_detector *detector, const struct workload_params *params,
                        int64_t interval_ns)
{
    int64_t steps = 0, waiting = 0;
    for (int i = 0, count = ledger_tallies_used(); i < count; i++) {
        steps += atomic_load_explicit(&progress[i].steps, memory_order_relaxed);
        waiting += atomic_load_explicit(&progress[i].waiting, memory_order_relaxed);
    }
    /* Count intervals, not clock time, so that a suspended process does not look deadlocked. */
    detector->still_ns = waiting && steps == detector->steps ? detector->still_ns + interval_ns : 0;
    detector->steps = steps;
    return detector->still_ns >= job_patience_ns(params) ? (int)waiting : 0;
}

const char *subtasks_advice(void)
{
    const struct pool_design *design = current->setting.design;
    if (!(design->abilities & POOL_SIZED))
        return "This pool cannot be given more threads, so its tasks must not wait for each other";
    if (current->setting.params.profile.tasks_wait)
        return "Use more workers than producers";
    if (pool_design_has_join(design))
        return "Use more workers than there are tasks in progress, or wait with the pool's own "
               "join, as the forkjoin workload does";
    if (g_strv_contains(design->keys, "reject"))
        return "Use more workers than there are tasks in progress, or queue=handoff with "
               "reject=caller-runs or a large max";
    return "Use more workers than there are tasks in progress, or give the subtasks another pool";
}
