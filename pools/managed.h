/* A pool of a managed runtime, whose timed tasks are written in that runtime's language, so that no
 * native call is timed. They count themselves in the harness's own tallies, so backlog, waiting and
 * proof are the same code as for any pool. Its execute still runs C tasks, for whatever is untimed.
 *
 * This is private to poolbench and its peers, which are built together. It is not installed. */
#ifndef POOLS_MANAGED_H
#define POOLS_MANAGED_H

#include "pools/pool.h"

/* Of a design's abilities: it is the first member of a struct managed_pool. */
enum { POOL_MANAGED = 1 << 6 };

/* What workloads/runtime/ledger.h does, for a task that cannot call it. */
struct managed_books {
    void *(*own_tally)(void);
    void (*ring)(void *tally);
    uint64_t fingerprint_offset;
    int tally_size;
    /* Offsets of the tally's 64-bit fields. */
    int settled, ring_at, settled_sum, submitted, submitted_sum, rejected, forfeited;
};

struct managed_tasks {
    struct key_distribution work, sleep;
    double steps_per_ns;
    uint64_t seed;
    int depth; /* Each task is the root of a tree this deep, numbered as in the fanout workload. */
};

struct managed_series {
    uint64_t first, stride;
    int64_t count;
};

/* On the monotonic clock. start is 0 if the task was rejected. */
struct managed_trip {
    int64_t sent, submitted, start, finish, answered;
};

/* Plain data, which the parent process has too. */
struct managed_traits {
    char language[16];          /* Of its tasks, for messages. */
    unsigned shapes;            /* 1 << KEY_CONSTANT and so on: what its tasks can draw from. */
    int64_t longest_warm_up_ns; /* How long a trial may wait for compilation_ms to settle. */
};

struct managed_pool {
    struct pool_design design;
    struct managed_traits traits;

    /* The functions are NULL in the parent process, which never loads a peer. */

    /* Starts the runtime, once, before any other call. Returns NULL, or why it cannot. The threads
     * that it starts serve the runtime and are no workers. */
    const char *(*boot)(void);
    /* Its version and options, as the `library` of plugin.h. */
    const char *(*runtime)(void);
    void (*configure)(const struct managed_books *books, const struct managed_tasks *tasks);
    /* Grows for as long as the runtime is still compiling. */
    int64_t (*compilation_ms)(void);
    /* For both of these, the caller counts the submissions. */
    void (*submit)(struct pool *pool, struct managed_series series);
    /* One task at a time. False if one is not answered within spin_ns + patience_ns. */
    bool (*play)(struct pool *pool, struct managed_series series, int64_t spin_ns,
                 int64_t patience_ns, struct managed_trip *trips);
};

/* What such a peer exports, in place of the functions of plugin.h. */
extern const struct managed_pool poolbench_managed_pool;

/* NULL for any other design. */
static inline const struct managed_pool *managed_pool_of(const struct pool_design *design)
{
    return design->abilities & POOL_MANAGED ? (const struct managed_pool *)design : NULL;
}

#endif
