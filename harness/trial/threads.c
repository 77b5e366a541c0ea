#include "harness/trial/threads.h"

#include "harness/process/child.h"
#include "workloads/runtime/recorder.h"
#include "workloads/tasks/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <stdatomic.h>
#include <threads.h>

enum { MAX_LIVE_THREADS = 2 * PINNING_WORKERS + 2048, RECORDS_PER_WORD = 64 };

typedef int (*create_fn)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

enum mask_state { MASK_UNREAD, MASK_READING, MASK_READ };

enum role { ROLE_WORKER, ROLE_PRODUCER, ROLE_SERVICE };

/* A slot is the planned position of one producer or worker. Threads share a slot when a pool starts
 * more threads than planned. */
struct slot {
    atomic_int threads;
    atomic_int mask_state;
    cpu_set_t mask; /* Only the thread that moves mask_state to MASK_READING writes the mask. */
};

/* What a new thread needs to start. Records do not come from malloc: a thread's first call to free
 * sets up its allocator cache, which would add to the cost of every thread. */
struct thread_record {
    _Atomic clockid_t cpu_clock; /* The thread's CPU clock, or 0 until the thread has started. */
    /* The creating thread writes the fields below before it hands the record to the new thread. */
    enum role role;
    struct slot *slot;
    void *(*body)(void *);
    void *arg;
};

/* This pointer is set while the process has one thread, and is NULL outside a trial. */
static const struct pinning *pinning;
static struct slot producer_slots[PINNING_PRODUCERS];
static struct slot worker_slots[PINNING_WORKERS];
static struct slot service_slot;
static cpu_set_t allowed;
static _Thread_local enum role own_role;
static struct thread_record records[MAX_LIVE_THREADS];
/* A bit for each record, set for as long as its thread lives. */
static _Atomic uint64_t records_taken[MAX_LIVE_THREADS / RECORDS_PER_WORD];
static _Atomic int64_t created;
static atomic_int live;
static atomic_int peak;

/* A sanitizer must see each thread start, so call its interceptor if that is linked into the
 * program. */
extern int __interceptor_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *),
                                        void *) __attribute__((weak));

static create_fn system_create;
static pthread_once_t system_create_found = PTHREAD_ONCE_INIT;

static void find_system_create(void)
{
    system_create = __interceptor_pthread_create;
    if (!system_create)
        *(void **)&system_create = dlsym(RTLD_NEXT, "pthread_create");
}

static void leave_slot(void *slot)
{
    atomic_fetch_sub(&((struct slot *)slot)->threads, 1);
    atomic_fetch_sub(&live, 1);
}

static struct thread_record *take_record(void)
{
    for (size_t word = 0; word < G_N_ELEMENTS(records_taken); word++) {
        uint64_t taken = atomic_load(&records_taken[word]);
        while (~taken)
            if (atomic_compare_exchange_weak(&records_taken[word], &taken, taken | (taken + 1)))
                return &records[word * RECORDS_PER_WORD + __builtin_ctzll(~taken)];
    }
    return NULL;
}

static void release_record(struct thread_record *record)
{
    ptrdiff_t index = record - records;
    atomic_store(&record->cpu_clock, 0);
    atomic_fetch_and(&records_taken[index / RECORDS_PER_WORD],
                     ~(UINT64_C(1) << index % RECORDS_PER_WORD));
}

static void leave(void *arg)
{
    struct thread_record *record = arg;
    /* Read this thread's clock one last time, since threads_update_cpu_time will no longer find the
     * thread. */
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &(struct timespec){0});
    if (recorder_is_on)
        recorder_exit_thread();
    if (record->role == ROLE_WORKER)
        leave_slot(record->slot);
    release_record(record);
}

