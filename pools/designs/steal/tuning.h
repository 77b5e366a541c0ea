/* The tuning constants of steal. The same values serve all workloads. */
#ifndef POOLS_DESIGNS_STEAL_TUNING_H
#define POOLS_DESIGNS_STEAL_TUNING_H

/* The schedule explorer (pools/tests/explore) builds with the second value of each TUNED pair.
 * Those small values let a handful of tasks reach every path. */
#ifdef STEAL_SHRUNK
#define TUNED(real, explored) (explored)
#else
#define TUNED(real, explored) (real)
#endif

/* Rings */
enum {
    /* A ring starts with this many slots. The number must be a power of two. */
    FIRST_SLOTS = TUNED(1024, 2),
    /* ring_make_room pulls this many slots into the writer's cache at once. */
    WARM_SLOTS = 128,
    SLOTS_PER_LINE = 4,
    /* A ring that has grown shrinks only after this much idle time, so that it rarely grows
     * again. */
    SHRINK_NS = TUNED(250000000, 1000000),
    FEWEST_LANES = TUNED(4, 2),
    /* The lanes' bits must fit in the first word of the pool's `map`. */
    MOST_LANES = 64,
};

/* Batches and turns, which work.c explains */
enum {
    /* A batch should take no longer than this to run. */
    BATCH_NS = 20000,
    /* A worker claims at most this many tasks at once. */
    MOST_BATCH = TUNED(256, 3),
    /* A worker serves another ring after this many batches. */
    BATCHES_PER_TURN = TUNED(4, 1),
    /* A worker runs at most this many tasks between readings of the clock. */
    TASKS_PER_CLOCK = TUNED(64, 2),
    /* If a claim empties a lane and gets at least STREAM_BATCH tasks, more are probably coming. The
     * worker then waits for STREAM_PAUSE_NS before it looks at the lanes again. */
    STREAM_BATCH = TUNED(4, 2),
    STREAM_PAUSE_NS = TUNED(1000, 0),
    /* A worker biases its deque (bias.h) only once its batch has reached this size. A smaller batch
     * means longer tasks, for which the barriers cost too little to matter. */
    BIASED_BATCH = TUNED(64, 1),
    /* A worker runs this many of its own tasks between checks for a task from outside the pool. */
    OWN_IN_A_ROW = 1,
    /* A busy worker steals from another whose current turn has lasted this many times as long as
     * the thief's average turn. */
    STALLED_TURNS = 4,
};

/* Searching */
enum {
    /* One call of steal_take_task visits at most this many deques. */
    MOST_VICTIMS = TUNED(8, 1),
    /* CPUs whose numbers differ by less than this mostly share a cache. */
    NEAR_CPUS = TUNED(8, 2),
    /* A thief takes half of the tasks of a deque that is at least this long. From a shorter deque
     * it takes one task: the tasks may form a tree, whose oldest task is already half of the
     * work. */
    FEWEST_TO_HALVE = TUNED(32, 2),
    /* A worker is assumed to be blocked once its current turn has lasted this long. */
    BLOCKED_NS = TUNED(10000000, 0),
};

/* Spinning and napping. A spin is one pause instruction, which takes some tens of nanoseconds. */
enum {
    /* This many workers may spin, or half of the allowed CPUs if that is more. */
    FEWEST_SPINNERS = TUNED(2, 1),
    /* A spinning thread polls this many times between readings of the clock. */
    LOOKS_PER_CLOCK = TUNED(32, 1),
    /* A spinning thread calls sched_yield this often. */
    YIELD_NS = 2000,
    /* If a worker sleeps for over this many times the pool's `spin`, it halves its next spin. */
    LONG_SLEEP_SPINS = 10,
    /* Helping guests lengthens a worker's spin by at most this much. */
    GUEST_SPIN_NS = TUNED(2000000, 0),
    /* A thief spins this many times for the owner of a deque or join stack to respond. It then
     * calls platform_fence_others. */
    OWNER_SPINS = TUNED(50, 2),
    /* A thread that waits for a join stack's lock starts to sleep after this many spins. That is
     * several times as long as a thief holds the lock. */
    LOCK_SPINS = TUNED(1500, 2),
    /* A thread that waits for an open ring or a spin lock first sleeps for this long. */
    NAP_NS = 50000,
    LONGEST_NAP_NS = 10000000,
};

/* Joins and loops */
enum {
    /* This many outside threads can be guests at once. Any further thread runs its whole join or
     * loop itself, through stand_in.h. */
    MOST_GUESTS = TUNED(4, 2),
    /* A joiner spins for this long before it sleeps until its stolen half ends. */
    JOIN_SPIN_NS = TUNED(100000, 0),
    /* A thief steals an unshared half only after the half has been on offer for this long, because
     * the theft stalls the owner. */
    PATIENCE_NS = TUNED(2000, 0),
    /* After seeing brief offers, a worker ignores all offers for at most this long. */
    LONGEST_BACKOFF_NS = TUNED(16000, 0),
    /* A loop is divided into this many long runs (see loop.c) for each worker. */
    RUNS_PER_WORKER = TUNED(4, 1),
    /* This many short runs make up a long one. */
    SHORT_RUNS = TUNED(16, 2),
    /* A join counts as brief if its first half takes less than this. Sharing it would not pay. */
    BRIEF_JOIN_NS = 700,
    /* A loop counts as brief if it took less than this when shared. It may be faster unshared. */
    BRIEF_LOOP_NS = 2500,
    /* A forecast (join_stack.h) that proves wrong before this many uses cost more than it saved. */
    FEWEST_HITS = 16,
    /* After wrong forecasts, a thread ignores fewer than this many brief joins or loops before it
     * forecasts again. The number must be a power of two. */
    MOST_IGNORED = 1024,
};

#endif
