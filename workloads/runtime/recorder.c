#include "workloads/runtime/recorder.h"

#include "workloads/tasks/clock.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* Only the pages that are used take memory. The largest log of tasks takes 1.3 GB. */
    FEWEST_ITEMS = 2000000,
    MOST_ITEMS = 20000000,
    /* A thread takes this many items at once, so that few of its events touch a shared counter. */
    BLOCK = 16,
    /* Pages are touched in advance for this many spans. Few trials have more. */
    PREFAULTED_SPANS = 250000,
};

/* An array that any thread may add to. Only `used` changes once the recorder is open. */
struct log {
    char *items;
    size_t item_size, capacity;
    atomic_size_t used;
};

/* What is left of the block that one thread has taken from a log. */
struct block {
    char *next, *end;
};

bool recorder_is_on;

static struct log tasks, spans, threads;
/* Accesses to these two are relaxed, because an event close to a change may safely be either
 * recorded or dropped. */
static atomic_bool paused;
static _Atomic int64_t filled_at;
/* Only producer 0 reads or writes `recording`. */
static struct recording recording;
/* The pool's own functions, which the recorder wraps. They are set before the first task. */
static int (*real_execute)(struct pool *pool, pool_task_fn task, void *arg);
static void (*real_release)(void *context, pool_task_fn task, void *arg);

static _Thread_local struct {
    int number; /* The thread's index in `threads`, or 0 until it has one. */
    struct block tasks, spans;
    struct task_record *running;
    /* When the thread last woke, began or ended a task, or began to submit one. */
    int64_t last_step;
} own;

