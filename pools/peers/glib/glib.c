/* GLib's GThreadPool. The pool is exclusive, which means that it starts all its threads at once and
 * shares none with other pools. */
#include "pools/plugin.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* GLib passes a single pointer for each task, so a struct box carries the function and its
 * argument. The boxes are reused, so that the benchmark does not just time malloc. Workers return
 * used boxes to the submitters in batches. */
enum { BATCH_BOXES = 64 };

struct box {
    void (*task)(void *);
    void *arg;
    struct box *next;       /* The next box of the same batch. */
    struct box *next_batch; /* Set only in a batch's first box. */
};

struct own_boxes {
    struct box *ready, *spent;
    int spent_count;
    bool returns_at_exit;
};

/* This is a pthread mutex, because ThreadSanitizer cannot see a GMutex. */
static pthread_mutex_t batches_lock = PTHREAD_MUTEX_INITIALIZER;
static struct box *batches; /* The free batches, guarded by batches_lock. Boxes are never freed. */
static _Thread_local struct own_boxes own;

static void return_batch(struct box *first)
{
    if (!first)
        return;
    pthread_mutex_lock(&batches_lock);
    first->next_batch = batches;
    batches = first;
    pthread_mutex_unlock(&batches_lock);
}

static void return_own_boxes(void *boxes)
{
    return_batch(((struct own_boxes *)boxes)->ready);
    return_batch(((struct own_boxes *)boxes)->spent);
}

static struct own_boxes *own_boxes(void)
{
    static GPrivate at_exit = G_PRIVATE_INIT(return_own_boxes);
    if (!own.returns_at_exit)
        g_private_set(&at_exit, &own);
    own.returns_at_exit = true;
    return &own;
}

static struct box *take_batch(void)
{
    pthread_mutex_lock(&batches_lock);
    struct box *first = batches;
    batches = first ? first->next_batch : NULL;
    pthread_mutex_unlock(&batches_lock);
    if (first)
        return first;
    first = g_new0(struct box, BATCH_BOXES);
    for (int i = 0; i + 1 < BATCH_BOXES; i++)
        first[i].next = &first[i + 1];
    return first;
}

static void run_box(void *data, void *unused)
{
    (void)unused;
    struct box *box = data, contents = *box;
    struct own_boxes *boxes = own_boxes();
    box->next = boxes->spent;
    boxes->spent = box;
    if (++boxes->spent_count == BATCH_BOXES) {
        return_batch(g_steal_pointer(&boxes->spent));
        boxes->spent_count = 0;
    }
    contents.task(contents.arg);
}

struct pool {
    GThreadPool *threads;
    /* Set while the pool is being freed, because GLib prints a warning for each task that it
     * refuses then. Relaxed: if a submitter misses the flag, GLib still refuses the task. */
    atomic_bool closing;
};

void *poolbench_create(int workers)
{
    /* Keep no unused threads. The next pool would reuse them, and would seem to cost nothing to
     * create. */
    g_thread_pool_set_max_unused_threads(0);
    g_autoptr(GError) error = NULL;
    GThreadPool *threads = g_thread_pool_new(run_box, NULL, workers, TRUE, &error);
    if (error && threads)
        g_thread_pool_free(threads, TRUE, TRUE);
    return error ? NULL : g_memdup2(&(struct pool){threads, false}, sizeof(struct pool));
}

int poolbench_execute(void *handle, void (*task)(void *), void *arg)
{
    struct pool *pool = handle;
    if (atomic_load_explicit(&pool->closing, memory_order_relaxed))
        return -1;
    struct own_boxes *boxes = own_boxes();
    struct box *box = boxes->ready ? boxes->ready : take_batch();
    boxes->ready = box->next;
    box->task = task;
    box->arg = arg;
    /* An error only means that no thread was added; the task is queued all the same. */
    g_autoptr(GError) error = NULL;
    if (g_thread_pool_push(pool->threads, box, &error) || error)
        return 0;
    boxes->ready = box;
    return -1;
}

void poolbench_destroy(void *handle)
{
    struct pool *pool = handle;
    atomic_store_explicit(&pool->closing, true, memory_order_relaxed);
    g_thread_pool_free(pool->threads, FALSE, TRUE);
    g_free(pool);
}

const struct poolbench_description *poolbench_describe(int version)
{
    (void)version;
    static char library[64];
    g_snprintf(library, sizeof library, "GLib %u.%u.%u", glib_major_version, glib_minor_version,
               glib_micro_version);
    static const struct poolbench_description description = {
        .version = POOLBENCH_PLUGIN_VERSION,
        .summary = "GLib's GThreadPool, exclusive",
        .library = library,
    };
    return &description;
}
