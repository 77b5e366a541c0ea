/* The functions of a plug-in: a shared library that lets poolbench measure a pool. Including this
 * header is optional; it lets the compiler check the signatures, and declares struct
 * poolbench_description. */
#ifndef POOLS_PLUGIN_H
#define POOLS_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Returns a pool that can run `workers` tasks at once, or NULL on failure. */
void *poolbench_create(int workers);
/* Submits a task. Several threads, including running tasks, may call this at once. Returns 0 if the
 * task will run exactly once, and any other value if the task will never run. */
int poolbench_execute(void *handle, void (*task)(void *), void *arg);
/* Runs what is queued, joins the threads and frees the pool. */
void poolbench_destroy(void *handle);

/* poolbench_join and poolbench_for are optional. If one is missing, poolbench uses a generic
 * version built on poolbench_execute. */

/* Runs a(a_arg) and b(b_arg), and returns when both have run. The caller is a task, or one of the
 * two functions of another join. */
void poolbench_join(void *handle, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg);
/* Calls `body` on pieces of about `grain` items that cover 0 to `count`, and returns when all have
 * run. The caller is outside the pool. `count` and `grain` are at least 1. If the calling thread
 * runs pieces, it counts as one of the workers. */
void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *arg, uint64_t begin, uint64_t end), void *arg);

enum { POOLBENCH_PLUGIN_VERSION = 2 };

enum poolbench_trait {
    /* The pool starts one thread after another as tasks arrive, up to `workers`. */
    POOLBENCH_GROWS = 1 << 0,
    /* Only the thread that created the pool may submit tasks. */
    POOLBENCH_ONE_SUBMITTER = 1 << 1,
    /* A process can have only one such pool. Its size is set once, and its threads outlive
     * poolbench_destroy. */
    POOLBENCH_ONE_PER_PROCESS = 1 << 2,
    /* The pool runs only joins and loops, and has no queue for other tasks. poolbench_execute runs
     * the task on the calling thread, which acts as one of the workers. The plug-in must have
     * poolbench_join and poolbench_for. */
    POOLBENCH_FORK_JOIN_ONLY = 1 << 3,
    /* When the pool is full, it may run a task on the submitter. It never rejects a task. */
    POOLBENCH_CALLER_RUNS = 1 << 4,
    /* The pool runs nothing but loops. The plug-in must have poolbench_for, and its
     * poolbench_execute is never called. */
    POOLBENCH_LOOPS_ONLY = 1 << 5,
};

/* A setting that the plug-in defines. Users can give it in a pool spec or sweep over it. */
struct poolbench_key {
    /* The name must be a lower-case word other than workers, label and handicap. In this plug-in's
     * specs, the key hides any poolbench key of the same name. */
    const char *name;
    /* The default value, as a user would type it. */
    const char *fallback;
    const char *help;
};

/* Any field but version may be 0 or NULL. Later versions only add fields at the end, and every
 * earlier version keeps loading. */
struct poolbench_description {
    int version; /* Set this to POOLBENCH_PLUGIN_VERSION. */
    const char *name;
    const char *summary;
    unsigned traits; /* A bit mask of enum poolbench_trait values. */
    int max_workers;
    int capacity; /* The pool rejects tasks once this many are queued. */

    const struct poolbench_key *keys; /* The array ends with a key whose name is NULL. */
    /* Called for each key before any pool is created. Returns NULL to accept the value, or else the
     * reason for refusing it. */
    const char *(*configure)(const char *key, const char *value);

    /* The names of up to 16 counters that --explain shows. The array ends with NULL. */
    const char *const *counters;
    /* Returns the total so far of counters[index], over every pool of the process. Tasks may be
     * running during the call. */
    int64_t (*read_counter)(int index);

    /* Gives the version of the pool's library, and anything else that should be the same in two
     * runs that are compared. Result files record this text. The field exists from plug-in version
     * 2. */
    const char *library;
};

/* This function is optional. `version` is the newest version of the description that the caller
 * knows. Return a description of that version or an older one. */
const struct poolbench_description *poolbench_describe(int version);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
