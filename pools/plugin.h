/* The functions of a plug-in: a shared library that lets poolbench measure a pool. Including this
 * header is optional; it lets the compiler check the signatures, and declares the description. */
#ifndef POOLS_PLUGIN_H
#define POOLS_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* A pool that can run that many tasks at once; NULL on failure. */
void *poolbench_create(int workers);
/* Called from several threads at once, and from tasks. Returns 0 if the task will run exactly
 * once, and anything else if it never will. */
int poolbench_execute(void *handle, void (*task)(void *), void *arg);
/* Runs what is queued, joins the threads and frees the pool. */
void poolbench_destroy(void *handle);

/* Both optional. Without them, the pool gets a stand-in that is built on poolbench_execute. */

/* Called from a task, or from a half of another join. Returns when both have run. */
void poolbench_join(void *handle, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg);
/* Called from outside the pool. Covers 0 to count, in pieces of about grain, and returns when all
 * have run. count and grain are at least 1. If the caller runs pieces, it counts as one of the
 * workers. */
void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *arg, uint64_t begin, uint64_t end), void *arg);

enum { POOLBENCH_PLUGIN_VERSION = 2 };

enum poolbench_trait {
    /* It starts one thread after another as tasks arrive, up to `workers`. */
    POOLBENCH_GROWS = 1 << 0,
    /* Only the thread that created it may submit. */
    POOLBENCH_ONE_SUBMITTER = 1 << 1,
    /* A process has one such pool, whose size is fixed once and whose threads outlive destroy. */
    POOLBENCH_ONE_PER_PROCESS = 1 << 2,
    /* It has no queue for outside tasks. poolbench_execute runs the task on the caller, as one of
     * the workers, so that the task can join. It needs poolbench_join and poolbench_for. */
    POOLBENCH_FORK_JOIN_ONLY = 1 << 3,
    /* Past its capacity it may run a task on the submitter, and it rejects none. */
    POOLBENCH_CALLER_RUNS = 1 << 4,
};

/* A setting of the plug-in's own, which specs and sweeps can give. */
struct poolbench_key {
    /* A lower-case word other than workers, label and handicap. In this plug-in's specs, the key
     * hides any poolbench key of the same name. */
    const char *name;
    const char *fallback;
    const char *help;
};

/* Any field but version may be 0 or NULL. Later versions only add fields at the end, and every
 * earlier version keeps loading. */
struct poolbench_description {
    int version; /* POOLBENCH_PLUGIN_VERSION */
    const char *name;
    const char *summary;
    unsigned traits; /* Of enum poolbench_trait. */
    int max_workers;
    int capacity; /* It rejects tasks once this many are queued. */

    const struct poolbench_key *keys; /* Ends with a NULL name. */
    /* Called for each key before any pool is created. Returns NULL, or why the value is refused. */
    const char *(*configure)(const char *key, const char *value);

    const char *const *counters; /* Names for --explain, at most 16; ends with NULL. */
    /* The total so far over every pool of the process. Called while tasks may be running. */
    int64_t (*read_counter)(int index);

    /* Since version 2. The version of the pool's library, and whatever else should be the same in
     * two runs that are compared. Result files record it. */
    const char *library;
};

/* Optional. `version` is the newest that the caller knows; return that one or an older one. */
const struct poolbench_description *poolbench_describe(int version);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
