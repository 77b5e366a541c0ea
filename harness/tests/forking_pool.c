/* A plug-in with only a join and a loop, which are serial, and so sound for one worker until its
 * `fault` key plants a fault. */
#include "pools/plugin.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { FAULTY_CALL = 3 };

static const char *fault; /* Set before any pool exists. */
static _Thread_local int calls;

static const char *configure(const char *key, const char *value)
{
    (void)key;
    fault = value;
    return NULL;
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static const struct poolbench_key keys[] = {
        {"fault", "none", "drop, double, hang, overrun or extra-thread"}, {0}};
    static const struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .traits = POOLBENCH_FORK_JOIN_ONLY,
        .keys = keys,
        .configure = configure,
    };
    return &description;
}

/* How often this call runs its last part. */
static int repeats(void)
{
    if (++calls != FAULTY_CALL)
        return 1;
    while (strcmp(fault, "hang") == 0)
        pause();
    return strcmp(fault, "drop") == 0 ? 0 : strcmp(fault, "double") == 0 ? 2 : 1;
}

void *poolbench_create(int workers)
{
    (void)workers;
    return &fault;
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    (void)handle;
    task(arg);
    return 0;
}

void poolbench_join(void *handle, void (*a)(void *), void *a_arg, void (*b)(void *), void *b_arg)
{
    (void)handle;
    a(a_arg);
    for (int i = repeats(); i > 0; i--)
        b(b_arg);
}

struct piece {
    void (*body)(void *arg, uint64_t begin, uint64_t end);
    void *arg;
    uint64_t end;
};

static void *run_piece(void *arg)
{
    const struct piece *piece = arg;
    piece->body(piece->arg, 0, piece->end);
    return NULL;
}

void poolbench_for(void *handle, uint64_t count, uint64_t grain,
                   void (*body)(void *arg, uint64_t begin, uint64_t end), void *arg)
{
    (void)handle, (void)grain;
    struct piece first = {body, arg, count / 2};
    pthread_t thread;
    int started =
        strcmp(fault, "extra-thread") == 0 && !pthread_create(&thread, NULL, run_piece, &first);
    if (!started)
        run_piece(&first);
    for (int i = repeats(); i > 0; i--)
        body(arg, first.end, count + (strcmp(fault, "overrun") == 0));
    if (started)
        pthread_join(thread, NULL);
}

void poolbench_destroy(void *handle)
{
    (void)handle;
}
