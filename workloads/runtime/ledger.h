/* The ledger proves that every task ran. Each thread counts its tasks in its own tally, so a task
 * pays for no shared counter, lock or allocation. A task has settled once it has run or been
 * rejected. There is one ledger per process, because a task's only argument is its id. */
#ifndef WORKLOADS_RUNTIME_LEDGER_H
#define WORKLOADS_RUNTIME_LEDGER_H

#include "pools/key.h"
#include "results/stats/ideal_queue.h"
#include "workloads/runtime/timing.h"
#include "workloads/tasks/random.h"

#include <stdatomic.h>

enum timing_kind {
    TIMING_WAIT,
    TIMING_SERVICE,
    TIMING_LATENCY,
    TIMING_SUBMIT_LAG,
    TIMING_CLASS_LATENCY, /* The latency of a mix's first class; the other classes follow. */
    TIMING_KINDS = TIMING_CLASS_LATENCY + KEY_MAX_CLASSES,
};

enum { MAX_TALLIES = 16384 }; /* This exceeds the most threads that a trial may have. */

struct punctuality {
    int64_t on_time;  /* The tasks that met the deadline. */
    int64_t last_due; /* The last task's intended arrival. */
};

/* The unused entries of the block that one thread has taken from the service log. */
struct service_block {
    struct served_task *next, *end;
};

/* One thread's counts. The thread writes the plain fields, and publishes them by storing `settled`.
 * When the thread exits, a new thread may take over the tally. */
struct tally {
    /* Tasks that ran, were rejected or were forfeited. */
    alignas(APART) _Atomic int64_t settled;
    /* The thread in ledger_await_progress, called the waiter, sets this threshold. When `settled`
     * reaches it, the tally's thread wakes the waiter. */
    _Atomic int64_t ring_at;
    uint64_t settled_sum;
    int64_t submitted;
    uint64_t submitted_sum;
    int64_t rejected;
    int64_t forfeited; /* Tasks never submitted because their parent was rejected. */
    /* Only workers count caller-run tasks here. On a producer, every task that runs is
     * caller-run. */
    int64_t caller_ran;
    struct punctuality punctuality;
    struct histogram *timings[TIMING_KINDS];
    struct service_block log;
    /* ledger_ring records here when this thread last woke the waiter, and how many tasks had
     * settled in total by then. */
    _Atomic int64_t rang_ns, rang_total;
};

struct ledger_totals {
    int64_t submitted, completed, rejected, caller_ran;
    bool checksums_agree;
};

void ledger_open(int producers, int workers, bool times_tasks, int classes);
/* Every other thread that held a tally must have ended before this call. */
void ledger_close(void);

/* Each producer calls this once, before it submits. */
void ledger_enter_producer(int index);
bool ledger_on_producer(void);
/* The index of the caller's tally, which is below ledger_tallies_used. */
int ledger_own_index(void);
int ledger_tallies_used(void);

/* Workloads are never linked into a shared library, so they can use the local-exec TLS model, which
 * saves an instruction. */
extern _Thread_local struct tally *ledger_own_tally __attribute__((tls_model("local-exec")));
struct tally *ledger_claim(void);
void ledger_ring(struct tally *tally);

static inline struct tally *ledger_tally(void)
{
    struct tally *tally = ledger_own_tally;
    return __builtin_expect(tally != NULL, 1) ? tally : ledger_claim();
}

/* The ledger compares the sums of the fingerprints of submitted and settled ids. The offset is odd,
 * so any two ids below 2^62 have different fingerprints. A fingerprint is quadratic in the id, so
 * repeated tasks are unlikely to cancel out lost ones. The sum over a series of ids still has a
 * closed form. */
#define FINGERPRINT_OFFSET UINT64_C(0x6b43a9b5)

static inline uint64_t ledger_fingerprint(uint64_t id)
{
    return id * (id + FINGERPRINT_OFFSET);
}

/* Does the same as calling ledger_submit for `count` ids that are `stride` apart. */
void ledger_submit_series(uint64_t first, uint64_t stride, int64_t count);

static inline void ledger_submit(struct tally *tally, uint64_t id)
{
    tally->submitted++;
    tally->submitted_sum += ledger_fingerprint(id);
}

