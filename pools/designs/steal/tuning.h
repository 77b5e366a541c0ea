/* Every constant of steal. One set serves all workloads. */
#ifndef POOLS_DESIGNS_STEAL_TUNING_H
#define POOLS_DESIGNS_STEAL_TUNING_H

#ifdef STEAL_SHRUNK
/* Tiny values let the schedule explorer reach every path with a handful of tasks. */
enum {
    FIRST_SLOTS = 2,
    MOST_BATCH = 3,
    TASKS_PER_CLOCK = 2,
    BATCHES_PER_TURN = 1,
    STREAM_BATCH = 2,
    FEWEST_LANES = 2,
    LOOKS_PER_CLOCK = 1,
    FEWEST_SPINNERS = 1,
    BIASED_BATCH = 1,
    SHRINK_NS = 1000000,
    STREAM_PAUSE_NS = 0,
    MOST_GUESTS = 2,
    JOIN_SPIN_NS = 0,
    OWNER_SPINS = 2,
    LOCK_SPINS = 2,
    PATIENCE_NS = 0,
    RUNS_PER_WORKER = 1,
    SHORT_RUNS = 2,
    GUEST_SPIN_NS = 0,
    LONGEST_BACKOFF_NS = 0,
    MOST_VICTIMS = 1,
    FEWEST_TO_HALVE = 2,
};
#else
enum {
    FIRST_SLOTS = 1024,   /* A ring's initial size; a power of two. */
    MOST_BATCH = 256,     /* The most tasks claimed from a lane at once. */
    BATCHES_PER_TURN = 4, /* A worker serves another ring after this many batches. */
    TASKS_PER_CLOCK = 64, /* The most tasks that a worker runs between clock readings. */
    STREAM_BATCH = 4,     /* A claim this large suggests that more tasks are coming. */
    FEWEST_LANES = 4,
    LOOKS_PER_CLOCK = 32,
    FEWEST_SPINNERS = 2,   /* This many workers may spin, or half the CPUs if that is more. */
    BIASED_BATCH = 64,     /* From this batch size, tasks are short enough for a bias to pay. */
    SHRINK_NS = 250000000, /* An idle ring stays grown this long, so regrowing is rare. */
    STREAM_PAUSE_NS = 1000,
    MOST_GUESTS = 4,         /* Outside threads that can join at once; others use stand_in.h. */
    JOIN_SPIN_NS = 100000,   /* How long a joiner spins for a stolen half before sleeping. */
    OWNER_SPINS = 50,        /* A thief's wait for the owner, before it asks for a barrier. */
    LOCK_SPINS = 1500,       /* Spins before napping: several times a thief's hold of the lock. */
    PATIENCE_NS = 2000,      /* How long a thief waits before it disturbs an owner. */
    RUNS_PER_WORKER = 4,     /* A loop is divided into this many long runs per worker. */
    SHORT_RUNS = 16,         /* How many short runs make up a long one. */
    GUEST_SPIN_NS = 2000000, /* The most spinning that helping guests can earn. */
    LONGEST_BACKOFF_NS = 16000, /* The longest that a worker ignores offers after a brief one. */
    MOST_VICTIMS = 8,           /* The most deques that one look visits. */
    /* A thief takes half of a deque that is this long. A shorter deque may hold a tree of tasks,
     * whose oldest task is already half of the work. */
    FEWEST_TO_HALVE = 32,
};
#endif

enum {
    MOST_LANES = 64,       /* The lanes fill one word of the map of rings. */
    BATCH_NS = 20000,      /* A batch should take no longer than this to run. */
    YIELD_NS = 2000,       /* How often a spinning worker offers its CPU to another thread. */
    LONG_SLEEP_SPINS = 10, /* A sleep this many times the spin time halves the next spin. */
    NAP_NS = 50000,        /* The first nap of a thread that waits for a ring or a spin lock. */
    LONGEST_NAP_NS = 10000000,
    WARM_SLOTS = 128, /* How many slots a writer takes into its cache at once. */
    SLOTS_PER_LINE = 4,
    OWN_IN_A_ROW = 1, /* How many of its own tasks a worker runs between looks for outside tasks. */
    BRIEF_JOIN_NS = 700,  /* Sharing does not pay if a join's first half takes less than this. */
    BRIEF_LOOP_NS = 2500, /* A loop that took less than this when shared may be faster unshared. */
    FEWEST_HITS = 16, /* A forecast that fails before this many uses has cost more than it saved. */
    MOST_IGNORED =
        1024, /* The limit on brief runs that are ignored after mistakes; a power of two. */
};

#endif