static void *thread_main(void *arg)
{
    struct thread_record *record = arg;
    own_role = record->role;
    if (recorder_is_on && own_role != ROLE_SERVICE)
        recorder_start_thread(own_role == ROLE_PRODUCER);
    struct slot *slot = record->slot;
    clockid_t cpu_clock = 0;
    pthread_getcpuclockid(pthread_self(), &cpu_clock);
    atomic_store(&record->cpu_clock, cpu_clock);

    int unread = MASK_UNREAD;
    if (atomic_compare_exchange_strong(&slot->mask_state, &unread, MASK_READING)) {
        sched_getaffinity(0, sizeof slot->mask, &slot->mask);
        atomic_store(&slot->mask_state, MASK_READ);
    }
    void *result;
    /* Use a cleanup handler, because the body may end with pthread_exit. */
    pthread_cleanup_push(leave, record);
    result = record->body(record->arg);
    pthread_cleanup_pop(true);
    return result;
}

/* Copies thread attributes, so that we can add a CPU mask. The caller's attributes are const and
 * may be shared. */
static void copy_attributes(const pthread_attr_t *from, pthread_attr_t *to)
{
    size_t size;
    void *stack;
    int value;
    struct sched_param priority;
    pthread_attr_getstack(from, &stack, &size);
    /* With no stack address set, glibc returns 0 minus the size. */
    if ((uintptr_t)stack + size != 0)
        pthread_attr_setstack(to, stack, size);
    else if (size != 0)
        pthread_attr_setstacksize(to, size);
    pthread_attr_getguardsize(from, &size);
    pthread_attr_setguardsize(to, size);
    pthread_attr_getdetachstate(from, &value);
    pthread_attr_setdetachstate(to, value);
    pthread_attr_getinheritsched(from, &value);
    if (value == PTHREAD_EXPLICIT_SCHED) {
        pthread_attr_setinheritsched(to, value);
        pthread_attr_getschedpolicy(from, &value);
        pthread_attr_setschedpolicy(to, value);
        pthread_attr_getschedparam(from, &priority);
        pthread_attr_setschedparam(to, &priority);
    }
}

static int start_on(int cpu, struct slot *slot, enum role role, pthread_t *thread,
                    const pthread_attr_t *wanted, void *(*body)(void *), void *arg)
{
    struct thread_record *record = take_record();
    if (!record) {
        child_report_refusal((struct thread_refusal){atomic_load(&live), MAX_LIVE_THREADS});
        return EAGAIN;
    }
    record->role = role;
    record->slot = slot;
    record->body = body;
    record->arg = arg;

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (wanted)
        copy_attributes(wanted, &attributes);
    /* Set the new thread's CPU mask. If the trial pins nothing, the thread can simply inherit all
     * the allowed CPUs. */
    if (cpu != ANY_CPU) {
        cpu_set_t mask;
        CPU_ZERO(&mask);
        CPU_SET(cpu, &mask);
        pthread_attr_setaffinity_np(&attributes, sizeof mask, &mask);
    } else if (role == ROLE_SERVICE || pinning->producers[0] != ANY_CPU) {
        pthread_attr_setaffinity_np(&attributes, sizeof allowed, &allowed);
    }
    int error = system_create(thread, &attributes, thread_main, record);
    pthread_attr_destroy(&attributes);
    if (error)
        release_record(record);
    if (error == EAGAIN || error == ENOMEM)
        child_report_refusal(
            (struct thread_refusal){atomic_load(&live) - (role == ROLE_WORKER), 0});
    return error;
}

static int take_least_used_slot(void)
{
    for (;;) {
        int best = 0;
        int fewest = atomic_load(&worker_slots[0].threads);
        for (int i = 1; i < pinning->worker_count && fewest > 0; i++) {
            int threads = atomic_load(&worker_slots[i].threads);
            if (threads < fewest) {
                best = i;
                fewest = threads;
            }
        }
        if (atomic_compare_exchange_strong(&worker_slots[best].threads, &fewest, fewest + 1))
            return best;
    }
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *arg)
{
    pthread_once(&system_create_found, find_system_create);
    if (!pinning)
        return system_create(thread, attributes, body, arg);
    if (own_role == ROLE_SERVICE)
        return start_on(ANY_CPU, &service_slot, ROLE_SERVICE, thread, attributes, body, arg);

    int index = take_least_used_slot();
    int now_live = atomic_fetch_add(&live, 1) + 1;
    /* Count the thread before starting it, so that the counts include it by the time it runs. */
    atomic_fetch_add(&created, 1);
    int known = atomic_load(&peak);
    while (known < now_live && !atomic_compare_exchange_weak(&peak, &known, now_live))
        continue;
    int64_t start = recorder_is_on ? timing_now() : 0;
    int error = start_on(pinning->workers[index], &worker_slots[index], ROLE_WORKER, thread,
                         attributes, body, arg);
    if (recorder_is_on)
        recorder_add_span(EVENT_THREAD_CREATE, start, timing_now());
    if (error) {
        atomic_fetch_sub(&created, 1);
        leave_slot(&worker_slots[index]);
    }
    return error;
}

