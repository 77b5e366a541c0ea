/* A plug-in that uses all of its description, and misbehaves on request. It runs each task on a
 * C11 thread of its own, and waits for it. */
#include "pools/plugin.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

static const char *const faults[] = {"none", "create", "crash", "exit", NULL};
static const char *fault;
static _Atomic int64_t executed;

struct call {
    void (*task)(void *);
    void *arg;
};

__attribute__((constructor)) static void on_load(void)
{
    puts("noise on standard output");
    if (getenv("DIE_ON_LOAD"))
        raise(SIGUSR1);
}

static const char *configure(const char *key, const char *value)
{
    (void)key;
    for (const char *const *known = faults; *known; known++) {
        if (strcmp(value, *known) == 0) {
            fault = value;
            return NULL;
        }
    }
    return "no such fault";
}

static int64_t read_counter(int index)
{
    return (index + 1) * atomic_load(&executed);
}

const struct poolbench_description *poolbench_describe(int version)
{
    static const struct poolbench_key keys[] = {{"fault", "none", "What goes wrong"}, {0}};
    static const char *const counters[] = {"calls", "calls_twice", NULL};
    static struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .name = "described",
        .traits = POOLBENCH_ONE_SUBMITTER,
        .max_workers = 2,
        .keys = keys,
        .configure = configure,
        .counters = counters,
        .read_counter = read_counter,
        .library = "Described 3.1",
    };
    const char *wanted = getenv("DESCRIPTION_VERSION");
    description.version = wanted ? *wanted - '0' : version;
    return &description;
}

void *poolbench_create(int workers)
{
    (void)workers;
    return strcmp(fault, "create") == 0 ? NULL : &executed;
}

static int run(void *call)
{
    ((struct call *)call)->task(((struct call *)call)->arg);
    return 0;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    (void)handle;
    if (strcmp(fault, "crash") == 0)
        raise(SIGUSR1);
    if (strcmp(fault, "exit") == 0)
        _exit(0);
    atomic_fetch_add(&executed, 1);
    struct call call = {task, arg};
    thrd_t thread;
    /* Not thrd_join, which ThreadSanitizer does not know. */
    return thrd_create(&thread, run, &call) != thrd_success || pthread_join(thread, NULL) != 0;
}

#ifndef WITHOUT_DESTROY
void poolbench_destroy(void *handle)
{
    (void)handle;
}
#endif
