#include "harness/check/batch.h"

#include "harness/check/conclusion.h"
#include "harness/check/watchdog.h"

#include <inttypes.h>

enum { MAX_TASKS = 1 << 22, FIRST_RETRY_US = 10, LONGEST_RETRY_US = 5000 };

enum fate { FATE_ACCEPTED = 1 << 0, FATE_REJECTED = 1 << 1, FATE_STARTED = 1 << 2 };

/* The submitter writes batch and value, and the pool must publish them to the task. */
struct task_record {
    struct batch *batch;
    int value;
    /* Bits of enum fate. Accesses are relaxed, so that the check adds no ordering that could hide a
     * pool's race. Relaxed order still catches a double run, because an atomic read-modify-write
     * always sees the latest value. */
    atomic_uint fate;
};

static struct task_record *records; /* This pointer is set while the process has one thread. */
/* Relaxed order is enough, because this counter only hands out indices. */
static alignas(APART) _Atomic int64_t records_taken;
/* The number of execute calls in progress on this thread. */
static _Thread_local int calls_of_execute;

void batch_begin(void)
{
    records = g_new0(struct task_record, MAX_TASKS);
}

struct batch *batch_new(struct pool *pool, batch_body_fn body, void *context)
{
    struct batch *batch = g_aligned_alloc0(1, sizeof *batch, APART);
    batch->pool = pool;
    batch->body = body;
    batch->context = context;
    event_count_init(&batch->settled);
    return batch;
}

static void add_fate(struct task_record *record, enum fate fate)
{
    unsigned before = atomic_fetch_or_explicit(&record->fate, fate, memory_order_relaxed);
    unsigned after = before | fate;
    if (before & fate)
        conclusion_fail("task %td ran twice", record - records + 1);
    if ((after & FATE_STARTED) && (after & FATE_REJECTED))
        conclusion_fail("task %td ran although execute rejected it", record - records + 1);
    if (fate != FATE_REJECTED)
        watchdog_note_progress();
}

static void run_task(void *arg)
{
    struct task_record *record = arg;
    if ((uintptr_t)arg - (uintptr_t)records >= MAX_TASKS * sizeof *record || !record->batch)
        conclusion_fail("a task was run with an argument that nobody submitted");
    add_fate(record, FATE_STARTED);
    if (record->batch->body)
        record->batch->body(record->batch, record->value);
    event_count_add(&record->batch->settled);
}

bool batch_offer(struct batch *batch, int value)
{
    int64_t index = atomic_fetch_add_explicit(&records_taken, 1, memory_order_relaxed);
    if (index >= MAX_TASKS)
        conclusion_fail("it rejected millions of tasks");
    struct task_record *record = &records[index];
    record->batch = batch;
    record->value = value;
    atomic_fetch_add(&batch->offered, 1);

    calls_of_execute++;
    bool accepted = pool_execute(batch->pool, run_task, record) == 0;
    calls_of_execute--;

    add_fate(record, accepted ? FATE_ACCEPTED : FATE_REJECTED);
    if (!accepted) {
        atomic_fetch_add(&batch->rejected, 1);
        event_count_add(&batch->settled);
    }
    return accepted;
}

void batch_submit(struct batch *batch, int value)
{
    /* Rejections and this sleep do not count as progress, so the watchdog reports a pool that
     * rejects for ever. */
    for (gulong us = FIRST_RETRY_US; !batch_offer(batch, value); us = MIN(2 * us, LONGEST_RETRY_US))
        g_usleep(us);
}

void batch_await(struct batch *batch)
{
    while (batch_unsettled(batch) > 0)
        event_count_await(&batch->settled, atomic_load(&batch->offered));
}

void batch_run(struct pool *pool, int count)
{
    struct batch *batch = batch_new(pool, NULL, NULL);
    for (int i = 0; i < count; i++)
        batch_submit(batch, 0);
    batch_await(batch);
}

int64_t batch_accepted(struct batch *batch)
{
    return atomic_load(&batch->offered) - atomic_load(&batch->rejected);
}

int64_t batch_unsettled(struct batch *batch)
{
    /* Read `settled` before `offered`, so that the result is never too low. */
    int64_t settled = event_count_read(&batch->settled);
    return atomic_load(&batch->offered) - settled;
}

bool batch_on_submitter(void)
{
    return calls_of_execute > 0;
}

char *batch_describe_stall(void)
{
    int64_t taken = atomic_load_explicit(&records_taken, memory_order_relaxed);
    int64_t accepted = 0, waiting = 0, first_waiting = 0, unanswered = 0, rejected_in_a_row = 0;
    for (int64_t i = 0; i < MIN(taken, MAX_TASKS); i++) {
        unsigned fate = atomic_load_explicit(&records[i].fate, memory_order_relaxed);
        accepted += (fate & FATE_ACCEPTED) != 0;
        unanswered += !(fate & (FATE_ACCEPTED | FATE_REJECTED));
        if (fate == FATE_ACCEPTED && waiting++ == 0)
            first_waiting = i + 1;
        if (fate)
            rejected_in_a_row = fate == FATE_REJECTED ? rejected_in_a_row + 1 : 0;
    }
    if (waiting > 0)
        return g_strdup_printf(
            "%" PRId64 " of %" PRId64 " accepted tasks never ran, first task %" PRId64 "%s",
            waiting, accepted, first_waiting, unanswered ? ", and execute did not return" : "");
    if (rejected_in_a_row > 1)
        return g_strdup_printf("it rejected %" PRId64 " tasks in a row with nothing queued",
                               rejected_in_a_row);
    return g_strdup(unanswered ? "execute did not return" : "a task started and never finished");
}
