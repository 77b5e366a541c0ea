/* A pool of another runtime, whose timed tasks are written in that runtime's language, so that no
 * native call is timed. They keep their books in the harness's own tallies, so backlog, waiting and
 * proof are the same code as for any pool. Its execute still runs C tasks, for whatever is untimed.
 *
 * This is private to poolbench and its peers, which are built together. */
#ifndef POOLS_PEERS_FOREIGN_H
#define POOLS_PEERS_FOREIGN_H

#include "pools/pool.h"

/* What workloads/runtime/ledger.h does, for a task that cannot call it. */
struct foreign_books {
    void *(*own_tally)(void);
    void (*ring)(void *tally);
    uint64_t fingerprint_offset;
    int tally_size;
    /* Offsets of the tally's 64-bit fields. */
    int settled, ring_at, settled_sum, submitted, submitted_sum, rejected, forfeited;
};

struct foreign_tasks {
    struct key_distribution work, sleep;
    double steps_per_ns;
    uint64_t seed;
    int depth; /* Each task is the root of a tree this deep, numbered as in
                  workloads/kinds/fanout.c. */
};

struct foreign_series {
    uint64_t first, stride;
    int64_t count;
};

/* On the monotonic clock. start is 0 if the task was rejected. */
struct foreign_trip {
    int64_t sent, submitted, start, finish, answered;
};

struct foreign_pool {
    struct pool_design design; /* With POOL_FOREIGN. */
    /* Starts the runtime, once, before any other call. Returns NULL, or why it cannot. The threads
     * that it starts serve the runtime and are no workers. */
    const char *(*boot)(void);
    /* Its version and options, as the `library` of plugin.h. */
    const char *(*runtime)(void);
    void (*configure)(const struct foreign_books *books, const struct foreign_tasks *tasks);
    /* Grows for as long as the runtime is still compiling. */
    int64_t (*compilation_ms)(void);
    /* The caller books the submissions of both. */
    void (*submit)(struct pool *pool, struct foreign_series series);
    /* One task at a time. False if one is not answered within spin_ns + patience_ns. */
    bool (*play)(struct pool *pool, struct foreign_series series, int64_t spin_ns,
                 int64_t patience_ns, struct foreign_trip *trips);
};

/* What such a peer exports, in place of the functions of plugin.h. */
extern const struct foreign_pool poolbench_foreign_pool;

/* NULL for any other design. */
static inline const struct foreign_pool *foreign_pool_of(const struct pool_design *design)
{
    return design->abilities & POOL_FOREIGN ? (const struct foreign_pool *)design : NULL;
}

#endif
