#include "workloads/runtime/ledger.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* Histograms are mapped in advance for this many workers, at about 1 MB per worker. */
    PREFAULTED_WORKERS = 4,
    /* The waiter checks again after this delay, which is far longer than a store takes to become
     * visible. */
    RECHECK_NS = 200000,
    /* To record when the last task finished, a worker sums every tally before it wakes the waiting
       thread. With more tallies than this, the sum takes longer than the wake-up. The timing then
       ends when the waiting thread wakes. */
    MOST_TALLIES_TO_SUM = 16,
};

#define NEVER INT64_MAX

/* The producers hold the first tallies. Only the first `used` tallies are touched, so the rest take
 * no memory. */
static struct tally tallies[MAX_TALLIES];
/* held[i] says whether a thread holds tallies[i]. The flags are kept outside the tallies, so that
 * searching for a free tally does not touch a running thread's cache lines. */
static atomic_bool held[MAX_TALLIES];
static atomic_int used;
static struct wakeup progress;
/* These are set before any other thread exists. */
static int producer_count;
static pthread_key_t holder_key;
static int64_t deadline; /* The deadline is in ns, and is set only while no task is running. */

_Thread_local struct tally *ledger_own_tally;

enum {
    /* A longer run is not logged. Each task takes 16 bytes, and as much again during sorting. */
    SERVICE_LOG_LIMIT = 20000000,
    /* A thread takes a block of this many entries at once, so it seldom touches `taken`. */
    BLOCK_TASKS = 64,
    PREFAULTED_THREADS = 64,
};

/* The service log holds each timed task's arrival and service time, for the ideal queue. An unused
 * entry has an arrival of 0. `entries` is NULL while the log is closed. `entries` and `capacity`
 * change only while no task runs. */
static struct served_task *entries;
static size_t capacity;
static struct {
    alignas(APART) atomic_size_t count;
} taken;

static void service_log_close(void)
{
    if (entries)
        munmap(entries, capacity * sizeof *entries);
    entries = NULL;
}