/* Undoes ledger_submit. */
static inline void ledger_withdraw(uint64_t id)
{
    struct tally *tally = ledger_tally();
    tally->submitted--;
    tally->submitted_sum -= ledger_fingerprint(id);
}

static inline int64_t ledger_own_settled(struct tally *tally)
{
    /* Relaxed: only this thread writes it. */
    return atomic_load_explicit(&tally->settled, memory_order_relaxed);
}

static inline int64_t ledger_own_completed(struct tally *tally)
{
    return ledger_own_settled(tally) - tally->rejected - tally->forfeited;
}

static inline void ledger_settle_sum(struct tally *tally, uint64_t sum, int64_t count)
{
    tally->settled_sum += sum;
    int64_t settled = ledger_own_settled(tally) + count;
    /* Release, paired with ledger_settled's acquire: publishes the plain fields. */
    atomic_store_explicit(&tally->settled, settled, memory_order_release);
    /* Relaxed: this load may miss a threshold that is being set, but the waiter checks again
     * soon. */
    if (settled >= atomic_load_explicit(&tally->ring_at, memory_order_relaxed))
        ledger_ring(tally);
}

static inline void ledger_settle(struct tally *tally, uint64_t id, int64_t count)
{
    ledger_settle_sum(tally, ledger_fingerprint(id), count);
}

/* Returns hash(end) - hash(begin). If some pieces cover a range exactly once, the hashes of their
 * shared ends cancel out, and their fingerprints add up to the range's fingerprint. */
static inline uint64_t ledger_range_fingerprint(uint64_t begin, uint64_t end)
{
    return random_at(0, end) - random_at(0, begin);
}

/* Ids that are submitted as a range must be completed as ranges, of any size. */
static inline void ledger_submit_range(uint64_t begin, uint64_t end)
{
    struct tally *tally = ledger_tally();
    tally->submitted += (int64_t)(end - begin);
    tally->submitted_sum += ledger_range_fingerprint(begin, end);
}

static inline void ledger_complete_range(uint64_t begin, uint64_t end)
{
    ledger_settle_sum(ledger_tally(), ledger_range_fingerprint(begin, end), (int64_t)(end - begin));
}

/* Marks the task as complete. This must be the last thing that a task does. */
static inline void ledger_complete(uint64_t id)
{
    ledger_settle(ledger_tally(), id, 1);
}

/* Records that a task was rejected, along with the `forfeited` tasks that it would have
 * submitted. */
static inline void ledger_reject(uint64_t id, int64_t forfeited)
{
    struct tally *tally = ledger_tally();
    tally->rejected++;
    tally->forfeited += forfeited;
    ledger_settle(tally, id, 1 + forfeited);
}

void ledger_time(enum timing_kind kind, int64_t ns);

/* Records a task's wait, service and latency. */
void ledger_time_task(int64_t arrival, int64_t start, int64_t finish);
/* Records how late a scheduled task was submitted. */
void ledger_time_submission(int64_t due, int64_t submitted);
bool ledger_is_on_time(int64_t latency_ns);

int64_t ledger_settled(void);

/* Waits until `target` tasks have settled, but may return true earlier if some have. Returns false
 * if no task settles for patience_ns. Only one thread may wait at a time. */
bool ledger_await_progress(int64_t target, int64_t spin_ns, int64_t patience_ns);

/* Returns the time at which the settled count reached `total`, if a worker recorded it, and
 * otherwise the current time. This keeps the waiter's wake-up out of the measurement. */
int64_t ledger_finish_time(int64_t total);

/* Call this function and those below only while no task is running. */
struct ledger_totals ledger_totals(void);
/* Clears the timings before a run, and sets the run's deadline. Also makes room in the service log
 * for `logged` tasks, or closes the log if `logged` is 0. */
void ledger_reset_timings(int64_t logged, int64_t deadline_ns);
struct punctuality ledger_punctuality(void);
/* Merges every thread's histogram of that kind. The caller frees the result. */
struct histogram *ledger_timings(enum timing_kind kind);
/* Returns the resident memory of all the threads' histograms. */
size_t ledger_timing_bytes(void);
/* Runs the logged tasks through an ideal queue, and closes the service log. Returns false if the
 * log was closed or has overflowed. */
bool service_log_replay(struct ideal_queue queue, struct histogram *wait,
                        struct histogram *latency);

#endif
