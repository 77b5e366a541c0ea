/* Threads, futexes and the clock, and the choice of what happens next.
 *
 * Each seed draws its own strategy. A random walk finds races that need many switches close
 * together. Running by priority, with a rare demotion, finds those in which one thread must stand
 * still at one spot while the others go a long way, which a walk almost never allows. */
#include "pools/sync/parker.h"
#include "pools/tests/explore/sim/history.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FAIR_AFTER_STEPS = 20000, /* Priorities can starve a thread, which is not a livelock. */
    LIVELOCK_STEPS = 200000,
    NOBODY = -1,
};

enum state { UNUSED, RUNNABLE, SLEEPING, JOINING, AWAITING_REST, ENDED };

struct thread {
    enum state state;
    int priority;
    const void *futex; /* Valid while SLEEPING. It is NULL in a plain sleep. */
    int64_t deadline;  /* Valid while SLEEPING. */
    int joins;         /* Valid while JOINING. */
    void *(*run)(void *);
    void *arg;
    /* The record is on the heap, so that a use after the thread has ended is caught. */
    struct thread_record *record;
};

/* An `odds` field of N means one chance in N, where N is a power of two. 0 means never. */
struct strategy {
    bool by_priority;
    bool switches_after_writes; /* Exposes a plain access that follows a release. */
    unsigned switch_odds, clock_odds, spurious_wake_odds, weak_failure_odds, stale_odds;
};

static struct machine {
    uint64_t random;
    struct strategy strategy;
    struct thread threads[FIBERS];
    int thread_count; /* Slots ever used in this run. */
    int current;
    int lowest_priority;
    int64_t now;
    struct sim_outcome outcome;
    void (*body)(const void *arg);
    bool running;
} machine;

/* Chance */

/* SplitMix64: seeding is free, and consecutive seeds give unrelated runs. */
static uint64_t next_random(void)
{
    uint64_t bits = machine.random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int sim_choose(int limit)
{
    return (int)((next_random() >> 32) * (uint64_t)limit >> 32);
}

static bool happens(unsigned odds)
{
    return odds != 0 && (next_random() & (odds - 1)) == 0;
}

static struct strategy draw_strategy(void)
{
    struct strategy strategy = {.by_priority = sim_choose(2)};
    strategy.switches_after_writes = sim_choose(2);
    strategy.switch_odds = (strategy.by_priority ? 8U : 1U) << sim_choose(6);
    strategy.clock_odds = sim_choose(4) ? 8U << sim_choose(6) : 0;
    strategy.spurious_wake_odds = sim_choose(4) ? 0 : 32;
    strategy.weak_failure_odds = sim_choose(4) ? 0 : 4;
    strategy.stale_odds = sim_choose(2) ? 1 : 4;
    return strategy;
}

bool scheduler_fails_weak_exchange(void)
{
    return happens(machine.strategy.weak_failure_odds);
}

bool scheduler_allows_stale_load(void)
{
    return happens(machine.strategy.stale_odds);
}

bool sim_memory_is_weak(void)
{
    return machine.outcome.weak_memory;
}

bool scheduler_is_running(void)
{
    return machine.running;
}

void scheduler_record(uint64_t value)
{
    machine.outcome.trace = (machine.outcome.trace ^ value) * UINT64_C(0x100000001b3) + 1;
}

/* Ending a run */

static _Noreturn void leave_run(void)
{
    machine.running = false;
    fiber_switch(machine.current, FIBER_HOST);
    abort();
}

void sim_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(machine.outcome.failure, sizeof machine.outcome.failure, format, arguments);
    va_end(arguments);
    leave_run();
}