/* Maps the log before the run, so that tasks cause no page faults. */
static void service_log_open(int64_t tasks)
{
    service_log_close();
    if (tasks == 0 || tasks > SERVICE_LOG_LIMIT)
        return;
    /* Each thread may leave most of its last block unused. */
    capacity = (size_t)tasks + (size_t)MAX_TALLIES * BLOCK_TASKS;
    entries = mmap(NULL, capacity * sizeof *entries, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (entries == MAP_FAILED)
        g_error("out of memory for the log of %" G_GINT64_FORMAT " tasks", tasks);
    size_t likely = (size_t)tasks + (size_t)PREFAULTED_THREADS * BLOCK_TASKS;
    memset(entries, 0, likely * sizeof *entries);
    atomic_store(&taken.count, 0);
}

static void service_log_add(struct service_block *block, struct served_task task)
{
    if (block->next == block->end) {
        if (!entries)
            return;
        /* Relaxed: the counter only hands out blocks. The ledger publishes the entries written to
         * them. */
        size_t first = atomic_fetch_add_explicit(&taken.count, BLOCK_TASKS, memory_order_relaxed);
        if (first + BLOCK_TASKS > capacity)
            return; /* Only a pool that runs tasks twice gets here; the ledger will show that. */
        *block = (struct service_block){entries + first, entries + first + BLOCK_TASKS};
    }
    *block->next++ = task;
}

bool service_log_replay(struct ideal_queue queue, struct histogram *wait, struct histogram *latency)
{
    size_t end = atomic_load(&taken.count);
    if (!entries || end > capacity)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        if (entries[i].arrival)
            entries[count++] = entries[i];
    ideal_queue_serve(queue, entries, count, wait, latency);
    service_log_close();
    return true;
}

static void give_back(void *tally)
{
    ledger_own_tally = NULL;
    /* Release, paired with the next holder's acquire: hands over the plain fields. */
    atomic_store_explicit(&held[(struct tally *)tally - tallies], false, memory_order_release);
}

static struct histogram *timings_of(struct tally *tally, enum timing_kind kind)
{
    if (!tally->timings[kind])
        tally->timings[kind] = histogram_new();
    return tally->timings[kind];
}

void ledger_open(int producers, int workers, bool times_tasks, int classes)
{
    producer_count = producers;
    atomic_store(&used, producers);
    wakeup_init(&progress);
    pthread_key_create(&holder_key, give_back);
    for (int i = 0; times_tasks && i < MIN(workers, PREFAULTED_WORKERS); i++)
        for (int kind = TIMING_WAIT; kind < TIMING_CLASS_LATENCY + classes; kind++)
            if (kind != TIMING_SUBMIT_LAG)
                histogram_prefault(timings_of(&tallies[producers + i], kind));
}

void ledger_close(void)
{
    int touched = MAX(atomic_load(&used), producer_count + PREFAULTED_WORKERS);
    for (int i = 0; i < touched; i++) {
        for (int kind = 0; kind < TIMING_KINDS; kind++)
            g_clear_pointer(&tallies[i].timings[kind], histogram_free);
        memset(&tallies[i], 0, sizeof tallies[i]);
        atomic_store(&held[i], false);
    }
    service_log_close();
    pthread_key_delete(holder_key);
    ledger_own_tally = NULL;
}

void ledger_enter_producer(int index)
{
    ledger_own_tally = &tallies[index];
}

bool ledger_on_producer(void)
{
    return ledger_own_tally && ledger_own_tally < tallies + producer_count;
}

int ledger_own_index(void)
{
    return (int)(ledger_tally() - tallies);
}

int ledger_tallies_used(void)
{
    return atomic_load(&used);
}

struct tally *ledger_claim(void)
{
    for (int i = producer_count; i < MAX_TALLIES; i++) {
        /* The load is relaxed because it is only a hint. The exchange is an acquire, paired with
         * give_back. */
        if (atomic_load_explicit(&held[i], memory_order_relaxed) ||
            atomic_exchange_explicit(&held[i], true, memory_order_acquire))
            continue;
        int known = atomic_load(&used);
        while (known <= i && !atomic_compare_exchange_weak(&used, &known, i + 1))
            continue;
        pthread_setspecific(holder_key, &tallies[i]);
        return ledger_own_tally = &tallies[i];
    }
    fprintf(stderr, "poolbench: more than %d threads are running tasks\n", MAX_TALLIES);
    abort();
}

void ledger_submit_series(uint64_t first, uint64_t stride, int64_t count)
{
    /* Closed forms for the sums of i and i squared below count. Use 128 bits, because the divisions
     * need values that have not wrapped. */
    __extension__ unsigned __int128 n = (uint64_t)count;
    uint64_t sum = (uint64_t)(n * (n - 1) / 2);
    uint64_t sum_of_squares = (uint64_t)(n * (n - 1) * (2 * n - 1) / 6);
    struct tally *tally = ledger_tally();
    tally->submitted += count;
    tally->submitted_sum += (uint64_t)count * ledger_fingerprint(first) +
                            (2 * first + FINGERPRINT_OFFSET) * stride * sum +
                            stride * stride * sum_of_squares;
}

void ledger_ring(struct tally *tally)
{
    /* Read the clock after counting, so that rang_ns is never too early. Store rang_total last, so
     * that a reader who sees it also sees this rang_ns or a later one. */
    if (atomic_load(&used) <= MOST_TALLIES_TO_SUM) {
        int64_t total = ledger_settled();
        atomic_store(&tally->rang_ns, timing_now());
        atomic_store(&tally->rang_total, total);
    }
    /* This store may overwrite a newer threshold, but the post below makes the waiter set the
     * threshold again. */
    atomic_store(&tally->ring_at, NEVER);
    wakeup_post(&progress);
}

void ledger_time(enum timing_kind kind, int64_t ns)
{
    histogram_record(timings_of(ledger_tally(), kind), ns);
}

void ledger_time_task(int64_t arrival, int64_t start, int64_t finish)
{
    ledger_time(TIMING_WAIT, start - arrival);
    ledger_time(TIMING_SERVICE, finish - start);
    ledger_time(TIMING_LATENCY, finish - arrival);
    struct tally *tally = ledger_tally();
    service_log_add(&tally->log, (struct served_task){arrival, finish - start});
    tally->punctuality.on_time += ledger_is_on_time(finish - arrival);
}

void ledger_time_submission(int64_t due, int64_t submitted)
{
    ledger_time(TIMING_SUBMIT_LAG, submitted - due);
    struct punctuality *own = &ledger_tally()->punctuality;
    own->last_due = MAX(own->last_due, due);
}

bool ledger_is_on_time(int64_t latency_ns)
{
    return latency_ns <= deadline;
}

struct punctuality ledger_punctuality(void)
{
    struct punctuality all = {0};
    for (int i = 0, count = atomic_load(&used); i < count; i++) {
        all.on_time += tallies[i].punctuality.on_time;
        all.last_due = MAX(all.last_due, tallies[i].punctuality.last_due);
    }
    return all;
}

static int64_t settled_of(int index)
{
    /* Acquire, paired with ledger_settle's release. */
    return atomic_load_explicit(&tallies[index].settled, memory_order_acquire);
}

int64_t ledger_settled(void)
{
    int64_t settled = 0;
    for (int i = 0, count = atomic_load(&used); i < count; i++)
        settled += settled_of(i);
    return settled;
}

/* Divides the missing tasks equally among the tallies in use, and sets each tally to wake the
 * waiter when it has settled its share. The target cannot be reached before at least one tally does
 * so. A tally that has settled nothing yet wakes the waiter after one task. Returns how many tasks
 * had settled. */
static int64_t set_thresholds(int64_t target)
{
    static int64_t seen[MAX_TALLIES]; /* Only the waiter uses this array. */
    int count = atomic_load(&used);
    int64_t settled = 0;
    int64_t active = 0;
    for (int i = 0; i < count; i++) {
        seen[i] = settled_of(i);
        settled += seen[i];
        active += seen[i] > 0;
    }
    if (settled >= target)
        return settled;
    int64_t share = active ? (target - settled + active - 1) / active : 1;
    for (int i = 0; i < count; i++)
        atomic_store(&tallies[i].ring_at, seen[i] ? seen[i] + share : 1);
    return settled;
}

static bool threshold_reached(void)
{
    for (int i = 0, count = atomic_load(&used); i < count; i++)
        if (settled_of(i) >= atomic_load(&tallies[i].ring_at))
            return true;
    return false;
}

bool ledger_await_progress(int64_t target, int64_t spin_ns, int64_t patience_ns)
{
    wakeup_clear(&progress);
    int64_t before = set_thresholds(target);
    if (before >= target || threshold_reached())
        return true;
    /* A task that settled while the thresholds were being set may have missed them, and the check
     * above may have missed that task. So wait briefly and check again, which is cheaper than a
     * fence in every task. */
    bool posted =
        wakeup_wait(&progress, MIN(spin_ns, RECHECK_NS / 10), spin_ns ? 0 : RECHECK_NS) != 0;
    return posted || threshold_reached() || wakeup_wait(&progress, spin_ns, patience_ns) ||
           ledger_settled() > before;
}

int64_t ledger_finish_time(int64_t total)
{
    int64_t finish = timing_now();
    for (int i = 0, count = atomic_load(&used); i < count; i++)
        if (atomic_load(&tallies[i].rang_total) == total)
            finish = MIN(finish, atomic_load(&tallies[i].rang_ns));
    return finish;
}

struct ledger_totals ledger_totals(void)
{
    struct ledger_totals totals = {0};
    uint64_t balance = 0;
    for (int i = 0, count = atomic_load(&used); i < count; i++) {
        const struct tally *tally = &tallies[i];
        int64_t completed = settled_of(i);
        completed -= tally->rejected + tally->forfeited;
        totals.submitted += tally->submitted;
        totals.completed += completed;
        totals.rejected += tally->rejected;
        totals.caller_ran += i < producer_count ? completed : tally->caller_ran;
        balance += tally->submitted_sum - tally->settled_sum;
    }
    totals.checksums_agree = balance == 0;
    return totals;
}

void ledger_reset_timings(int64_t logged, int64_t deadline_ns)
{
    deadline = deadline_ns;
    service_log_open(logged);
    for (int i = 0, count = atomic_load(&used); i < count; i++) {
        tallies[i].log = (struct service_block){0};
        tallies[i].punctuality = (struct punctuality){0};
        for (int kind = 0; kind < TIMING_KINDS; kind++)
            if (tallies[i].timings[kind])
                histogram_reset(tallies[i].timings[kind]);
    }
}

struct histogram *ledger_timings(enum timing_kind kind)
{
    struct histogram *merged = histogram_new();
    for (int i = 0, count = atomic_load(&used); i < count; i++)
        if (tallies[i].timings[kind])
            histogram_merge(merged, tallies[i].timings[kind]);
    return merged;
}

size_t ledger_timing_bytes(void)
{
    size_t bytes = 0;
    for (int i = 0; i < MAX(atomic_load(&used), producer_count + PREFAULTED_WORKERS); i++)
        for (int kind = 0; kind < TIMING_KINDS; kind++)
            bytes +=
                tallies[i].timings[kind] ? histogram_resident_bytes(tallies[i].timings[kind]) : 0;
    return bytes;
}