/* glibc's thrd_create would bypass our pthread_create, so replace it too. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): as above.
int thrd_create(thrd_t *thread, thrd_start_t body, void *arg)
{
    /* The cast is safe here: thrd_join keeps only the int part of the thread's result. */
    void (*untyped)(void) = (void (*)(void))body;
    return pthread_create(thread, NULL, (void *(*)(void *))untyped, arg) ? thrd_error
                                                                         : thrd_success;
}

void threads_begin(const struct pinning *trial_pinning)
{
    pthread_once(&system_create_found, find_system_create);
    sched_getaffinity(0, sizeof allowed, &allowed);
    pinning = trial_pinning;
}

int threads_start_producer(int index, pthread_t *thread, void *(*body)(void *), void *arg)
{
    return start_on(pinning->producers[index], &producer_slots[index], ROLE_PRODUCER, thread, NULL,
                    body, arg);
}

void *threads_run_service(void *(*body)(void *), void *arg)
{
    pthread_t thread;
    void *result;
    if (start_on(ANY_CPU, &service_slot, ROLE_SERVICE, &thread, NULL, body, arg) != 0)
        g_error("cannot start a thread");
    pthread_join(thread, &result);
    return result;
}

void threads_set_pinned(bool pinned)
{
    if (pinning->producers[0] != ANY_CPU)
        sched_setaffinity(0, sizeof allowed, pinned ? &producer_slots[0].mask : &allowed);
}

void threads_update_cpu_time(void)
{
    for (size_t word = 0; word < G_N_ELEMENTS(records_taken); word++) {
        for (uint64_t taken = atomic_load(&records_taken[word]); taken; taken &= taken - 1) {
            struct thread_record *record =
                &records[word * RECORDS_PER_WORD + __builtin_ctzll(taken)];
            clockid_t cpu_clock = atomic_load(&record->cpu_clock);
            /* This fails, harmlessly, for a thread that has just ended. */
            if (cpu_clock)
                clock_gettime(cpu_clock, &(struct timespec){0});
        }
    }
}

struct threads_counts threads_counts(void)
{
    return (struct threads_counts){atomic_load(&created), atomic_load(&peak), atomic_load(&live)};
}

void threads_restart(void)
{
    atomic_store(&created, 0);
    atomic_store(&peak, atomic_load(&live));
}

static bool describe_slots(GStrv *cpu_lists, struct slot *slots, const int *cpus, int count)
{
    bool as_asked = true;
    GStrv masks = *cpu_lists = g_new0(char *, count + 1);
    hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
    for (int i = 0; i < count && atomic_load(&slots[i].mask_state) == MASK_READ; i++) {
        hwloc_cpuset_from_glibc_sched_affinity(NULL, bitmap, &slots[i].mask, sizeof slots[i].mask);
        as_asked &= cpus[i] == ANY_CPU ||
                    (hwloc_bitmap_weight(bitmap) == 1 && hwloc_bitmap_first(bitmap) == cpus[i]);
        char *text = NULL;
        hwloc_bitmap_list_asprintf(&text, bitmap);
        masks[i] = g_strdup(text);
        free(text);
    }
    hwloc_bitmap_free(bitmap);
    return as_asked;
}

bool threads_describe(struct row *row)
{
    bool producers = describe_slots(&row->producer_cpus, producer_slots, pinning->producers,
                                    pinning->producer_count);
    bool workers =
        describe_slots(&row->worker_cpus, worker_slots, pinning->workers, pinning->worker_count);
    return producers && workers;
}
