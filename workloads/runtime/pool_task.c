#include "workloads/runtime/pool_task.h"

#include "workloads/runtime/ledger.h"
#include "workloads/runtime/recorder.h"

__attribute__((noinline)) static void perform_and_complete(void *id)
{
    task_perform((uintptr_t)id);
    ledger_complete((uintptr_t)id);
}

/* The empty task. Only a thread's first task has to claim a tally, so the usual path makes no call
 * and needs no stack frame. This function's cost is part of every pool's time, so it is aligned to
 * keep that cost independent of link order. */
__attribute__((aligned(64))) static void only_complete(void *id)
{
    if (ledger_own_tally)
        ledger_settle(ledger_own_tally, (uintptr_t)id, 1);
    else
        perform_and_complete(id);
}

pool_task_fn task_untimed(void)
{
    return task_is_empty() ? only_complete : perform_and_complete;
}

struct task_times task_spend_timed(uint64_t id, struct task_size extra)
{
    int64_t start = timing_now();
    struct task_size size = task_size_of(id);
    task_spend(id,
               (struct task_size){size.work_ns + extra.work_ns, size.sleep_ns + extra.sleep_ns});
    return (struct task_times){start, timing_now(), task_class_of(id)};
}

struct task_times task_perform_timed(uint64_t id)
{
    return task_spend_timed(id, (struct task_size){0});
}

void task_complete_timed(uint64_t id, int64_t arrival, struct task_times times)
{
    ledger_time_task(arrival, times.start, times.finish);
    if (recorder_is_on)
        recorder_set_arrival(arrival);
    if (times.class_index != TASK_NO_CLASS)
        ledger_time(TIMING_CLASS_LATENCY + times.class_index, times.finish - arrival);
    ledger_complete(id);
}
