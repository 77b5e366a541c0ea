/* Every constant of steal. One set serves all workloads. */
#ifndef POOLS_DESIGNS_STEAL_TUNING_H
#define POOLS_DESIGNS_STEAL_TUNING_H

/* The schedule explorer uses the second value, which lets a handful of tasks reach every path. */
#ifdef STEAL_SHRUNK
#define TUNED(real, explored) (explored)
#else
#define TUNED(real, explored) (real)
#endif

/* Rings */
enum {
    /* A ring starts with this many slots. The number must be a power of two. */
    FIRST_SLOTS = TUNED(1024, 2),
    /* A writer takes this many slots into its cache at once. */
    WARM_SLOTS = 128,
    SLOTS_PER_LINE = 4,
    /* An idle ring stays grown for this long, so that it rarely has to grow again. */
    SHRINK_NS = TUNED(250000000, 1000000),
    FEWEST_LANES = TUNED(4, 2),
    /* The lanes fill one word of the map of rings. */
    MOST_LANES = 64,
};

/* Batches and turns */
enum {
    /* A batch should take no longer than this to run. */
    BATCH_NS = 20000,
    /* A worker claims at most this many tasks at once. */
    MOST_BATCH = TUNED(256, 3),
    /* A worker serves another ring after this many batches. */
    BATCHES_PER_TURN = TUNED(4, 1),
    /* A worker runs at most this many tasks between readings of the clock. */
    TASKS_PER_CLOCK = TUNED(64, 2),
    /* A claim of this many tasks suggests that more are coming. */
    STREAM_BATCH = TUNED(4, 2),
    STREAM_PAUSE_NS = TUNED(1000, 0),
    /* From this batch size, tasks are short enough for a bias to pay. */
    BIASED_BATCH = TUNED(64, 1),
    /* A worker runs this many of its own tasks between looks for an outside task. */
    OWN_IN_A_ROW = 1,
    /* A worker looks stalled if its turn has lasted as long as this many of a thief's turns. */
    STALLED_TURNS = 4,
};

/* Searching */
enum {
    /* One look visits at most this many deques. */
    MOST_VICTIMS = TUNED(8, 1),
    /* CPUs whose numbers differ by less than this mostly share a cache. */
    NEAR_CPUS = TUNED(8, 2),
    /* A thief takes half of a deque that is at least this long. A shorter deque may hold a tree of
     * tasks, whose oldest task is already half of the work. */
    FEWEST_TO_HALVE = TUNED(32, 2),
    /* A worker looks blocked once its turn has lasted this long. */
    BLOCKED_NS = TUNED(10000000, 0),
};

/* Spinning and napping. A spin is one pause instruction, which takes some tens of nanoseconds. */
enum {
    /* This many workers may spin, or half of the allowed CPUs if that is more. */
    FEWEST_SPINNERS = TUNED(2, 1),
    LOOKS_PER_CLOCK = TUNED(32, 1),
    /* A spinning thread offers its CPU to another thread this often. */
    YIELD_NS = 2000,
    /* A sleep that lasts this many times the spin time halves the next spin. */
    LONG_SLEEP_SPINS = 10,
    /* A worker can earn at most this much spinning by helping guests. */
    GUEST_SPIN_NS = TUNED(2000000, 0),
    /* A thief waits this many spins for an owner before it asks the kernel for a barrier. */
    OWNER_SPINS = TUNED(50, 2),
    /* A thread naps after this many spins on a lock, which is several times a thief's hold. */
    LOCK_SPINS = TUNED(1500, 2),
    /* A thread that waits for a ring or a spin lock first naps for this long. */
    NAP_NS = 50000,
    LONGEST_NAP_NS = 10000000,
};

/* Joins and loops */
enum {
    /* This many outside threads can join at once. Any others use stand_in.h. */
    MOST_GUESTS = TUNED(4, 2),
    /* A joiner spins for this long before it sleeps until its stolen half ends. */
    JOIN_SPIN_NS = TUNED(100000, 0),
    /* An unshared offer must last this long before a thief disturbs its owner. */
    PATIENCE_NS = TUNED(2000, 0),
    /* After seeing brief offers, a worker ignores all offers for at most this long. */
    LONGEST_BACKOFF_NS = TUNED(16000, 0),
    /* A loop is divided into this many long runs for each worker. */
    RUNS_PER_WORKER = TUNED(4, 1),
    /* This many short runs make up a long one. */
    SHORT_RUNS = TUNED(16, 2),
    /* Sharing does not pay if a join's first half takes less than this. */
    BRIEF_JOIN_NS = 700,
    /* A loop that took less than this when it was shared may be faster unshared. */
    BRIEF_LOOP_NS = 2500,
    /* A forecast that fails before this many uses has cost more than it saved. */
    FEWEST_HITS = 16,
    /* After mistakes, fewer than this many brief runs are ignored. It is a power of two. */
    MOST_IGNORED = 1024,
};

#endif
