/* Every constant of steal. One set serves all workloads. */
#ifndef POOLS_DESIGNS_STEAL_TUNING_H
#define POOLS_DESIGNS_STEAL_TUNING_H

#ifdef STEAL_SHRUNK
/* For the schedule explorer, so that a handful of tasks reach every path. */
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
};
#else
enum {
    FIRST_SLOTS = 1024,   /* Of a ring; a power of two. */
    MOST_BATCH = 256,     /* Tasks claimed from a lane at once. */
    BATCHES_PER_TURN = 4, /* How often a worker serves the oldest of another ring. */
    TASKS_PER_CLOCK = 64, /* How soon a worker notices that its tasks have got longer. */
    STREAM_BATCH = 4,     /* A claim this large means that more is on its way. */
    FEWEST_LANES = 4,
    LOOKS_PER_CLOCK = 64,
    FEWEST_SPINNERS = 2,   /* The limit is half the CPUs, if that is more. */
    BIASED_BATCH = 64,     /* Tasks this short gain more from a bias than its revoking costs. */
    SHRINK_NS = 250000000, /* How long rings stay grown, so that growing again costs little. */
    STREAM_PAUSE_NS = 1000,
    MOST_GUESTS = 4,         /* Outside threads in a join at once; any more get the stand-in. */
    JOIN_SPIN_NS = 100000,   /* For a stolen half to end. */
    OWNER_SPINS = 2000,      /* For an owner to come: about what the kernel's barrier costs. */
    LOCK_SPINS = 30000,      /* Several times as long as a thief holds the lock. */
    PATIENCE_NS = 2000,      /* Before a thief disturbs an owner. */
    RUNS_PER_WORKER = 4,     /* Long ones, into which a loop is divided. */
    SHORT_RUNS = 16,         /* Of the shortest kind, in a long one. */
    GUEST_SPIN_NS = 2000000, /* The most spinning that helping guests can earn. */
};
#endif

enum {
    MOST_LANES = 64,       /* One word of the map of rings. */
    BATCH_NS = 20000,      /* A batch should take no longer than this to run. */
    YIELD_NS = 2000,       /* How often a spinning worker offers its CPU to another thread. */
    LONG_SLEEP_SPINS = 10, /* A sleep of so many spins shows that spinning is in vain. */
    NAP_NS = 50000,        /* While a submitter is held up in the middle of a submission. */
    LONGEST_NAP_NS = 10000000,
    WARM_SLOTS = 128, /* How many slots a writer takes into its cache at once. */
    SLOTS_PER_LINE = 4,
};

#endif