static void log_open(struct log *log, size_t item_size, size_t capacity, size_t prefaulted)
{
    log->items = mmap(NULL, capacity * item_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (log->items == MAP_FAILED)
        g_error("there is too little memory for --timeline");
    log->item_size = item_size;
    log->capacity = capacity;
    memset(log->items, 0, MIN(prefaulted, capacity) * item_size);
}

/* Returns `count` zeroed items, or NULL if the log is full, which ends the recording. */
static void *log_take(struct log *log, size_t count)
{
    /* Relaxed: the counter only hands out items, which are read after the pool has been
     * destroyed. */
    size_t first = atomic_fetch_add_explicit(&log->used, count, memory_order_relaxed);
    if (first + count <= log->capacity)
        return log->items + first * log->item_size;
    atomic_compare_exchange_strong_explicit(&filled_at, &(int64_t){0}, timing_now(),
                                            memory_order_relaxed, memory_order_relaxed);
    return NULL;
}

/* Returns the next free item of the log, or NULL if recording is paused or a log is full. */
static void *log_add(struct log *log, struct block *block)
{
    if (atomic_load_explicit(&paused, memory_order_relaxed) ||
        atomic_load_explicit(&filled_at, memory_order_relaxed))
        return NULL;
    if (block->next == block->end) {
        char *items = log_take(log, BLOCK);
        if (!items)
            return NULL;
        *block = (struct block){items, items + BLOCK * log->item_size};
    }
    block->next += log->item_size;
    return block->next - log->item_size;
}

void recorder_open(int64_t expected)
{
    size_t capacity = (size_t)CLAMP(2 * expected, FEWEST_ITEMS, MOST_ITEMS);
    log_open(&tasks, sizeof(struct task_record), capacity, (size_t)expected);
    log_open(&spans, sizeof(struct event), capacity, PREFAULTED_SPANS);
    log_open(&threads, sizeof(struct thread_life), capacity, 0);
    log_take(&threads, 1); /* No thread has the number 0. */
    recording.episodes = g_array_new(false, false, sizeof(struct episode));
    recorder_is_on = true;
}

void recorder_start_thread(bool is_producer)
{
    struct thread_life *life = log_take(&threads, 1);
    if (!life)
        return;
    life->start = timing_now();
    life->is_producer = is_producer;
    own.number = (int)(life - (struct thread_life *)(void *)threads.items);
}

void recorder_exit_thread(void)
{
    /* Relaxed: this store publishes no other data. */
    atomic_store_explicit(&((struct thread_life *)(void *)threads.items)[own.number].exit,
                          timing_now(), memory_order_relaxed);
}

void recorder_add_span(enum event_kind kind, int64_t start, int64_t end)
{
    if (kind == EVENT_PARKED)
        own.last_step = end;
    struct event *span = own.number ? log_add(&spans, &own.spans) : NULL;
    if (span)
        *span = (struct event){start, end, 0, own.number, kind};
}

static void run(void *arg)
{
    struct task_record *record = arg, *outer = own.running;
    record->thread = own.number;
    record->nested = outer != NULL;
    record->taken = own.last_step;
    own.running = record;
    own.last_step = record->start = timing_now();
    record->task(record->arg);
    own.last_step = record->end = timing_now();
    own.running = outer;
}

static void note_rejection(struct task_record *record, int64_t now)
{
    record->thread = own.number;
    record->rejected = true;
    record->taken = own.last_step;
    record->start = record->end = now;
}

static int execute(struct pool *pool, pool_task_fn task, void *arg)
{
    /* discard-oldest resubmits a task that is already wrapped in a record, so do not record it
     * twice. */
    struct task_record *record = task == run ? NULL : log_add(&tasks, &own.tasks);
    if (!record)
        return real_execute(pool, task, arg);
    record->task = task;
    record->arg = arg;
    own.last_step = record->arrival = timing_now();
    int status = real_execute(pool, run, record);
    record->accepted = timing_now();
    if (status < 0)
        note_rejection(record, record->accepted);
    return status;
}

static void release(void *context, pool_task_fn task, void *arg)
{
    struct task_record *record = task == run ? arg : NULL;
    if (record)
        note_rejection(record, timing_now());
    real_release(context, record ? record->task : task, record ? record->arg : arg);
}

void recorder_wrap_config(struct pool_config *config)
{
    recording.capacity = config->queue == POOL_QUEUE_HANDOFF ? 0 : config->capacity;
    real_release = config->release;
    config->release = release;
}

void recorder_wrap_pool(struct pool *pool)
{
    real_execute = pool->execute;
    pool->execute = execute;
}

void recorder_set_arrival(int64_t arrival)
{
    if (own.running)
        own.running->arrival = arrival;
}

void recorder_begin_run(bool warm_up)
{
    atomic_store_explicit(&paused, warm_up, memory_order_relaxed);
    if (!warm_up && !recording.from)
        recording.from = timing_now();
}

void recorder_end_run(void)
{
    atomic_store_explicit(&paused, false, memory_order_relaxed);
    recording.to = timing_now();
}

void recorder_add_episode(const char *name, int64_t from, int64_t to)
{
    if (!recorder_is_on || atomic_load_explicit(&paused, memory_order_relaxed) ||
        atomic_load_explicit(&filled_at, memory_order_relaxed))
        return;
    recording.episode_name = name;
    g_array_append_vals(recording.episodes, &((struct episode){from, to}), 1);
}

static size_t log_count(struct log *log)
{
    return MIN(atomic_load_explicit(&log->used, memory_order_relaxed), log->capacity);
}

/* A task tells the producer that it is done just before `run` notes its end, so the run can seem to
 * end first. Its last tasks often waited longest, and must not fall outside the recording. */
static void extend_to_last_task(void)
{
    int64_t run_ended = recording.to;
    for (size_t i = 0; i < recording.task_count; i++)
        if (recording.tasks[i].start >= recording.from && recording.tasks[i].start <= run_ended)
            recording.to = MAX(recording.to, recording.tasks[i].end);
}

struct recording recorder_read(void)
{
    int64_t filled = atomic_load_explicit(&filled_at, memory_order_relaxed);
    recording.cut_short = filled && filled < recording.to;
    recording.to = recording.cut_short ? MAX(filled, recording.from) : recording.to;
    recording.tasks = (const void *)tasks.items;
    recording.spans = (const void *)spans.items;
    recording.threads = (const void *)threads.items;
    recording.task_count = log_count(&tasks);
    recording.span_count = log_count(&spans);
    recording.thread_count = log_count(&threads);
    if (!recording.cut_short)
        extend_to_last_task();
    return recording;
}