static void on_crash(int number)
{
    if (machine.running)
        sim_fail("crash: %s", strsignal(number));
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_crashes(void)
{
    static char stack[1 << 16]; /* The crash may be a stack overflow. */
    static bool caught;
    if (caught)
        return;
    caught = true;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
}

/* Scheduling */

static struct thread *self(void)
{
    return &machine.threads[machine.current];
}

static struct thread *threads_end(void)
{
    return machine.threads + machine.thread_count;
}

static int64_t earliest_deadline(void)
{
    int64_t earliest = FOREVER;
    for (struct thread *thread = machine.threads; thread < threads_end(); thread++) {
        if (thread->state == SLEEPING && thread->deadline < earliest)
            earliest = thread->deadline;
    }
    return earliest;
}

static void advance_clock(void)
{
    int64_t deadline = earliest_deadline();
    machine.now = deadline == FOREVER ? machine.now + SIM_TICK : deadline;
    scheduler_record(machine.now);
    for (struct thread *thread = machine.threads; thread < threads_end(); thread++) {
        if (thread->state == SLEEPING && thread->deadline <= machine.now)
            thread->state = RUNNABLE;
    }
}

static int pick(enum state state)
{
    int candidates[FIBERS], count = 0, best = NOBODY;
    for (int id = 0; id < machine.thread_count; id++) {
        if (machine.threads[id].state != state)
            continue;
        candidates[count++] = id;
        if (best == NOBODY || machine.threads[id].priority > machine.threads[best].priority)
            best = id;
    }
    return count < 2 || machine.strategy.by_priority ? best : candidates[sim_choose(count)];
}

/* If no thread can run, only a deadline wakes one. A spurious wake-up would hide a lost wake-up. */
static int pick_next(void)
{
    int next = pick(RUNNABLE);
    if (next == NOBODY && earliest_deadline() != FOREVER) {
        advance_clock();
        next = pick(RUNNABLE);
    }
    if (next == NOBODY)
        next = pick(AWAITING_REST);
    if (next == NOBODY)
        sim_fail("deadlock: every thread waits, and none has a deadline");
    return next;
}

static void reschedule(void)
{
    int from = machine.current;
    machine.current = pick_next();
    self()->state = RUNNABLE;
    if (machine.current != from)
        fiber_switch(from, machine.current);
}

static void block(enum state state)
{
    self()->state = state;
    reschedule();
}

static void give_way(void)
{
    self()->priority = --machine.lowest_priority;
    reschedule();
}

static void wake_spuriously(void)
{
    struct thread *thread = &machine.threads[sim_choose(machine.thread_count)];
    if (thread->state == SLEEPING && thread->futex)
        thread->state = RUNNABLE;
}

void sim_step(void)
{
    struct strategy *strategy = &machine.strategy;
    if (++machine.outcome.steps == FAIR_AFTER_STEPS)
        *strategy = (struct strategy){.switch_odds = 1, .clock_odds = 512};
    if (machine.outcome.steps > LIVELOCK_STEPS)
        sim_fail("livelock: no end after %d steps", LIVELOCK_STEPS);
    if (happens(strategy->clock_odds))
        advance_clock();
    if (happens(strategy->spurious_wake_odds))
        wake_spuriously();
    if (happens(strategy->switch_odds))
        give_way();
    else if (strategy->by_priority)
        reschedule();
    scheduler_record(machine.current);
}

void scheduler_after_write(void)
{
    if (machine.strategy.switches_after_writes)
        sim_step();
}

void sim_pause(void)
{
    if (happens(16))
        give_way();
}

void sim_await_rest(void)
{
    block(AWAITING_REST);
    for (int id = 0; id < machine.thread_count; id++)
        order_hand_over(id, machine.current);
}

/* Time and futexes */

int64_t sim_now(void)
{
    return machine.now;
}

static void sleep_on(const void *futex, int64_t deadline)
{
    if (deadline <= machine.now)
        return;
    self()->futex = futex;
    self()->deadline = deadline;
    block(SLEEPING);
}

void sim_sleep(int64_t duration_ns)
{
    sleep_on(NULL, machine.now + duration_ns);
}

void sim_futex_wait(const void *word, unsigned expected, int64_t deadline)
{
    if (atomics_read_futex(word) == expected)
        sleep_on(word, deadline);
}

void sim_futex_wake(const void *word)
{
    sim_step();
    int first = sim_choose(machine.thread_count);
    for (int i = 0; i < machine.thread_count; i++) {
        struct thread *thread = &machine.threads[(first + i) % machine.thread_count];
        if (thread->state == SLEEPING && thread->futex == word) {
            thread->state = RUNNABLE;
            return;
        }
    }
}

/* Threads */

static void thread_entry(void)
{
    sim_thread_record = self()->record;
    self()->run(self()->arg);
    sim_step();
    sim_free(self()->record);
    for (struct thread *thread = machine.threads; thread < threads_end(); thread++) {
        if (thread->state == JOINING && thread->joins == machine.current)
            thread->state = RUNNABLE;
    }
    block(ENDED);
}

/* A thread inherits the view of the last thread in its slot, so slots are reused only if needed. */
static int add_thread(void *(*run)(void *), void *arg)
{
    int id = machine.thread_count < FIBERS ? machine.thread_count : 0;
    while (id < machine.thread_count && machine.threads[id].state != UNUSED)
        id++;
    CHECK(id < FIBERS);
    machine.thread_count += id == machine.thread_count;
    struct thread_record *record = sim_alloc(sizeof *record, alignof(max_align_t), SIM_HERE);
    memset(record, 0, sizeof *record);
    machine.threads[id] = (struct thread){
        .state = RUNNABLE, .priority = sim_choose(1024), .run = run, .arg = arg, .record = record};
    fiber_reset(id, thread_entry);
    order_hand_over(machine.current, id);
    return id;
}

int sim_thread_start(void *(*run)(void *), void *arg)
{
    int id = add_thread(run, arg);
    sim_step();
    return id;
}

int sim_thread_self(void)
{
    return machine.current;
}

bool sim_thread_try_join(int id)
{
    sim_step();
    CHECK(id != machine.current && machine.threads[id].state != UNUSED);
    if (machine.threads[id].state != ENDED)
        return false;
    machine.threads[id].state = UNUSED;
    order_hand_over(id, machine.current);
    return true;
}

void sim_thread_join(int id)
{
    while (!sim_thread_try_join(id)) {
        self()->joins = id;
        block(JOINING);
    }
}

static void *first_thread(void *arg)
{
    machine.body(arg);
    for (struct thread *thread = machine.threads; thread < threads_end(); thread++) {
        if (thread != self() && thread->state != UNUSED)
            sim_fail("leak of a thread that was never joined");
    }
    sim_free(self()->record);
    memory_check_end();
    leave_run();
}

struct sim_outcome sim_run(void (*body)(const void *arg), const void *arg, uint64_t seed,
                           bool faults)
{
    catch_crashes();
    memory_reset();
    order_reset();
    history_reset();
    races_reset();
    faults_reset(faults, seed);
    machine = (struct machine){
        .random = faults ? seed / SIM_FAULT_SEEDS : seed, .body = body, .running = true};
    machine.outcome.weak_memory = machine.random % SIM_SEQUENTIAL_EVERY != 0;
    machine.strategy = draw_strategy();
    add_thread(first_thread, (void *)arg);
    fiber_switch(FIBER_HOST, machine.current);
    return machine.outcome;
}
