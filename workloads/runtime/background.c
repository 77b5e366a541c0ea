#include "workloads/runtime/background.h"

/* The producer asks for one change at a time, and the task posts `done` once it has made it. */
enum request { REQUEST_NONE, REQUEST_EMPTY_TURNS, REQUEST_STOP };

static struct {
    struct wakeup done;
    /* These two fields are set before the first turn. */
    struct job *job;
    int64_t work_ns;
    int64_t empty_ns;   /* The producer writes this before it stores `request`. */
    atomic_int request; /* Sequentially consistent. */
    /* Only the task uses the rest, and the pool orders one turn before the next. */
    uintptr_t turn;
    int64_t empty_until; /* This is 0 while the turns are full. */
} background;

static void take_turn(void *number);

static void submit_turn(void)
{
    if (pool_execute(background.job->pool, take_turn, (void *)background.turn) == 0)
        return;
    job_fail(background.job, STATUS_WRONG,
             "the pool rejected the background task, although its queue had room");
    wakeup_post(&background.done);
}

static void take_turn(void *number)
{
    if ((uintptr_t)number != background.turn) {
        job_fail(background.job, STATUS_WRONG, "the pool ran the background task twice");
        return;
    }
    background.turn++;
    int request = atomic_load(&background.request);
    if (request == REQUEST_STOP) {
        wakeup_post(&background.done);
        return;
    }
    /* The exchange fails if the producer has given up waiting and asked for a stop. */
    if (request == REQUEST_EMPTY_TURNS &&
        atomic_compare_exchange_strong(&background.request, &request, REQUEST_NONE))
        background.empty_until = timing_now() + background.empty_ns;
    if (background.empty_until && timing_now() >= background.empty_until) {
        background.empty_until = 0;
        wakeup_post(&background.done);
    }
    if (!background.empty_until)
        task_compute((double)background.work_ns);
    submit_turn();
}

static void await_change(void)
{
    struct job *job = background.job;
    if (!wakeup_wait(&background.done, job_spin_ns(job, LONGEST_SPIN_NS),
                     job_patience_ns(&job->setting.params)))
        job_fail(job, STATUS_HANG, "the pool accepted the background task, and did not run it");
}

void background_start(struct job *job, int64_t work_ns)
{
    wakeup_init(&background.done);
    background.job = job;
    background.work_ns = work_ns;
    background.empty_ns = background.empty_until = 0;
    atomic_store(&background.request, REQUEST_EMPTY_TURNS);
    submit_turn();
    await_change();
}

bool background_run_empty(int64_t duration_ns)
{
    background.empty_ns = duration_ns;
    atomic_store(&background.request, REQUEST_EMPTY_TURNS);
    await_change();
    return !job_has_failed(background.job);
}

void background_stop(void)
{
    atomic_store(&background.request, REQUEST_STOP);
    await_change();
}
